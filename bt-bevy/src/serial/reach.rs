use std::any::TypeId;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use super::behavior::Behavior;
use super::link::WorldLink;
use super::watch::Read;
use crate::Agent;

/// # Reaching the world
///
/// What a tick reads by these methods is *watched* until the next tick: inserting, changing or
/// removing it wakes a tree that waits for [`Wake::ON_CHANGE`](pleach::Wake::ON_CHANGE). What is
/// read through [`world`](Self::world) and [`world_mut`](Self::world_mut) is not.
impl Agent<'_> {
    /// Whether the agent has a `C`. Its value is not watched, only its coming and going.
    #[inline]
    pub fn has<C: Component>(&self) -> bool {
        self.link.note(Read::presence::<C>(self.entity()));
        self.link.world.get::<C>(self.entity()).is_some()
    }

    /// The agent's `C`.
    #[inline]
    pub fn get<C: Component>(&self) -> Option<&C> {
        self.get_on(self.entity())
    }

    /// The agent's `C`, to change.
    #[inline]
    pub fn get_mut<C: Component<Mutability = Mutable>>(&mut self) -> Option<Mut<'_, C>> {
        self.get_mut_on(self.entity())
    }

    /// The `C` of another entity. `None` if it has none, or has been despawned.
    #[inline]
    pub fn get_on<C: Component>(&self, entity: Entity) -> Option<&C> {
        self.about_to_read::<C>(entity);
        self.link.world.get(entity)
    }

    /// The `C` of another entity, to change.
    #[inline]
    pub fn get_mut_on<C>(&mut self, entity: Entity) -> Option<Mut<'_, C>>
    where
        C: Component<Mutability = Mutable>,
    {
        self.about_to_read::<C>(entity);
        let WorldLink { world, queries, .. } = &mut self.link;
        match queries {
            Some(queries) => queries.get_mut(world, entity),
            None => world.get_mut(entity),
        }
    }

    /// The resource `R`.
    ///
    /// # Panics
    ///
    /// If there is none, as `World::resource` does.
    #[track_caller]
    pub fn resource<R: Resource>(&self) -> &R {
        self.link.note(Read::resource::<R>());
        self.link.world.resource()
    }

    /// The resource `R`, to change.
    ///
    /// # Panics
    ///
    /// If there is none, as `World::resource_mut` does.
    #[track_caller]
    pub fn resource_mut<R: Resource<Mutability = Mutable>>(&mut self) -> Mut<'_, R> {
        self.link.note(Read::resource::<R>());
        self.link.world.resource_mut()
    }

    /// The world, for queries and for reads that should not wake the tree.
    pub fn world(&self) -> &World {
        self.link.hand_back_trees();
        &self.link.world
    }

    /// The world, to change values and write messages in. Spawning, despawning, inserting and
    /// removing go through [`commands`](Self::commands).
    pub fn world_mut(&mut self) -> DeferredWorld<'_> {
        self.link.hand_back_trees();
        self.link.world.reborrow()
    }

    #[inline]
    fn about_to_read<C: Component>(&self, entity: Entity) {
        if TypeId::of::<C>() == TypeId::of::<Behavior>() {
            self.link.hand_back_trees();
        }
        self.link.note(Read::component::<C>(entity));
    }
}
