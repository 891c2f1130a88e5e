//! The nodes of a saved tree and of the tree that loads it, side by side.

use core::iter;
use core::ops::{Index, IndexMut, Range};

use pleach_runtime::shape::Kind;

use crate::layout::Order;

pub(super) const NOBODY: u16 = u16::MAX;

/// One node. Its texts are hashes, or 0 where it has none.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub kind: u32,
    pub label: u32,
    pub source: u32,
    /// These only tell a few nodes apart, so they can be short.
    pub without_numbers: u16,
    pub without_literals: u16,
    pub ty: u16,
    pub arm: u16,
    pub bindings: u16,
    pub constants: u16,
    /// Whether its source text is enough to match it.
    pub is_leaf: bool,
    /// Whether it keeps nothing while its child runs.
    pub is_stateless: bool,
    /// These two are known only of present nodes.
    pub order: Order,
    pub class: Option<Kind>,
    pub parent: u16,
    /// The node after its last descendant.
    pub end: u16,
    /// The same node in the other tree.
    pub mate: u16,
    /// For a saved leaf that was not found, a new one between the same neighbours.
    pub rival: u16,
    /// For a saved leaf, a present one other than its mate that it may have become.
    pub lookalike: u16,
    pub stage: Stage,
    /// Each pass has its own use for this.
    pub note: u32,
}

/// How far the run has come with a node.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Active,
    Done,
    ToCome,
    /// None of these, like another arm of a `Match`.
    Aside,
}

impl Item {
    pub const BLANK: Self = Self {
        kind: 0,
        label: 0,
        source: 0,
        without_numbers: 0,
        without_literals: 0,
        ty: 0,
        arm: 0,
        bindings: 0,
        constants: 0,
        is_leaf: false,
        is_stateless: false,
        order: Order::Sequential,
        class: None,
        parent: NOBODY,
        end: 0,
        mate: NOBODY,
        rival: NOBODY,
        lookalike: NOBODY,
        stage: Stage::Aside,
        note: 0,
    };

    pub fn mate(&self) -> Option<u16> {
        (self.mate != NOBODY).then_some(self.mate)
    }

    pub fn parent(&self) -> Option<u16> {
        (self.parent != NOBODY).then_some(self.parent)
    }

    pub fn lookalike(&self) -> Option<u16> {
        (self.lookalike != NOBODY).then_some(self.lookalike)
    }

    /// Whether the two have one label, or one text but for literals.
    pub fn reads_like(&self, other: &Self) -> bool {
        self.source == other.source
            || (self.label != 0 && self.label == other.label)
            || (self.without_literals != 0 && self.without_literals == other.without_literals)
    }

    /// Whether it is a leaf that does nothing which could be repeated or missed.
    pub fn is_inert(&self) -> bool {
        use Kind::{Child, Failure, Running, Success, Wait, Yield};
        matches!(self.class, Some(Wait | Yield | Success | Failure | Running | Child))
    }

    /// Whether it remembers steps as done beyond a run.
    pub fn remembers_steps(&self) -> bool {
        matches!(self.class, Some(Kind::Once | Kind::Resumable | Kind::SequenceWithMemory))
    }

    pub fn is_active(&self) -> bool {
        self.stage == Stage::Active
    }
}

/// The saved nodes and then the present ones, each depth first.
pub(super) struct Nodes<'a> {
    pub items: &'a mut [Item],
    /// The root of the present tree.
    pub split: u16,
}

