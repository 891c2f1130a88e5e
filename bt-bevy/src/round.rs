use bevy_ecs::prelude::*;
use bevy_time::Time;

use crate::Chance;
use crate::events::Post;
use crate::timeline::LatestRound;

/// What all agents are given.
///
/// The time is kept between rounds, so that a tree halted from another schedule stays on the clock
/// of its own.
#[derive(Resource, Clone, Default)]
pub(crate) struct Round {
    pub(crate) time: Time,
    pub(crate) seed: u64,
    pub(crate) post: Post,
    /// Whether commands are being applied in an order that depends on threads.
    pub(crate) is_unordered: bool,
    pub(crate) latest: LatestRound,
}

impl Round {
    /// `None` without the plugin, when nothing can be running.
    pub(crate) fn of(world: &World) -> Option<Self> {
        world.get_resource().cloned()
    }

    pub(crate) fn set_time(&mut self, time: Time) {
        self.time = time;
        self.latest.set(time.elapsed());
    }

    /// A generator for a tree that cannot take its turn at the resource [`Chance`].
    pub(crate) fn chance_for(&self, entity: Entity) -> Chance {
        let now = Chance(self.seed ^ self.time.elapsed().as_nanos() as u64).split();
        Chance(now.0 ^ entity.to_bits()).split()
    }
}
