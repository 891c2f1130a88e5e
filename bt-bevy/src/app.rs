use bevy_app::App;
use bevy_ecs::prelude::*;
#[cfg(feature = "serde")]
use {
    crate::{Agent, round::Round, save},
    pleach::{Action, save::OrRestart},
    serde::{Serialize, de::DeserializeOwned},
};

use crate::events;

/// Tells an `App` which events reach trees, and what can be saved.
///
/// A save knows each type by the name that it was registered under, so the type can be renamed or
/// moved. Names hold for the whole process, because serde has no `App` to ask.
///
/// # Panics
///
/// The `register` methods panic if another tree, task or event has that name already.
pub trait BehaviorAppExt: Sealed {
    /// Lets every tree [take](crate::Agent::events) each `M` that is written.
    fn deliver_message<M: Message + Clone>(&mut self) -> &mut Self;

    /// Lets a tree [take](crate::Agent::events) each `E` that is triggered on its entity.
    fn deliver_event<E: EntityEvent + Clone>(&mut self) -> &mut Self;

    /// Lets a [`Behavior`](crate::Behavior) with a `T` be saved, by serde and by reflection.
    ///
    /// It is loaded as an [`OrRestart`]: if the tree was edited so that a branch cannot go on, that
    /// branch starts afresh, and a warning is logged.
    #[cfg(feature = "serde")]
    fn register_behavior<T>(&mut self, name: &'static str) -> &mut Self
    where
        T: for<'a> Action<Agent<'a>> + Serialize + DeserializeOwned + Send + Sync + 'static,
        OrRestart<T>: DeserializeOwned;

    /// Lets a [`ParallelBehavior<T, D>`](crate::ParallelBehavior) be saved by reflection. Serde
    /// needs no registration, since it is told the type.
    #[cfg(feature = "serde")]
    fn register_parallel_behavior<T, D>(&mut self, name: &'static str) -> &mut Self
    where
        T: for<'a> Action<Agent<'a, D>> + Serialize + DeserializeOwned + Send + Sync + 'static,
        OrRestart<T>: DeserializeOwned,
        D: crate::OwnData;

    /// Lets a tree be saved during a [`Task`](crate::Task) with a `C`. Save the `C` itself as you
    /// save the agent's other components.
    #[cfg(feature = "serde")]
    fn register_task<C: Component>(&mut self, name: &'static str) -> &mut Self;

    /// Lets a tree be saved with its queue of `E`, which is a message or an entity event. Saving
    /// fails if a type that is delivered has had neither this nor [`never_save_event`](Self::never_save_event).
    #[cfg(feature = "serde")]
    fn register_event<E>(&mut self, name: &'static str) -> &mut Self
    where
        E: Clone + Serialize + DeserializeOwned + Send + Sync + 'static;

    /// Lets a tree be saved without its queue of `E`, so that a loaded tree has lost those events.
    #[cfg(feature = "serde")]
    fn never_save_event<E: Clone + Send + Sync + 'static>(&mut self) -> &mut Self;
}

pub trait Sealed {}

impl Sealed for App {}

impl BehaviorAppExt for App {
    fn deliver_message<M: Message + Clone>(&mut self) -> &mut Self {
        events::deliver_message::<M>(self);
        self
    }

    fn deliver_event<E: EntityEvent + Clone>(&mut self) -> &mut Self {
        events::deliver_event::<E>(self);
        self
    }

    #[cfg(feature = "serde")]
    fn register_behavior<T>(&mut self, name: &'static str) -> &mut Self
    where
        T: for<'a> Action<Agent<'a>> + Serialize + DeserializeOwned + Send + Sync + 'static,
        OrRestart<T>: DeserializeOwned,
    {
        save::register_behavior::<T>(name);
        #[cfg(feature = "reflect")]
        self.register_type::<crate::Behavior>();
        self
    }

    #[cfg(feature = "serde")]
    fn register_parallel_behavior<T, D>(&mut self, name: &'static str) -> &mut Self
    where
        T: for<'a> Action<Agent<'a, D>> + Serialize + DeserializeOwned + Send + Sync + 'static,
        OrRestart<T>: DeserializeOwned,
        D: crate::OwnData,
    {
        save::register_parallel::<T, D>(name);
        #[cfg(feature = "reflect")]
        self.register_type::<crate::ParallelBehavior<T, D>>();
        self
    }

    #[cfg(feature = "serde")]
    fn register_task<C: Component>(&mut self, name: &'static str) -> &mut Self {
        save::register_task::<C>(name);
        self
    }

    #[cfg(feature = "serde")]
    fn register_event<E>(&mut self, name: &'static str) -> &mut Self
    where
        E: Clone + Serialize + DeserializeOwned + Send + Sync + 'static,
    {
        save::register_event::<E>(name);
        self
    }

    #[cfg(feature = "serde")]
    fn never_save_event<E: Clone + Send + Sync + 'static>(&mut self) -> &mut Self {
        self.world_mut().get_resource_or_init::<Round>().post.leave_out_of_saves::<E>();
        self
    }
}
