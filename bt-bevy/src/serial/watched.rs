//! While a page shows a tree, its mind is exchanged for one that reports.

use std::any::Any;

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use pleach::{Tree, Wake};

use super::behavior::Behavior;
use super::desk::Desk;
use super::mind::{Mind, Turn, Typed};
use super::queries::Queries;
use crate::Agent;
use crate::round::Round;
use crate::state::AgentState;
use crate::tap::{Tap, Tapped};

struct Watched<T>(Typed<Tapped<T>>);

impl<T: for<'a> Tree<Agent<'a>> + Any + Send + Sync> Mind for Watched<T> {
    fn tree(&self) -> &dyn Any {
        &self.0.run.tree.tree
    }

    #[cfg(feature = "serde")]
    fn tree_name(&self) -> &'static str {
        std::any::type_name::<T>()
    }

    #[cfg(feature = "serde")]
    fn is_running(&self) -> bool {
        self.0.is_running()
    }

    #[cfg(feature = "serde")]
    fn state(&self) -> &AgentState {
        &self.0.state
    }

    fn state_mut(&mut self) -> &mut AgentState {
        &mut self.0.state
    }

    fn rouse(&mut self) {
        self.0.rouse();
    }

    fn wake(&self) -> Wake {
        self.0.wake()
    }

    fn take_turn(
        &mut self,
        world: &mut World,
        queries: &mut Queries,
        entity: Entity,
        desk: &Desk,
        round: &Round,
    ) -> Turn {
        self.0.take_turn(world, queries, entity, desk, round)
    }

    fn halt(&mut self, world: DeferredWorld, entity: Entity) {
        self.0.halt(world, entity);
    }
}

pub(crate) fn attach<T>(agent: EntityWorldMut, tap: &Tap)
where
    T: for<'a> Tree<Agent<'a>> + Any + Send + Sync,
{
    exchange(agent, |Typed::<T> { mut run, state, watches }| {
        run.rouse();
        Watched(Typed { run: run.map(|tree| Tapped { tree, tap: tap.clone() }), state, watches })
    });
}

pub(crate) fn detach<T>(agent: EntityWorldMut)
where
    T: for<'a> Tree<Agent<'a>> + Any + Send + Sync,
{
    exchange(agent, |Watched::<T>(Typed { run, state, watches })| Typed {
        run: run.map(|tapped| tapped.tree),
        state,
        watches,
    });
}

/// Does nothing unless the agent's mind is an `Old`.
fn exchange<Old: Mind, New: Mind>(mut agent: EntityWorldMut, convert: impl FnOnce(Old) -> New) {
    let Some(mut behavior) = agent.get_mut::<Behavior>() else { return };
    let behavior = behavior.bypass_change_detection();
    if behavior.mind().is_some_and(|mind| (mind as &dyn Any).is::<Old>())
        && let Some(Ok(old)) = behavior.lend().map(|mind| (mind as Box<dyn Any>).downcast())
    {
        behavior.take_back(&mut Some(Box::new(convert(*old))));
    }
}
