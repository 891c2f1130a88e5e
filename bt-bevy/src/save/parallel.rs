//! Saving a [`ParallelBehavior`].

use std::any::{Any, TypeId};

use bevy_ecs::entity::{EntityMapper, MapEntities};
use pleach::save::OrRestart;
use serde::de::DeserializeOwned;
use serde::de::value::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::format::{self, Saving};
use super::registry::Registry;
use super::{Savable, SavedCopy};
use crate::ParallelBehavior;

pub(super) static PARALLEL_TREES: Registry<fn(&mut dyn Any, &mut dyn EntityMapper)> =
    Registry::new("register_parallel_behavior");

pub(crate) fn register<T: Savable, D: 'static>(name: &'static str) {
    PARALLEL_TREES.add::<ParallelBehavior<T, D>>(name, |behavior, mapper| {
        if let Some(behavior) = behavior.downcast_mut::<ParallelBehavior<T, D>>() {
            behavior.map_in_place(mapper);
        }
    });
}

/// For the impl of `Component`, which cannot ask that the tree be one that can be saved.
pub(crate) fn map_entities<B: Any>(behavior: &mut B, mapper: &mut dyn EntityMapper) {
    if let Some(entry) = PARALLEL_TREES.get(TypeId::of::<B>()) {
        (entry.kind)(behavior, mapper);
    }
}

impl<T, D> ParallelBehavior<T, D> {
    fn saving(&self) -> Saving<'_, T> {
        Saving { tree: &self.run.tree.0, is_running: self.run.is_running(), state: &self.state }
    }
}

impl<T: Serialize, D> Serialize for ParallelBehavior<T, D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.saving().serialize(serializer)
    }
}

impl<'de, T, D> Deserialize<'de> for ParallelBehavior<T, D>
where
    OrRestart<T>: Deserialize<'de>,
{
    fn deserialize<De: Deserializer<'de>>(deserializer: De) -> Result<Self, De::Error> {
        let (run, state) = format::load(deserializer)?;
        Ok(Self::from_parts(run.map(format::restarted_if_need_be), state))
    }
}

impl<T: Savable, D> SavedCopy for ParallelBehavior<T, D> {
    fn saved_copy(&self, mapper: &mut dyn EntityMapper) -> Result<Self, Error> {
        self.saving().copy(mapper).map(|(run, state)| Self::from_parts(run, state))
    }
}

/// Maps each entity in the tree's parameters, bindings, actions and queues.
impl<T, D> MapEntities for ParallelBehavior<T, D>
where
    T: Serialize + DeserializeOwned + Send + Sync + 'static,
{
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.map_in_place(mapper);
    }
}
