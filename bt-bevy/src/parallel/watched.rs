use bevy_ecs::prelude::*;
use pleach::Tree;

use super::reach::OwnData;
use crate::Agent;
use crate::run::Run;
use crate::tap::{Tap, Tapped};

/// On an agent whose tree a page shows. It moves the agent to an archetype that the crowd's query
/// leaves out, so the others are not even asked whether they are watched.
#[derive(Component)]
pub(crate) struct Watched<T: 'static, D: OwnData> {
    tap: Tap,
    // Where these are called, `T` is known only to be an action.
    tick: fn(&mut Run<T>, &mut Agent<'_, D>, Tap) -> Option<bool>,
    halt: fn(&mut Run<T>, &mut Agent<'_, D>, Tap),
}

impl<T, D: OwnData> Watched<T, D> {
    pub(super) fn new(tap: Tap) -> Self
    where
        T: for<'a> Tree<Agent<'a, D>>,
    {
        Self {
            tap,
            tick: |run, agent, tap| run.wrapped(|tree| Tapped { tree, tap }, |run| run.tick(agent)),
            halt: |run, agent, tap| run.wrapped(|tree| Tapped { tree, tap }, |run| run.halt(agent)),
        }
    }

    /// Not `Clone`, which would have Bevy copy it to a clone of the entity.
    pub(super) fn share(&self) -> Self {
        Self { tap: self.tap.clone(), ..*self }
    }

    pub(super) fn tick(self, run: &mut Run<T>, agent: &mut Agent<'_, D>) -> Option<bool> {
        (self.tick)(run, agent, self.tap)
    }

    pub(super) fn halt(self, run: &mut Run<T>, agent: &mut Agent<'_, D>) {
        (self.halt)(run, agent, self.tap);
    }
}
