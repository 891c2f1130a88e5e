//! Saving a [`ParallelBehavior`].

use std::any::{Any, TypeId, type_name};
use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use bevy_ecs::entity::{EntityMapper, MapEntities};
use pleach::save::OrRestart;
use serde::de::DeserializeOwned;
use serde::de::value::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::format::{self, Saving};
use super::registry::Registry;
use super::{Savable, SavedCopy};
use crate::ParallelBehavior;

pub(super) static PARALLEL_TREES: Registry<()> = Registry::new("register_parallel_behavior");

type Map = fn(&mut dyn Any, &mut dyn EntityMapper);

/// For the impl of `Component`, which cannot ask that the tree be one that can be saved.
static MAPS: RwLock<BTreeMap<TypeId, Map>> = RwLock::new(BTreeMap::new());

pub(crate) fn register<T: Savable, D: 'static>(name: &'static str) {
    PARALLEL_TREES.add::<ParallelBehavior<T, D>>(name, ());
    allow_mapping::<T, D>();
}

fn allow_mapping<T: Savable, D: 'static>() {
    let map: Map = |behavior, mapper| {
        if let Some(behavior) = behavior.downcast_mut::<ParallelBehavior<T, D>>() {
            behavior.map_in_place(mapper);
        }
    };
    let mut maps = MAPS.write().unwrap_or_else(PoisonError::into_inner);
    maps.insert(TypeId::of::<ParallelBehavior<T, D>>(), map);
}

pub(crate) fn map_entities<B: Any>(behavior: &mut B, mapper: &mut dyn EntityMapper) {
    let map = MAPS.read().unwrap_or_else(PoisonError::into_inner).get(&TypeId::of::<B>()).copied();
    match map {
        Some(map) => map(behavior, mapper),
        None => log::error!(
            "the entities in a `{}` cannot be mapped: call `register_parallel_behavior` for it on the app",
            type_name::<B>()
        ),
    }
}

impl<T, D> ParallelBehavior<T, D> {
    fn saving(&self) -> Saving<'_, T> {
        Saving { tree: &self.run.tree, is_running: self.run.is_running(), state: &self.state }
    }
}

impl<T: Serialize, D> Serialize for ParallelBehavior<T, D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.saving().serialize(serializer)
    }
}

impl<'de, T, D: 'static> Deserialize<'de> for ParallelBehavior<T, D>
where
    T: Serialize + DeserializeOwned + Send + Sync + 'static,
    OrRestart<T>: Deserialize<'de>,
{
    fn deserialize<De: Deserializer<'de>>(deserializer: De) -> Result<Self, De::Error> {
        allow_mapping::<T, D>();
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
