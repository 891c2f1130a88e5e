//! What saving needs to know of a tree beyond its [`Shape`]. Only a tree that is saved has it.

use core::ops::Range;

use pleach_runtime::shape::Shape;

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
    /// A hash of `outline`.
    pub digest: u64,
    /// Whether it has a `Resumable` or a `SequenceWithMemory`.
    pub has_places: bool,
    /// In order of rows, and only for those that have any.
    pub settings: &'static [Settings],
    /// In order of rows. Generated code reaches a local by its position here.
    pub locals: &'static [Local],
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub row: u16,
    /// A parallel's thresholds, or 1 for each of `self` and `lower` that a guard or `While` watches.
    pub modes: [u16; 2],
    pub interrupts: bool,
    /// Whether a `Resumable` can come back to it.
    pub is_place: bool,
}

pub struct Local {
    pub purpose: &'static str,
    /// It is alive while any of these nodes is active. The first is its own.
    pub scope: Range<u16>,
    /// The node by which it outlives a run.
    pub keeper: Option<u16>,
    /// The limit of a count.
    pub most: u32,
    /// Those of its bindings.
    pub names: &'static [&'static str],
    /// The last node with an expression that could mean one of those, or 0.
    pub last_reader: u16,
}

/// A subtree or a rule, nested under a row.
pub struct Link {
    pub(crate) row: u16,
    /// Behind a function, since rustc follows each reference in a constant anew, which takes
    /// exponential time when layouts share their parts.
    pub(crate) layout: fn() -> &'static Layout,
    digest: u64,
    has_places: bool,
}

impl Link {
    /// `later` gives `layout` again.
    pub const fn new(row: u16, layout: &Layout, later: fn() -> &'static Layout) -> Self {
        Self { row, layout: later, digest: layout.digest, has_places: layout.has_places }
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
            links.next().map_or(Ok(()), |link| (link.layout)().outline(take))
        })
    }
}
