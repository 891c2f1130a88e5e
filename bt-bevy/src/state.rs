//! What an agent keeps between ticks, besides its tree.

use std::time::Duration;

use bevy_ecs::component::Mutable;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use pleach::Action;
use pleach_runtime::private::Stamp;

use crate::Chance;
use crate::events::Inbox;
use crate::round::Round;
use crate::run::Run;
#[cfg(feature = "serde")]
use crate::save::LoadedTasks;
use crate::timeline::Timeline;

pub(crate) struct AgentState {
    pub(crate) chance: Chance,
    pub(crate) is_seeded: bool,
    /// Whether the tree has had a turn since it was inserted.
    pub(crate) has_begun: bool,
    pub(crate) inbox: Inbox,
    pub(crate) timeline: Timeline,
    #[cfg(feature = "serde")]
    pub(crate) tasks: Option<Box<LoadedTasks>>,
}

/// A component that holds a tree.
pub(crate) trait TreeComponent: Component<Mutability = Mutable> {
    /// `None` while the tree is out of the component.
    fn state(&mut self) -> Option<&mut AgentState>;

    /// Has the tree ticked in the next round, even if it sleeps.
    fn rouse(&mut self);
}

impl AgentState {
    pub(crate) const fn new() -> Self {
        Self {
            chance: Chance(0),
            is_seeded: false,
            has_begun: false,
            inbox: Inbox::new(),
            timeline: Timeline::new(),
            #[cfg(feature = "serde")]
            tasks: None,
        }
    }

    /// The time on the tree's clock.
    #[inline]
    pub(crate) fn now(&self, round: &Round) -> Duration {
        self.timeline.shifted(round.time.elapsed())
    }

    /// Lets a tree that was saved by itself go on with its run, its clock and its generator.
    #[inline]
    pub(crate) fn read_stamp<C>(&mut self, run: &mut Run<impl Action<C>>) {
        if let Some(&mut Some(stamp)) = run.stamp().filter(|_| !self.is_seeded) {
            (self.chance, self.is_seeded) = (Chance(stamp.generator), true);
            self.timeline = Timeline::loaded(Some(stamp.now));
            run.resume();
        }
    }

    /// Call this in each round, even if the tree sleeps, since it may be saved at any time.
    #[inline]
    pub(crate) fn write_stamp(&self, room: Option<&mut Option<Stamp>>, round: &Round) {
        if let Some(room) = room {
            *room = Some(Stamp { now: self.now(round), generator: self.chance.0 });
        }
    }

    /// Joins the app at the tree's first turn. A component that was assigned to has had no hook.
    #[cold]
    #[cfg_attr(not(feature = "serde"), expect(unused_variables))]
    pub(crate) fn begin(&mut self, entity: Entity, round: &Round, commands: Commands) {
        self.has_begun = true;
        if !self.is_seeded {
            (self.chance, self.is_seeded) = (round.chance_for(entity), true);
        }
        self.inbox.open(&round.post, round.post.collected());
        self.timeline.begin(round);
        #[cfg(feature = "serde")]
        if let Some(tasks) = self.tasks.take() {
            tasks.resume(entity, commands);
        }
    }
}

/// The hook for the insertion of a `B`.
pub(crate) fn arrive<B: TreeComponent>(mut world: DeferredWorld, context: HookContext) {
    let entity = context.entity;
    let Some(round) = Round::of(&world) else { return };
    let written = round.post.written(&world);
    let Some(state) = state_of::<B>(&mut world, entity) else { return };
    state.has_begun = false;
    state.inbox.open(&round.post, written);
    #[cfg(feature = "serde")]
    let tasks = state.tasks.as_mut().map(|tasks| tasks.for_reconnecting());

    if !state.is_seeded {
        let chance = match world.get_resource_mut::<Chance>() {
            Some(mut chance) if !round.is_unordered => chance.split(),
            _ => round.chance_for(entity),
        };
        if let Some(state) = state_of::<B>(&mut world, entity) {
            (state.chance, state.is_seeded) = (chance, true);
        }
    }
    #[cfg(feature = "serde")]
    tasks.iter().flatten().for_each(|task| task.reconnect(world.reborrow(), entity));
}

fn state_of<'w, B: TreeComponent>(
    world: &'w mut DeferredWorld,
    entity: Entity,
) -> Option<&'w mut AgentState> {
    world.get_mut::<B>(entity)?.into_inner().state()
}
