//! The context of a model's code.

use alloc::vec::Vec;
use core::cell::Cell;
use core::fmt::Display;
use core::ops::Range;
use core::time::Duration;

use super::world::{Act, PartId, World};
use crate::__private::{Deadline, SKIPPED, offset};
use crate::observe::{Cause, Event, Observer};
use crate::shape::{NodeId, Shape};
use crate::{Clock, Rng, Status};

/// Where a part lies in the whole tree.
pub struct Site {
    /// The tree that it was cut from, and the id of that tree's root.
    pub shape: &'static Shape,
    pub base: u32,
    /// What each id of the piece's own shape stands for.
    pub places: Vec<Place>,
    /// The part that each of its links leads to.
    pub links: Vec<PartId>,
}

#[derive(Clone, Copy)]
pub enum Place {
    Node(NodeId),
    /// A node that cutting has added, above this one.
    Added(NodeId),
    /// The root of a part that it uses.
    Part(PartId),
}

/// Turns the rows that a piece names into nodes of the whole tree, and asks the `World`.
#[derive(Clone)]
pub struct Oracle<'a> {
    pub(super) world: &'a dyn World,
    pub(super) site: &'a Site,
    /// The answer that the conditions, scores or weights of one choice share.
    arm: Cell<usize>,
}

/// Sets the id of a node of the whole tree apart from the ids that a piece has for its own.
const WHOLE: u32 = 1 << 31;

impl<'a> Oracle<'a> {
    pub(super) fn new(world: &'a dyn World, site: &'a Site) -> Self {
        Self { world, site, arm: Cell::new(0) }
    }

    pub fn node(&self, row: u16) -> NodeId {
        NodeId::new(self.site.base + offset(self.site.shape, row))
    }

    pub fn is_true(&self, row: u16) -> bool {
        self.world.is_true(self.node(row))
    }

    pub fn act(&self, row: u16) -> Status {
        self.world.act(self.node(row), Act::Do).status
    }

    /// A rule is compiled once for all its uses, so the probe says where a word is.
    pub fn word(&self, id: Option<NodeId>) -> bool {
        id.and_then(|id| self.outward(id)).is_some_and(|node| self.world.is_true(node))
    }

    pub fn decide(&self, id: Option<NodeId>) -> Status {
        let node = id.and_then(|id| self.outward(id));
        node.map_or(Status::Failure, |node| self.world.act(node, Act::Do).status)
    }

    pub fn arm(&self, row: u16, choices: usize) -> usize {
        self.world.arm(self.node(row), choices)
    }

    /// Arms are looked at in order, so the first asks for all.
    pub fn is_arm(&self, row: u16, index: usize, choices: usize) -> bool {
        if index == 0 {
            self.arm.set(self.arm(row, choices));
        }
        self.arm.get() == index
    }

    pub fn weight(&self, row: u16, index: usize, choices: usize) -> u32 {
        self.is_arm(row, index, choices).into()
    }

    pub fn score(&self, row: u16, index: usize, choices: usize) -> f32 {
        self.is_arm(row, index, choices).into()
    }

    pub fn value(&self, row: u16) -> u32 {
        self.world.value(self.node(row))
    }

    pub fn value_if_true(&self, row: u16) -> Option<u32> {
        self.is_true(row).then(|| self.value(row))
    }

    pub fn count(&self, row: u16, written: Option<u32>) -> u32 {
        self.world.count(self.node(row), written)
    }

    pub fn has_more(&self, row: u16, counted: bool) -> bool {
        self.world.has_more(self.node(row), counted)
    }

    pub fn items(&self, row: u16) -> impl Iterator<Item = ()> {
        Items { world: self.world, node: self.node(row) }
    }

    pub fn recount<T>(&self, before: T, after: T) -> T {
        if self.world.counts_rounds() { after } else { before }
    }

    /// Whether a `Resumable` has kept a place among these rows.
    pub fn is_kept(&self, place: crate::__private::Place, rows: Range<u16>) -> bool {
        rows.contains(&place.node)
    }

    pub fn length(&self, row: u16) -> Duration {
        self.world.length(self.node(row))
    }

    pub fn has_passed(&self, row: u16, deadline: Deadline) -> bool {
        self.world.has_passed(self.node(row), deadline)
    }

    /// The id in the whole tree of a node that this piece's probe names.
    pub(super) fn outward(&self, id: NodeId) -> Option<NodeId> {
        let index = id.index() as u32;
        if index & WHOLE != 0 {
            return Some(NodeId::new(index & !WHOLE));
        }
        match self.site.places.get(id.index())? {
            Place::Node(node) | Place::Added(node) => Some(*node),
            Place::Part(_) => None,
        }
    }

    /// The id under which any piece's probe can carry a node of the whole tree.
    pub(super) fn inward(node: NodeId) -> NodeId {
        NodeId::new(node.index() as u32 | WHOLE)
    }
}

impl Clock for Oracle<'_> {
    fn now(&self) -> Duration {
        self.world.now()
    }
}

/// Only one weight is ever above 0, so the draw does not matter.
impl Rng for Oracle<'_> {
    fn next_u32(&mut self) -> u32 {
        0
    }
}

impl Observer for Oracle<'_> {
    fn event(&mut self, id: NodeId, event: Event) {
        let outward = |by: Option<NodeId>| self.outward(by?);
        match (self.site.places[id.index()], event) {
            (Place::Node(node), Event::Halted { by }) => {
                self.world.hear(node, Event::Halted { by: outward(by) });
            }
            (Place::Node(node), Event::Held { by }) => {
                self.world.hear(node, Event::Held { by: outward(by) });
            }
            (Place::Node(node), event) => self.world.hear(node, event),
            (Place::Part(part), _) => self.world.report(part),
            (Place::Added(_), _) => {}
        }
    }

    fn value(&mut self, id: NodeId, name: &str, _: &dyn Display) {
        if let (Place::Node(node), SKIPPED) = (self.site.places[id.index()], name) {
            self.world.skip(node);
        }
    }

    fn cause(&mut self, id: NodeId, cause: Cause) {
        let cause = match cause {
            Cause::Returned(by, status) => self.outward(by).map(|by| Cause::Returned(by, status)),
            Cause::Chose(arm) => self.outward(arm).map(Cause::Chose),
            cause => Some(cause),
        };
        if let (Some(node), Some(cause)) = (self.outward(id), cause) {
            self.world.cause(node, cause);
        }
    }
}

/// What a `For` goes through. It takes one item in a round, by its position.
struct Items<'a> {
    world: &'a dyn World,
    node: NodeId,
}

impl Iterator for Items<'_> {
    type Item = ();

    fn next(&mut self) -> Option<()> {
        self.nth(0)
    }

    fn nth(&mut self, round: usize) -> Option<()> {
        self.world.has_item(self.node, round as u32).then_some(())
    }
}
