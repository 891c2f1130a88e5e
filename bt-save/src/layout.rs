//! What saving needs to know of a tree beyond its [`Shape`]. Only a tree that is saved has it.

use core::ops::Range;
use core::time::Duration;

use pleach_runtime::shape::Shape;

use crate::purpose::Purpose;

/// A tree that derives `Serialize` or `Deserialize`.
pub trait HasLayout {
    #[doc(hidden)]
    const LAYOUT: &'static Layout;
}

pub struct Layout {
    pub shape: &'static Shape,
    /// In order of rows.
    pub links: &'static [Link],
    /// What each node is known by. An `@` stands for the outline of the next subtree.
    pub outline: &'static str,
    /// A hash of the outline as format 2 has it.
    pub digest: u64,
    /// Whether it has a `Resumable` or a `SequenceWithMemory`.
    pub has_places: bool,
    /// In order of rows, and only for those that are not plain.
    pub facts: &'static [Facts],
    /// In order of rows. Generated code reaches a local by its position here.
    pub locals: &'static [Local],
}

/// All that saving knows of what a node means.
#[derive(Clone, Copy)]
pub struct Facts {
    pub row: u16,
    pub order: Order,
    pub positions: Positions,
    /// Whether an `@` node or a subtree ticks and stops its children.
    pub delegates: bool,
    /// A parallel's thresholds for success and for failure, and how many of its children count.
    pub thresholds: [u16; 2],
    pub counted: u16,
    /// Whether it checks a condition while its own child runs, and while a later sibling does.
    pub watches: [bool; 2],
    /// Whether it can wait for a holder.
    pub interrupts: bool,
    /// Whether a `Resumable` can come back to it.
    pub is_place: bool,
    /// Whether its `Next` follows the child that is running.
    pub remembers_child: bool,
    /// Whether it is an action of a `logic!` tree.
    pub decides: bool,
    /// Whether it is an `@` node that is built from parameters or bindings, or a loaded node with keys.
    pub reads_names: bool,
    /// The keys to which a `SubTree` gives constants.
    pub constants: &'static [&'static str],
}

impl Facts {
    pub const PLAIN: Self = Self {
        row: 0,
        order: Order::Sequential,
        positions: Positions::Free,
        delegates: false,
        thresholds: [0; 2],
        counted: 0,
        watches: [false; 2],
        interrupts: false,
        is_place: false,
        remembers_child: false,
        decides: false,
        reads_names: false,
        constants: &[],
    };
}

/// What a running child says of its siblings.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// The earlier ones are done, and the later ones are to come.
    Sequential,
    /// Those that do not run are done.
    Parallel,
    /// Nothing, as with the arms of a `Match`.
    Unordered,
}

/// Which children a node knows by their position.
#[derive(Clone, Copy, PartialEq)]
pub enum Positions {
    Free,
    Running,
    All,
}

pub struct Local {
    pub purpose: Purpose,
    /// It is alive while any of these nodes is active. The first is its own.
    pub scope: Range<u16>,
    pub keeper: Keeper,
    /// The limit of a count.
    pub most: u32,
    /// The value of a duration that is written as a literal.
    pub literal: Option<Duration>,
    /// Those of its bindings.
    pub names: &'static [&'static str],
    /// From this row on, nothing reads it any more.
    pub needed_until: u16,
}

impl Local {
    pub const PLAIN: Self = Self {
        purpose: Purpose::State,
        scope: 0..0,
        keeper: Keeper::Nobody,
        most: u32::MAX,
        literal: None,
        names: &[],
        needed_until: u16::MAX,
    };

    /// Whether it lies in the tree's memory, and not with the locals of a run.
    pub(crate) fn is_remembered(&self) -> bool {
        matches!(self.keeper, Keeper::Node(_))
    }
}

/// Who keeps a local beyond a run.
#[derive(Clone, Copy, PartialEq)]
pub enum Keeper {
    Nobody,
    /// Its own node, a `Resumable`, or the `use` that its branch is handed to.
    Node(u16),
    /// Whoever keeps the place of the `use` of this tree.
    User,
}

/// A subtree or a rule, nested under a row.
pub struct Link {
    pub(crate) row: u16,
    layout: Linked,
    digest: u64,
    has_places: bool,
}

enum Linked {
    /// Behind a function, since rustc follows each reference in a constant anew, which takes
    /// exponential time when layouts share their parts.
    Constant(fn() -> &'static Layout),
    Built(&'static Layout),
}

impl Link {
    /// `later` gives `layout` again.
    pub const fn new(row: u16, layout: &Layout, later: fn() -> &'static Layout) -> Self {
        let Layout { digest, has_places, .. } = *layout;
        Self { row, layout: Linked::Constant(later), digest, has_places }
    }

    /// For a layout that is made while the program runs.
    pub fn built(row: u16, layout: &'static Layout) -> Self {
        let Layout { digest, has_places, .. } = *layout;
        Self { row, layout: Linked::Built(layout), digest, has_places }
    }

    pub(crate) fn layout(&self) -> &'static Layout {
        match self.layout {
            Linked::Constant(layout) => layout(),
            Linked::Built(layout) => layout,
        }
    }
}

impl Layout {
    /// Takes the subtrees into `digest` and `has_places`.
    #[must_use]
    pub const fn linked(mut self) -> Self {
        let mut index = 0;
        while index < self.links.len() {
            let link = &self.links[index];
            self.digest = (self.digest.rotate_left(29) ^ link.digest).wrapping_mul(0x100_0000_01b3);
            self.has_places |= link.has_places;
            index += 1;
        }
        self
    }

    /// Hands `take` the outline of this tree with its subtrees, piece by piece.
    pub(crate) fn outline<E>(&self, take: &mut impl FnMut(&str) -> Result<(), E>) -> Result<(), E> {
        let mut links = self.links.iter();
        self.outline.split('@').try_for_each(|piece| {
            take(piece)?;
            links.next().map_or(Ok(()), |link| link.layout().outline(take))
        })
    }
}
