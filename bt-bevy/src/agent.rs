use std::fmt;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::Time;
use pleach::{Clock, Rng};

use crate::round::Round;
use crate::state::AgentState;
use crate::{Scope, WholeWorld};

/// The context of a tree on an entity: that entity, game time, chance and commands.
///
/// - `Agent<'_>`, in a [`Behavior`](crate::Behavior), also reaches the whole world.
/// - `Agent<'_, D>`, in a [`ParallelBehavior`](crate::ParallelBehavior), reaches the query data `D`
///   of its own entity, and dereferences to it.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// use pleach::{Action, Status};
/// use pleach_bevy::Agent;
///
/// #[derive(Component)]
/// struct Health(f32);
///
/// struct Heal { per_second: f32 }
///
/// impl Action<Agent<'_>> for Heal {
///     fn tick(&mut self, agent: &mut Agent<'_>) -> Status {
///         let gain = self.per_second * agent.time().delta_secs();
///         let Some(mut health) = agent.get_mut::<Health>() else { return Status::Failure };
///         health.0 = (health.0 + gain).min(100.0);
///         if health.0 < 100.0 { Status::Running } else { Status::Success }
///     }
/// }
/// ```
pub struct Agent<'a, D: Scope = WholeWorld> {
    /// The item of `D`, as a `Query<D>` would give it. Name this field to borrow two of its parts
    /// at once. It is `()` for [`WholeWorld`].
    pub data: D::Data<'a>,
    pub(crate) link: D::Link<'a>,
    entity: Entity,
    round: &'a Round,
    pub(crate) state: &'a mut AgentState,
}

impl<'a, D: Scope> Agent<'a, D> {
    #[inline]
    pub(crate) fn new(
        entity: Entity,
        data: D::Data<'a>,
        mut link: D::Link<'a>,
        round: &'a Round,
        state: &'a mut AgentState,
    ) -> Self {
        if !state.has_begun {
            state.begin(entity, round, D::commands(&mut link));
        }
        Self { data, link, entity, round, state }
    }

    /// The entity that the tree is on.
    #[inline]
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// The time that a system in the plugin's schedule sees.
    ///
    /// For a moment that the tree itself keeps, use [`Clock::now`]. That is the clock of its timers,
    /// which after loading goes on from where it was saved.
    #[inline]
    pub fn time(&self) -> &'a Time {
        &self.round.time
    }

    /// Commands, which are applied before [`BehaviorSystems`](crate::BehaviorSystems) is over.
    ///
    /// An action's `end` may be called because the agent is being despawned.
    /// [`insert`](Self::insert), [`remove`](Self::remove) and [`despawn`](Self::despawn) allow for
    /// that, and `commands().entity(..).insert(..)` does not.
    pub fn commands(&mut self) -> Commands<'_, '_> {
        D::commands(&mut self.link)
    }

    /// Inserts `bundle` on the agent after this tick, unless the agent is gone by then.
    pub fn insert(&mut self, bundle: impl Bundle) {
        let entity = self.entity;
        self.commands().entity(entity).try_insert(bundle);
    }

    /// Removes `B` from the agent after this tick, unless the agent is gone by then.
    pub fn remove<B: Bundle>(&mut self) {
        let entity = self.entity;
        self.commands().entity(entity).try_remove::<B>();
    }

    /// Despawns the agent after this tick, which halts whatever still runs.
    pub fn despawn(&mut self) {
        let entity = self.entity;
        self.commands().entity(entity).try_despawn();
    }
}

impl<D: Scope> Clock for Agent<'_, D> {
    #[inline]
    fn now(&self) -> Duration {
        self.state.now(self.round)
    }
}

impl<D: Scope> Rng for Agent<'_, D> {
    #[inline]
    fn next_u32(&mut self) -> u32 {
        self.state.chance.next_u32()
    }
}

impl<D: Scope> fmt::Debug for Agent<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent").field("entity", &self.entity).finish_non_exhaustive()
    }
}
