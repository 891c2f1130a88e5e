use std::any::Any;

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use pleach::{Action, Wake};

use super::link::{Desk, WorldLink};
use super::watch::Watches;
use crate::Agent;
use crate::round::Round;
use crate::run::Run;

/// A tree of any type, with what it watches.
pub(super) trait Mind: Any + Send + Sync {
    fn tree(&self) -> &dyn Any;
    fn wake(&self) -> Wake;
    /// Ticks the tree, if it is due. Its watches are checked only now, so that a sleeper sees the work
    /// of the agents before it in the same round as it would if it were polled.
    fn take_turn(
        &mut self,
        world: &mut World,
        entity: Entity,
        desk: &mut Desk,
        round: &Round,
    ) -> Turn;
    fn halt(&mut self, world: DeferredWorld, entity: Entity);
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Turn {
    Slept,
    Ticked,
    Finished { succeeded: bool },
}

pub(super) fn new(tree: impl for<'a> Action<Agent<'a>> + Any + Send + Sync) -> Box<dyn Mind> {
    Box::new(Typed { run: Run::new(tree), watches: Watches::default() })
}

pub(super) struct Typed<T> {
    pub(super) run: Run<T>,
    pub(super) watches: Watches,
}

impl<T: for<'a> Action<Agent<'a>> + Any + Send + Sync> Mind for Typed<T> {
    fn tree(&self) -> &dyn Any {
        &self.run.tree
    }

    fn wake(&self) -> Wake {
        self.run.wake::<Agent>()
    }

    fn take_turn(
        &mut self,
        world: &mut World,
        entity: Entity,
        desk: &mut Desk,
        round: &Round,
    ) -> Turn {
        if !self.run.is_polled() {
            let wake = self.wake();
            let changed = wake.is_on_change() && self.watches.any_changed(world);
            if !wake.is_due(round.time.elapsed(), changed) {
                return Turn::Slept;
            }
        }
        let link = WorldLink::new(world.into(), desk);
        let result = self.run.tick::<Agent>(&mut Agent::new(entity, (), link, round));
        if !self.run.is_polled() {
            self.watches.set(&desk.reads, world);
        }
        result.map_or(Turn::Ticked, |succeeded| Turn::Finished { succeeded })
    }

    fn halt(&mut self, mut world: DeferredWorld, entity: Entity) {
        let Some(round) = Round::next(&mut world) else { return };
        let mut desk = Desk::<()>::default();
        let link = WorldLink::new(world.reborrow(), &mut desk);
        self.run.halt::<Agent>(&mut Agent::new(entity, (), link, &round));
    }
}
