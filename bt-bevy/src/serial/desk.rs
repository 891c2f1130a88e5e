use bevy_ecs::prelude::*;

use super::behavior::Behavior;
use super::mind::Mind;
use super::watch::Read;

/// A tree that is out of its component, or the place for one.
pub(super) type Slot = Option<Box<dyn Mind>>;

/// What a round keeps outside the world, where the agent that is being ticked can reach it.
#[derive(Default)]
pub(crate) struct Desk {
    /// Those of the present tick.
    pub(super) reads: Vec<Read>,
    /// Whether the agent may have queued a command, or has had the trees handed back.
    pub(super) ends_batch: bool,
    /// Whether a leaf could reach a `Behavior` of this batch.
    pub(super) has_handed_back: bool,
    /// The agents of the batch.
    pub(super) entities: Vec<Entity>,
    /// Their trees. All slots are empty between batches.
    pub(super) trees: Vec<Slot>,
}

impl Desk {
    pub(super) fn prepare(&mut self, entities: &[Entity]) {
        (self.ends_batch, self.has_handed_back) = (false, false);
        self.entities.clear();
        self.entities.extend_from_slice(entities);
        self.trees.resize_with(self.trees.len().max(entities.len()), || None);
    }

    pub(super) fn hand_back(&mut self, world: &World) {
        if self.has_handed_back {
            return;
        }
        (self.ends_batch, self.has_handed_back) = (true, true);
        for (&entity, slot) in self.entities.iter().zip(&mut self.trees) {
            if let Some(mind) = slot.take()
                && let Some(behavior) = world.get::<Behavior>(entity)
            {
                behavior.hand_back(mind);
            }
        }
    }
}
