use std::fmt;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use pleach::Action;

use super::reach::{OwnData, Tree};
#[cfg(feature = "live")]
use super::watched::Watched;
use crate::Agent;
use crate::round::Round;
use crate::run::Run;
use crate::state::AgentState;

/// A tree on an entity, which reaches only that entity's query data `D` and is ticked on Bevy's
/// task pool. The tree lies in the component itself, with no box.
///
/// It finishes and is halted as a [`Behavior`](crate::Behavior) is. It is ticked only while the
/// entity matches `D`: taking away a component that `D` needs halts it, and it starts afresh once
/// the component is back. [`Wake::ON_CHANGE`](pleach::Wake::ON_CHANGE) waits for a change to any
/// component in `D`.
///
/// `D` is any [`OwnData`]. Threads need Bevy's `multi_threaded` feature, which is among its
/// defaults.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// use bevy_ecs::query::QueryData;
/// use pleach_bevy::{Agent, ParallelBehavior};
///
/// #[derive(Component)]
/// struct Wool(u32);
///
/// #[derive(QueryData)]
/// #[query_data(mutable)]
/// struct Fleece {
///     wool: &'static mut Wool,
/// }
///
/// pleach::tree! {
///     tree Sheep(sheep: &mut Agent<'_, Fleece>) {
///         Loop { Wait(10s), do sheep.wool.0 += 1 }
///     }
/// }
///
/// fn spawn_flock(mut commands: Commands) {
///     commands.spawn_batch((0..100_000).map(|_| (Wool(0), ParallelBehavior::new(Sheep::new()))));
/// }
/// ```
pub struct ParallelBehavior<T, D> {
    pub(crate) run: Run<T>,
    pub(crate) state: AgentState,
    data: PhantomData<fn() -> D>,
}

impl<T, D> ParallelBehavior<T, D> {
    /// Wraps a tree, or any other action. Its first tick is in the next round.
    pub const fn new(tree: T) -> Self
    where
        T: for<'a> Action<Agent<'a, D>>,
        D: OwnData,
    {
        Self::from_parts(Run::new(tree), AgentState::new())
    }

    pub(crate) const fn from_parts(run: Run<T>, state: AgentState) -> Self {
        Self { run, state, data: PhantomData }
    }

    /// The tree.
    pub const fn tree(&self) -> &T {
        &self.run.tree
    }

    /// The tree's stamp is read here, since `new` is `const`.
    #[inline]
    pub(super) fn parts(&mut self) -> (&mut Run<T>, &mut AgentState)
    where
        T: for<'a> Action<Agent<'a, D>>,
        D: OwnData,
    {
        self.state.read_stamp::<Agent<D>>(&mut self.run);
        (&mut self.run, &mut self.state)
    }
}

#[cfg(feature = "live")]
impl<T, D> ParallelBehavior<T, D>
where
    T: for<'a> pleach::Tree<Agent<'a, D>> + Send + Sync + 'static,
    D: OwnData,
{
    pub(crate) fn attach(mut agent: EntityWorldMut, tap: &crate::tap::Tap) {
        if !agent.contains::<Watched<T, D>>()
            && let Some(mut behavior) = agent.get_mut::<Self>()
        {
            behavior.bypass_change_detection().run.rouse();
            agent.insert(Watched::<T, D>::new(tap.clone()));
        }
    }
}

/// An entity that does not match was halted when it ceased to, or never started.
pub(super) fn halt<T: Tree<D>, D: OwnData>(world: DeferredWorld, entity: Entity) {
    let Some(round) = Round::of(&world) else { return };
    #[cfg(feature = "live")]
    if let Some(watched) = world.get::<Watched<T, D>>(entity).map(Watched::share) {
        return with_agent(world, entity, &round, |run, agent| watched.halt(run, agent));
    }
    with_agent::<T, D>(world, entity, &round, |run, agent| run.halt(agent));
}

/// Makes a `step` of one agent, if its entity matches `D`.
pub(super) fn with_agent<T: Tree<D>, D: OwnData>(
    mut world: DeferredWorld,
    entity: Entity,
    round: &Round,
    step: impl FnOnce(&mut Run<T>, &mut Agent<'_, D>),
) {
    let (mut entities, mut commands) = world.entities_and_commands();
    let Ok(own) = entities.get_mut(entity) else { return };
    if let Ok((mut behavior, data)) = own.into_components_mut::<(&mut ParallelBehavior<T, D>, D)>()
    {
        let (run, state) = behavior.bypass_change_detection().parts();
        step(run, &mut Agent::<D>::new(entity, D::shrink(data), commands.reborrow(), round, state));
        state.write_stamp(run.stamp::<Agent<D>>(), round);
    }
}

impl<T: fmt::Debug, D> fmt::Debug for ParallelBehavior<T, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ParallelBehavior").field(self.tree()).finish()
    }
}
