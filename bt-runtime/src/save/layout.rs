//! What saving needs to know of a tree beyond its [`Shape`]. Only a tree that is saved has it.

use core::iter;
use core::ops::Range;

use crate::shape::{Node, NodeId, Shape};

pub struct Layout {
    /// What each node is known by. An `@` stands for the outline of the next subtree.
    pub outline: &'static str,
    /// A hash of `outline`.
    pub digest: u64,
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

/// A [`Layout`], with what follows from those of the subtrees.
#[derive(Clone, Copy)]
pub(crate) struct Saving {
    layout: &'static Layout,
    digest: u64,
    has_places: bool,
}

impl Saving {
    pub(crate) const NONE: Self = Self {
        layout: &Layout { outline: "", digest: 0, settings: &[], locals: &[] },
        digest: 0,
        has_places: false,
    };
}

impl Shape {
    #[doc(hidden)]
    #[must_use]
    pub const fn saved(mut self, layout: &'static Layout) -> Self {
        let mut saving = Saving { layout, digest: layout.digest, has_places: false };
        let mut index = 0;
        while index < layout.locals.len() {
            saving.has_places |=
                matches!(layout.locals[index].purpose.as_bytes(), b"place" | b"next");
            index += 1;
        }
        index = 0;
        while index < self.links.len() {
            let inner = self.links[index].shape.saving;
            saving.digest =
                (saving.digest.rotate_left(29) ^ inner.digest).wrapping_mul(0x100_0000_01b3);
            saving.has_places |= inner.has_places;
            index += 1;
        }
        self.saving = saving;
        self
    }

    pub(super) fn locals(&self) -> &'static [Local] {
        self.saving.layout.locals
    }

    pub(super) fn digest(&self) -> u64 {
        self.saving.digest
    }

    /// Whether it or a subtree has a `Resumable` or a `SequenceWithMemory`.
    pub(super) fn has_places(&self) -> bool {
        self.saving.has_places
    }

    /// Hands `take` the outline of this tree with its subtrees, piece by piece.
    pub(super) fn outline<E>(&self, take: &mut impl FnMut(&str) -> Result<(), E>) -> Result<(), E> {
        let mut links = self.links.iter();
        self.saving.layout.outline.split('@').try_for_each(|piece| {
            take(piece)?;
            links.next().map_or(Ok(()), |link| link.shape.outline(take))
        })
    }
}

/// A node among those of the tree in which it is written.
impl Node {
    pub(super) fn number(self) -> u32 {
        self.id().0
    }

    /// The numbers of this node and its descendants.
    pub(super) fn numbers(self) -> Range<u32> {
        self.span(self.rows())
    }

    pub(super) fn span(self, rows: Range<u16>) -> Range<u32> {
        let end =
            if self.owner.has_row(rows.end) { self.owner.offset(rows.end) } else { self.owner.len };
        self.at(rows.start).number()..self.base.saturating_add(end)
    }

    pub(super) fn rows(self) -> Range<u16> {
        self.row..self.owner.end(self.row)
    }

    pub(super) fn at(self, row: u16) -> Self {
        Self { row, ..self }
    }

    pub(super) fn checked_at(self, row: u32) -> Option<Self> {
        u16::try_from(row).ok().filter(|&row| self.owner.has_row(row)).map(|row| self.at(row))
    }

    pub(super) fn numbered(self, number: u32) -> Option<Self> {
        self.outermost.node(NodeId(number))
    }

    pub(super) fn is_beside(self, other: Self) -> bool {
        self.base == other.base
    }

    pub(super) fn contains(self, other: Self) -> bool {
        self.numbers().contains(&other.number())
    }

    /// Its children, less the root of its subtree.
    pub(super) fn own_children(self) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.is_beside(self))
    }

    /// This node, and then its ancestors as far as the root of its own tree.
    pub(super) fn upwards(self) -> impl Iterator<Item = Self> {
        let parent = |node: &Self| (node.row > 0).then(|| node.at(node.owner.parent(node.row)));
        iter::successors(Some(self), parent)
    }

    pub(super) fn settings(self) -> Settings {
        let all = self.owner.saving.layout.settings;
        let none = Settings { row: self.row, modes: [0; 2], interrupts: false, is_place: false };
        all.binary_search_by_key(&self.row, |it| it.row).map_or(none, |index| all[index])
    }

    /// Its own local for a `purpose`, and the position of that.
    pub(super) fn local(self, purpose: &str) -> Option<(usize, &'static Local)> {
        self.locals().find(|(_, local)| local.purpose == purpose)
    }

    pub(super) fn locals(self) -> impl Iterator<Item = (usize, &'static Local)> {
        let all = self.owner.locals();
        let first = all.partition_point(|local| local.scope.start < self.row);
        (first..).zip(&all[first..]).take_while(move |(_, local)| local.scope.start == self.row)
    }
}
