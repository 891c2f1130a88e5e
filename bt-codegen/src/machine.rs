//! A tree as a state machine: plain data, from which the code follows without further decisions.
//!
//! - A **point** is a place where a tick can stop. Each is a variant of a state enum.
//! - A **region** is the nodes that share one state enum: the whole tree, less the children of
//!   parallels and `@` nodes, which are the roots of regions of their own.
//! - A **scope** is the nodes whose `Running` is a plain `return`. Within one, control only goes
//!   forward, along edges.

use std::iter;
use std::ops::Index;

use crate::syntax::{Node, Op, Outcome, Tree};

/// An index into [`Machine::nodes`].
pub type Id = usize;

pub struct Machine<'a> {
    pub tree: &'a Tree,
    /// The tree's nodes, depth first, and then those of each rule.
    pub nodes: Vec<Placed<'a>>,
    /// The root's comes first.
    pub regions: Vec<Region>,
    pub keepers: Vec<Keeper>,
    /// Every slot that some node uses.
    pub slots: Vec<Slot>,
    /// The root of each rule.
    pub rules: Vec<Id>,
}

pub struct Placed<'a> {
    pub node: &'a Node,
    pub op: &'a Op,
    pub parent: Option<Id>,
    pub children: Vec<Id>,
    /// The id after its last descendant's.
    pub end: Id,
    /// Its position in its own tree or rule.
    pub row: u16,
    pub region: usize,
    /// The root of its scope.
    pub scope: Id,
    /// The nearest `@` node above, which has the memory of all below it.
    pub host: Option<Id>,
    /// The nearest `Cooldown` above, in its region.
    pub cooldown: Option<Id>,
    /// The first node that has work to do when this one is entered.
    pub entry: Id,
    /// After a success, and after a failure.
    pub edges: [Edge; 2],
    /// The innermost keeper that is at work while this node is active, itself included.
    pub keeper: Option<usize>,
    pub slots: Vec<(Purpose, Slot)>,
}

/// Where control goes when a node finishes.
#[derive(Clone, Copy)]
pub struct Edge {
    /// The outermost node that finishes with it, with the same outcome.
    pub top: Id,
    pub next: Next,
}

#[derive(Clone, Copy)]
pub enum Next {
    Return,
    Enter(Id),
    /// This node has work to do now that its child has finished.
    After(Id),
}

pub struct Region {
    pub root: Id,
    /// In order.
    pub points: Vec<Id>,
    pub interrupters: Vec<Id>,
}

/// A node that keeps slots, or needs ticks, while some point is active. Those of a point form a
/// chain out to the root of its region.
pub struct Keeper {
    pub node: Id,
    pub stance: Stance,
    pub outer: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stance {
    /// The point is the node's own, or lies below it.
    Above,
    /// A `lower` guard, with the point in a later sibling.
    Beside,
    /// A reactive node, with the point past its first child.
    Rechecking,
}

/// Room beside the state enum, shared by nodes that are never active together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub ty: SlotType,
    pub index: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SlotType {
    U8,
    U16,
    U32,
    Deadline,
    Length,
    Watch,
    Wake,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Remaining,
    Successes,
    Failures,
    /// A holder has been interrupted, and is still to have its first `wind_down`.
    Owed,
    Deadline,
    Length,
    Jitter,
    Watch,
    Wake,
}

/// A node that is resumed whenever the state is one of `points`.
pub struct Resumed<'a> {
    pub node: Id,
    pub points: &'a [Id],
}

impl<'a> Index<Id> for Machine<'a> {
    type Output = Placed<'a>;

    fn index(&self, id: Id) -> &Placed<'a> {
        &self.nodes[id]
    }
}

impl Machine<'_> {
    pub fn region(&self, id: Id) -> &Region {
        &self.regions[self[id].region]
    }

    /// The `@` nodes.
    pub fn hosts(&self) -> impl Iterator<Item = Id> {
        (0..self.nodes.len()).filter(|&id| matches!(self[id].op, Op::Custom(_)))
    }

    /// The points of `id` and of the nodes below it, in its region.
    pub fn points(&self, id: Id) -> &[Id] {
        let points = &self.region(id).points;
        let before = |limit: Id| points.partition_point(|&point| point < limit);
        &points[before(id)..before(self[id].end)]
    }

    /// The outermost nodes, from `id` down, that have work to do on a later tick. Those above them
    /// cost nothing, at any depth.
    pub fn resumed(&self, id: Id) -> Vec<Resumed<'_>> {
        let mut resumed = Vec::new();
        let mut unseen = vec![id];
        while let Some(node) = unseen.pop() {
            match self.points(node) {
                [] => {}
                points if self[node].precedes_children() => resumed.push(Resumed { node, points }),
                points => {
                    if points[0] == node {
                        resumed.push(Resumed { node, points: &points[..1] });
                    }
                    if !self[node].op.has_lanes() {
                        unseen.extend(self[node].children.iter().rev());
                    }
                }
            }
        }
        resumed
    }

    /// Whether a node of its own region can interrupt `point`.
    pub fn is_interruptible(&self, point: Id) -> bool {
        self.chain(self[point].keeper).any(|keeper| match self[keeper.node].op {
            Op::Guard(check) | Op::While(check) => check.own || keeper.stance == Stance::Beside,
            op => matches!(op, Op::Timeout(_)),
        })
    }

    /// `keeper`, and those outside it.
    pub fn chain(&self, keeper: Option<usize>) -> impl Iterator<Item = &Keeper> {
        let at = |index: usize| &self.keepers[index];
        iter::successors(keeper.map(at), move |keeper| keeper.outer.map(at))
    }

    /// Whether a `Match` builds this leaf, from its pattern's bindings.
    pub fn is_built_by_match(&self, id: Id) -> bool {
        matches!(self[id].op, Op::Run(_) | Op::Use(_))
            && self[id].parent.is_some_and(|parent| matches!(self[parent].op, Op::Match { .. }))
    }
}

impl Placed<'_> {
    pub fn edge(&self, outcome: Outcome) -> Edge {
        self.edges[outcome as usize]
    }

    pub fn slot(&self, wanted: Purpose) -> Option<Slot> {
        self.slots.iter().find(|(purpose, _)| *purpose == wanted).map(|&(_, slot)| slot)
    }

    /// Whether it can stop at a point that holds.
    pub fn can_hold(&self) -> bool {
        self.op.has_lanes() || matches!(self.op, Op::Run(_) | Op::Use(_))
    }

    /// Whether it has work to do on each tick before the child that runs.
    pub fn precedes_children(&self) -> bool {
        match self.op {
            Op::Guard(check) | Op::While(check) => check.own,
            Op::Chain(_) => self.node.children.iter().any(|child| child.op.watches_lower()),
            op => matches!(op, Op::Reactive(_) | Op::Timeout(_) | Op::Service { .. }),
        }
    }
}