impl Nodes<'_> {
    pub fn saved(&self) -> Range<u16> {
        0..self.split
    }

    pub fn present(&self) -> Range<u16> {
        self.split..self.items.len() as u16
    }

    pub fn all(&self) -> Range<u16> {
        0..self.items.len() as u16
    }

    /// A node with its descendants.
    pub fn branch(&self, node: u16) -> Range<u16> {
        node..self[node].end
    }

    pub fn children(&self, node: u16) -> impl Iterator<Item = u16> + Clone {
        let within = move |child: u16| (child < self[node].end).then_some(child);
        iter::successors(within(node + 1), move |&child| within(self[child].end))
    }

    /// A node, and then its ancestors.
    pub fn upwards(&self, node: u16) -> impl Iterator<Item = u16> {
        iter::successors(Some(node), |&node| self[node].parent())
    }

    /// The child of `parent` that has `node` in its branch.
    pub fn child_towards(&self, parent: u16, node: u16) -> Option<u16> {
        self.upwards(node).find(|&it| self[it].parent == parent)
    }

    /// A saved node may gain a label, but one that has a label must keep it.
    pub fn may_pair(&self, saved: u16, present: u16) -> bool {
        [0, self[present].label].contains(&self[saved].label)
    }

    pub fn pair(&mut self, saved: u16, present: u16) {
        (self[saved].mate, self[present].mate) = (present, saved);
    }

    /// Its mate, if that is of the same kind and type, and so can take its state.
    pub fn twin(&self, node: u16) -> Option<u16> {
        let Item { kind, ty, .. } = self[node];
        let is_alike = |it: &Item| it.kind == kind && (it.ty == ty || it.ty == 0 || ty == 0);
        self[node].mate().filter(|&mate| is_alike(&self[mate]))
    }

    /// Whether any leaf or label of its branch is in both trees.
    pub fn is_found(&self, node: u16) -> bool {
        self.branch(node)
            .any(|it| self[it].mate != NOBODY && (self[it].is_leaf || self[it].label != 0))
    }

    /// Whether any node of one's branch has its mate in the branch of the `other`.
    pub fn overlaps(&self, node: u16, other: u16) -> bool {
        self.branch(node).any(|it| self.branch(other).contains(&self[it].mate))
    }

    /// The new leaf that stands in the place of a saved branch of which nothing was found.
    pub fn rival(&self, node: u16) -> Option<u16> {
        let rival = self.branch(node).map(|it| self[it].rival).find(|&it| it != NOBODY);
        rival.filter(|_| !self.is_found(node))
    }

    /// The same, unless a control that has lost its label and all its steps shows it to be another.
    pub fn replacement(&self, node: u16) -> Option<u16> {
        let rival = self.rival(node)?;
        let mut lost = self.upwards(node).take_while(|&it| !self.is_found(it));
        lost.all(|it| self[it].is_leaf || self[it].label == 0).then_some(rival)
    }

    /// Marks `node` and its ancestors as far as `top`.
    pub fn activate(&mut self, top: u16, mut node: u16) {
        while node != NOBODY && node >= top {
            self[node].stage = Stage::Active;
            node = self[node].parent;
        }
    }

    /// Whether a child of this paired node is at another position among those of its mate, or an `@`
    /// node has lost a position.
    pub fn has_moved_children(&self, node: u16) -> bool {
        let mate = self[node].mate;
        let mut others = self.children(mate);
        let may_be_in = |child: u16, other: u16| {
            self.branch(child).any(|it| self.branch(other).contains(&self[it].lookalike))
        };
        self.children(node).any(|child| match others.next() {
            None if self[mate].class == Some(Kind::Custom) => true,
            Some(it) if self.overlaps(child, it) => false,
            Some(it) if may_be_in(child, it) => false,
            _ => self.overlaps(child, mate) || may_be_in(child, mate),
        })
    }

    /// The child of a `present` chain that comes after the steps before the `saved` child, and the one
    /// that has what is left of that child, if any has.
    pub fn resumption(&self, saved: u16, present: u16) -> (u16, Option<u16>) {
        let holder = |it: u16| self.child_towards(present, self[it].mate()?);
        let last_done = (self[saved].parent + 1..saved).filter_map(holder).max();
        (last_done.map_or(present + 1, |it| self[it].end), self.branch(saved).find_map(holder))
    }

    pub fn has_same_shape(&self) -> bool {
        let alike = |(saved, present): (u16, u16)| {
            self[saved].kind == self[present].kind
                && self.branch(saved).len() == self.branch(present).len()
        };
        self.saved().zip(self.present()).all(alike)
    }
}

impl Index<u16> for Nodes<'_> {
    type Output = Item;

    fn index(&self, node: u16) -> &Item {
        &self.items[usize::from(node)]
    }
}

impl IndexMut<u16> for Nodes<'_> {
    fn index_mut(&mut self, node: u16) -> &mut Item {
        &mut self.items[usize::from(node)]
    }
}
