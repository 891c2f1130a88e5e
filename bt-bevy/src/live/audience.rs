use std::fmt::{self, Display, Formatter};

use bevy_ecs::prelude::*;
use bevy_time::{Time, Virtual};
use pleach::observe::live::Crowd;

use super::kind::{Kind, Slot};
use crate::tap::Tap;

/// The agents that pages are showing.
#[derive(Resource)]
pub(crate) struct Audience {
    crowd: Crowd,
    kinds: Vec<Kind>,
    may_pause: bool,
    shown: Vec<Shown>,
    /// Whether this frame began in a pause.
    is_held: bool,
    /// Whether the clock was stopped here, and not by the game.
    has_stopped_time: bool,
}

struct Shown {
    entity: Entity,
    slot: Slot,
    tap: Tap,
}

impl Audience {
    pub(super) fn new(crowd: Crowd, kinds: Vec<Kind>, may_pause: bool) -> Self {
        Self { crowd, kinds, may_pause, shown: Vec::new(), is_held: false, has_stopped_time: false }
    }

    fn wants_pause(&self) -> bool {
        self.shown.iter().any(|shown| shown.tap.watcher().is_paused())
    }

    fn answer_pages<'w>(&mut self, entities: impl Iterator<Item = EntityRef<'w>>) {
        let members = entities.flat_map(|agent| {
            self.kinds.iter().filter(move |kind| (kind.is_on)(agent)).map(move |kind| {
                ((agent.id(), kind.slot), Title { agent, tree: (kind.name)(agent) })
            })
        });
        for ((entity, slot), watcher) in self.crowd.offer(members) {
            if !self.shown.iter().any(|shown| (shown.entity, shown.slot) == (entity, slot)) {
                let tap = Tap::new(if self.may_pause { watcher.pausable() } else { watcher });
                self.shown.push(Shown { entity, slot, tap });
            }
        }
    }

    fn hold_time(&mut self, time: &mut Time<Virtual>) {
        if self.is_held && !time.is_paused() {
            time.pause();
            self.has_stopped_time = true;
        } else if !self.is_held && self.has_stopped_time {
            time.unpause();
            self.has_stopped_time = false;
        }
    }
}

impl Shown {
    /// Taps the agent's tree, which may be a new one, or else lets it go. Says whether to go on.
    fn keep_up(&self, world: &mut World, kinds: &[Kind]) -> bool {
        let is_there = |kind: &&Kind| world.get_entity(self.entity).is_ok_and(kind.is_on);
        let mut kinds = kinds.iter().filter(|kind| kind.slot == self.slot);
        let present = kinds.clone().find(is_there).filter(|_| self.tap.watcher().is_wanted());
        if let Some(kind) = present {
            (kind.attach)(world.entity_mut(self.entity), &self.tap);
            return true;
        }
        _ = kinds.try_for_each(|kind| world.get_entity_mut(self.entity).map(kind.detach));
        // A breakpoint may have been hit in the tree's last tick.
        self.tap.watcher().is_paused()
    }
}

/// How the page lists an agent's tree.
struct Title<'w> {
    agent: EntityRef<'w>,
    tree: Option<&'static str>,
}

impl Display for Title<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = self.agent.get::<Name>().map_or("agent", Name::as_str);
        write!(f, "{name} {}", self.agent.id())?;
        self.tree.map_or(Ok(()), |tree| write!(f, ": {tree}"))
    }
}

pub(super) fn attend(world: &mut World, entities: &mut QueryState<EntityRef>) {
    world.resource_scope(|world, audience: Mut<Audience>| {
        let audience = audience.into_inner();
        audience.answer_pages(entities.iter(world));
        audience.shown.retain(|shown| shown.keep_up(world, &audience.kinds));
        audience.is_held = audience.wants_pause();
        if let Some(mut time) = world.get_resource_mut::<Time<Virtual>>() {
            audience.hold_time(&mut time);
        }
    });
}

/// Whether trees may be ticked. A fixed schedule can hit a breakpoint with steps left in the frame.
pub(crate) fn is_playing(audience: Option<Res<Audience>>) -> bool {
    audience.is_none_or(|audience| !audience.is_held && !audience.wants_pause())
}
