use std::mem;

use bevy_ecs::change_detection::{ComponentTicks, Tick};
use bevy_ecs::prelude::*;

/// One look of a leaf at the world.
#[derive(Clone, Copy)]
pub(super) struct Read {
    entity: Entity,
    look: Look,
}

/// Finds out again what a read learned.
type Look = fn(&World, Entity) -> Seen;

/// How much a read learned, and so what would make it come out differently.
#[derive(Clone, Copy, PartialEq)]
enum Seen {
    Absence,
    Presence,
    /// With the tick of its last change. Ticks are compared only for equality, so no sleep is too
    /// long for them, though they wrap around.
    Value(Tick),
}

impl Read {
    pub(super) fn presence<C: Component>(entity: Entity) -> Self {
        let look: Look =
            |world, entity| world.get::<C>(entity).map_or(Seen::Absence, |_| Seen::Presence);
        Self { entity, look }
    }

    pub(super) fn component<C: Component>(entity: Entity) -> Self {
        let look: Look = |world, entity| {
            Seen::value(world.get_entity(entity).ok().and_then(|it| it.get_change_ticks::<C>()))
        };
        Self { entity, look }
    }

    pub(super) fn resource<R: Resource>() -> Self {
        let look: Look = |world, _| Seen::value(world.get_resource_change_ticks::<R>());
        Self { entity: Entity::PLACEHOLDER, look }
    }

    fn see(self, world: &World) -> Seen {
        (self.look)(world, self.entity)
    }
}

impl Seen {
    fn value(ticks: Option<ComponentTicks>) -> Self {
        ticks.map_or(Self::Absence, |ticks| Self::Value(ticks.changed))
    }
}

/// What a sleeping tree read in its last tick. A change to any of it is what `Wake::ON_CHANGE`
/// waits for.
///
/// Most trees never wait for a change, so after a trial their reads are not noted. If such a tree
/// does come to wait, it gets one more tick, and from then on its reads are always noted.
#[derive(Default)]
pub(super) struct Watches {
    reads: Vec<(Read, Option<Seen>)>,
    has_ever_waited: bool,
    is_past_trial: bool,
    trial_ticks: u8,
}

const TRIAL_TICKS: u8 = 16;

impl Watches {
    #[inline]
    pub(super) fn wants_notes(&self) -> bool {
        !self.is_past_trial
    }

    /// Call this after a tick that left the tree waiting for no change.
    #[inline]
    pub(super) fn count_tick(&mut self) {
        if !self.is_past_trial && !self.has_ever_waited {
            self.trial_ticks += 1;
            self.is_past_trial = self.trial_ticks == TRIAL_TICKS;
        }
    }

    /// Call this after the tick and before its commands. Says whether the tick's reads were noted.
    pub(super) fn set(&mut self, reads: &[Read], world: &World) -> bool {
        // What changed in this round may do so again, under the same tick.
        let is_settled = |seen: &Seen| *seen != Seen::Value(world.read_change_tick());
        self.reads.clear();
        self.reads
            .extend(reads.iter().map(|&read| (read, Some(read.see(world)).filter(is_settled))));
        self.has_ever_waited = true;
        !mem::take(&mut self.is_past_trial)
    }

    pub(super) fn any_changed(&self, world: &World) -> bool {
        self.reads.iter().any(|&(read, seen)| seen.is_none_or(|seen| read.see(world) != seen))
    }
}
