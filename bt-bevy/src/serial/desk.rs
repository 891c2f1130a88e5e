use std::cell::{Cell, RefCell};

use bevy_ecs::prelude::*;

use super::behavior::Behavior;
use super::mind::Mind;
use super::watch::Read;

/// A tree that is out of its component, or the place for one.
pub(super) type Slot = Option<Box<dyn Mind>>;

/// What a batch keeps outside the world, where the agent that is being ticked can reach it.
///
/// Its parts are in cells, because conditions have only `&Agent`.
#[derive(Default)]
pub(crate) struct Desk<'a> {
    /// The agents of the batch, and their trees.
    pub(super) entities: &'a [Entity],
    pub(super) trees: &'a [Cell<Slot>],
    /// Those of the present tick, if they are noted.
    pub(super) reads: RefCell<Vec<Read>>,
    /// Whether the agent has finished, may have queued a command, or has had the trees handed back.
    pub(super) ends_batch: Cell<bool>,
    /// Whether a leaf could reach a `Behavior` of this batch.
    pub(super) has_handed_back: Cell<bool>,
}

impl Desk<'_> {
    /// Call this before a leaf can reach the `Behavior` of another agent.
    pub(super) fn hand_back(&self, world: &World) {
        if self.has_handed_back.replace(true) {
            return;
        }
        self.ends_batch.set(true);
        for (&entity, slot) in self.entities.iter().zip(self.trees) {
            if let Some(mind) = slot.take()
                && let Some(behavior) = world.get::<Behavior>(entity)
            {
                behavior.hand_back(mind);
            }
        }
    }
}
