use std::any::TypeId;

use bevy_ecs::prelude::*;
use pleach::Tree;

use crate::tap::Tap;
use crate::{Agent, Behavior, OwnData, ParallelBehavior, parallel, serial};

/// A type of tree that can be watched, in one of the two components.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kind {
    pub(super) slot: Slot,
    pub(super) is_on: fn(EntityRef) -> bool,
    /// What tells the tree from the entity's others. A loaded tree has its mission's name.
    pub(super) name: fn(EntityRef) -> Option<&'static str>,
    /// Does nothing if the tree is watched already.
    pub(super) attach: fn(EntityWorldMut, &Tap),
    pub(super) detach: fn(EntityWorldMut),
}

/// Which of an entity's trees is meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Slot {
    /// Whichever is in its `Behavior`.
    Serial,
    /// The parallel tree in the component of this type.
    Parallel(TypeId),
}

impl Kind {
    pub(super) fn serial<T: for<'a> Tree<Agent<'a>> + Send + Sync + 'static>() -> Self {
        Self {
            slot: Slot::Serial,
            is_on: |agent| agent.get::<Behavior>().is_some_and(|it| it.tree::<T>().is_some()),
            name: |_| None,
            attach: serial::watched::attach::<T>,
            detach: serial::watched::detach::<T>,
        }
    }

    pub(super) fn parallel<T, D>() -> Self
    where
        T: for<'a> Tree<Agent<'a, D>> + Send + Sync + 'static,
        D: OwnData,
    {
        Self {
            slot: Slot::Parallel(TypeId::of::<ParallelBehavior<T, D>>()),
            is_on: |agent| agent.contains::<ParallelBehavior<T, D>>(),
            name: |agent| {
                let tree = agent.get::<ParallelBehavior<T, D>>()?.tree();
                Some(Tree::<Agent<D>>::shape(tree).name())
            },
            attach: ParallelBehavior::<T, D>::attach,
            detach: |mut agent| _ = agent.remove::<parallel::Watched<T, D>>(),
        }
    }
}
