use std::any::Any;

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use pleach::{Action, Wake};

use super::desk::Desk;
use super::link::WorldLink;
use super::queries::Queries;
use super::watch::Watches;
use crate::Agent;
use crate::round::Round;
use crate::run::Run;
use crate::state::AgentState;

/// A tree of any type, with what it watches.
pub(crate) trait Mind: Any + Send + Sync {
    fn tree(&self) -> &dyn Any;
    #[cfg(feature = "serde")]
    fn tree_name(&self) -> &'static str;
    #[cfg(feature = "serde")]
    fn is_running(&self) -> bool;
    #[cfg(feature = "serde")]
    fn state(&self) -> &AgentState;
    fn state_mut(&mut self) -> &mut AgentState;
    fn rouse(&mut self);
    fn wake(&self) -> Wake;
    /// Ticks the tree, if it is due. Its watches are checked only now, so that a sleeper sees the work
    /// of the agents before it in the same round as it would if it were polled.
    fn take_turn(
        &mut self,
        world: &mut World,
        queries: &mut Queries,
        entity: Entity,
        desk: &Desk,
        round: &Round,
    ) -> Turn;
    fn halt(&mut self, world: DeferredWorld, entity: Entity);
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Turn {
    Slept,
    Ticked,
    Succeeded,
    Failed,
}

pub(super) struct Typed<T> {
    pub(super) run: Run<T>,
    pub(super) state: AgentState,
    pub(super) watches: Watches,
}

impl<T: for<'a> Action<Agent<'a>> + Any + Send + Sync> Mind for Typed<T> {
    fn tree(&self) -> &dyn Any {
        &self.run.tree
    }

    #[cfg(feature = "serde")]
    fn tree_name(&self) -> &'static str {
        std::any::type_name::<T>()
    }

    #[cfg(feature = "serde")]
    fn is_running(&self) -> bool {
        self.run.is_running()
    }

    #[cfg(feature = "serde")]
    fn state(&self) -> &AgentState {
        &self.state
    }

    fn state_mut(&mut self) -> &mut AgentState {
        &mut self.state
    }

    fn rouse(&mut self) {
        self.run.rouse();
    }

    fn wake(&self) -> Wake {
        self.run.wake::<Agent>()
    }

    fn take_turn(
        &mut self,
        world: &mut World,
        queries: &mut Queries,
        entity: Entity,
        desk: &Desk,
        round: &Round,
    ) -> Turn {
        if !self.run.is_polled() {
            let wake = self.wake();
            let changed = wake.is_on_change() && self.watches.any_changed(world);
            if !wake.is_due(self.state.now(round), changed) {
                self.state.write_stamp(self.run.stamp::<Agent>(), round);
                return Turn::Slept;
            }
        }
        let link = WorldLink::new(world.into(), Some(queries), desk, self.watches.wants_notes());
        let result =
            self.run.tick::<Agent>(&mut Agent::new(entity, (), link, round, &mut self.state));
        if let Some(succeeded) = result {
            desk.ends_batch.set(true);
            return if succeeded { Turn::Succeeded } else { Turn::Failed };
        }
        self.state.write_stamp(self.run.stamp::<Agent>(), round);
        if self.wake().is_on_change() {
            let is_watching = self.watches.set(&desk.reads.borrow(), world);
            if !is_watching || self.state.inbox.has_mail() {
                self.run.rouse();
            }
        } else {
            self.watches.count_tick();
        }
        Turn::Ticked
    }

    fn halt(&mut self, mut world: DeferredWorld, entity: Entity) {
        let Some(round) = Round::of(&world) else { return };
        let desk = Desk::default();
        let link = WorldLink::new(world.reborrow(), None, &desk, false);
        self.run.halt::<Agent>(&mut Agent::new(entity, (), link, &round, &mut self.state));
    }
}
