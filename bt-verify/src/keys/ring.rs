//! What is known of the keys at one moment.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use indexmap::IndexSet;
use pleach_runtime::shape::NodeId;
use pleach_xml::private::{Class, Direction};
use rustc_hash::FxBuildHasher;

use super::plan::Plan;
use super::table::{Known, Link, Source, Uses};
use super::types::Fit;
use crate::link::Layout;
use crate::stage::World;

pub struct Keyring {
    layout: Rc<Layout>,
    pub(super) plan: Rc<Plan>,
    /// All that has been known of the followed keys, each state once. The first is that of a new tree.
    states: RefCell<IndexSet<Box<[Known]>, FxBuildHasher>>,
    /// A position among those.
    pub now: Cell<u32>,
}

impl Keyring {
    pub fn new(layout: Rc<Layout>, plan: Rc<Plan>) -> Self {
        let initial =
            plan.keys.iter().filter(|key| key.slot.is_some()).map(|key| key.initial).collect();
        Self {
            layout,
            plan,
            states: RefCell::new(IndexSet::from_iter([initial])),
            now: Cell::new(0),
        }
    }

    pub(super) fn get(&self, key: usize) -> Known {
        let key = &self.plan.keys[key];
        key.slot.map_or(key.initial, |slot| self.states.borrow()[self.now.get() as usize][slot])
    }

    pub(super) fn set(&self, key: usize, known: Known) {
        let (before, key) = (self.get(key), &self.plan.keys[key]);
        let Some(slot) = key.slot.filter(|_| known != before) else { return };
        let states = &mut *self.states.borrow_mut();
        let mut state = states[self.now.get() as usize].clone();
        state[slot] = if known.is_value() && !key.has_values { Known::Set } else { known };
        self.now.set(states.insert_full(state).0 as u32);
    }

    pub(super) fn unset(&self, key: usize) {
        self.set(key, self.plan.keys[key].unset);
    }

    pub(super) fn class(&self, key: usize) -> Class {
        self.layout.keys.all[key].0.class
    }

    pub(super) fn uses(&self, node: NodeId) -> Option<&Uses> {
        self.layout.keys.by_node.get(&node)
    }

    fn links(&self, node: NodeId) -> impl Iterator<Item = Link> {
        self.uses(node).into_iter().flat_map(|uses| &uses.links).copied()
    }

    /// What is left of a state once the program has had its turn.
    pub fn after_program(&self, state: u32) -> u32 {
        self.now.set(state);
        let shared = (0..self.plan.keys.len()).filter(|&key| self.plan.keys[key].is_shared);
        shared.filter(|&key| self.get(key).is_value()).for_each(|key| self.set(key, Known::Set));
        self.now.get()
    }

    /// The keys without which a node does not start, and that may be unset.
    fn missing(&self, node: NodeId) -> impl Iterator<Item = usize> {
        let required = self.links(node).filter(|link| link.is_required()).map(|link| link.key);
        required.filter(|&key| !self.get(key).is_set())
    }

    /// Whether the values of a node's keys fit its inputs, if that is known.
    pub fn fits(&self, node: NodeId) -> Option<bool> {
        let mut fits = Some(true);
        for link in self.links(node).filter(|link| link.port.direction == Direction::Input) {
            match link.fit(self.get(link.key)) {
                Fit::Fits(_) => {}
                Fit::Doubtful(_) => fits = None,
                Fit::Unfit => return Some(false),
            }
        }
        fits
    }

    /// Whether a node has what it needs to start, if that is known.
    pub fn can_start(&self, world: &dyn World, node: NodeId) -> Option<bool> {
        let Some(uses) = self.uses(node) else { return Some(true) };
        if uses.refuses_a_literal {
            return Some(false);
        }
        let mut can_start = self.fits(node);
        for key in self.missing(node) {
            if world.fails_without(node, key, self.get(key) == Known::Unset) {
                return Some(false);
            }
            can_start = can_start.filter(|fits| !fits);
        }
        can_start
    }

    /// The largest count that the node's key can have, if that is known.
    pub fn bound(&self, node: NodeId) -> Option<u32> {
        self.plan.bounds.get(&node).copied()
    }

    /// Whether it makes a difference to what is known that the node starts.
    pub fn learns_from(&self, node: NodeId) -> bool {
        self.missing(node).any(|key| self.plan.keys[key].slot.is_some())
    }

    pub fn note_start(&self, node: NodeId) {
        self.missing(node).for_each(|key| self.set(key, Known::Set));
        self.note_call(node);
    }

    /// In any call, a node of the user's may write an output, and may keep the value of an inout.
    pub fn note_call(&self, node: NodeId) {
        let Some(uses) = self.uses(node).filter(|_| !self.layout.is_exact(node)) else { return };
        for link in &uses.links {
            match (link.port.direction, self.get(link.key)) {
                (Direction::InOut, _) | (Direction::Output, Known::Unset) => {
                    self.set(link.key, Known::MaybeUnset);
                }
                (Direction::Input | Direction::Output, _) => {}
            }
        }
    }

    /// The tree with this root is entered, and sets its parameters.
    pub fn note_parameters(&self, root: NodeId) {
        for (index, (key, owner)) in self.layout.keys.all.iter().enumerate() {
            if *owner == root && key.source == Source::Parameter {
                self.set(index, Known::Set);
            }
        }
    }

    pub fn note_success(&self, node: NodeId) {
        if !self.plan.trusts_outputs {
            return;
        }
        let outputs = self.links(node).filter(|link| link.port.direction == Direction::Output);
        outputs
            .filter(|_| !self.layout.is_exact(node))
            .for_each(|link| self.set(link.key, Known::Set));
    }

    /// A subtree from XML may lose its keys with its memory.
    pub fn note_forgotten(&self, node: NodeId) {
        for (index, key) in self.plan.keys.iter().enumerate() {
            if key.owners.contains(&node) && self.get(index) != key.initial {
                let is_set = key.initial.is_set() && self.get(index).is_set();
                self.set(index, if is_set { Known::Set } else { Known::MaybeUnset });
            }
        }
    }

    /// The value of the key that a port names, if it names one.
    pub fn linked(&self, node: NodeId, port: &str) -> Option<Known> {
        self.links(node).find(|link| link.port.name == port).map(|link| self.get(link.key))
    }

    pub fn literal(&self, node: NodeId, port: &str) -> Option<Known> {
        self.uses(node)?.literals.iter().find(|it| it.0 == port).map(|it| it.1)
    }

    pub fn put(&self, node: NodeId, port: &str, known: Known) {
        self.links(node)
            .filter(|link| link.port.name == port)
            .for_each(|link| self.set(link.key, known));
    }
}
