//! Saving agents, by serde and by reflection.
//!
//! A component is saved whole: its tree, the time on the tree's clock, its generator and its queues.
//! It is copied, and its entities are mapped, by a round trip through a [`value::Value`].

mod format;
mod parallel;
mod queues;
#[cfg(feature = "reflect")]
mod reflect;
mod registry;
mod serial;
mod tasks;
mod value;

pub(crate) use parallel::{map_entities as map_parallel, register as register_parallel};
pub(crate) use queues::register as register_event;
pub(crate) use serial::register as register_behavior;
pub(crate) use tasks::{LoadedTasks, register as register_task};

use bevy_ecs::entity::EntityMapper;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde::de::value::Error;

pub(crate) trait Savable: Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Serialize + DeserializeOwned + Send + Sync + 'static> Savable for T {}

/// A component that is copied by saving and loading it.
trait SavedCopy: Sized {
    fn saved_copy(&self, mapper: &mut dyn EntityMapper) -> Result<Self, Error>;

    /// Bevy's mapping cannot fail, so an error is only logged.
    fn map_in_place(&mut self, mapper: &mut dyn EntityMapper) {
        match self.saved_copy(mapper) {
            Ok(mapped) => *self = mapped,
            Err(error) => log::error!("the entities in a tree cannot be mapped: {error}"),
        }
    }
}
