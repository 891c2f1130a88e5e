//! A query for each component that leaves change.
//!
//! `World::get_mut` hashes the type, and then looks up its column four times. A query that is kept
//! between ticks does neither.

use std::any::{Any, TypeId};
use std::hash::BuildHasher;

use bevy_ecs::component::Mutable;
use bevy_ecs::entity_disabling::{DefaultQueryFilters, Disabled};
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::world::DeferredWorld;
use bevy_platform::hash::FixedHasher;

const SLOTS: usize = 256;

type State<C> = QueryState<&'static mut C, Allow<Disabled>>;
type Slot = Option<Box<dyn Any + Send + Sync>>;

/// A type has one slot, which the optimiser works out. If another type has taken it, it has no query.
pub(crate) struct Queries([Slot; SLOTS]);

impl Queries {
    pub(super) const fn new() -> Self {
        Self([const { None }; SLOTS])
    }

    /// Gives what `world.get_mut(entity)` gives.
    #[inline]
    pub(super) fn get_mut<'w, C: Component<Mutability = Mutable>>(
        &mut self,
        world: &'w mut DeferredWorld,
        entity: Entity,
    ) -> Option<Mut<'w, C>> {
        let slot = &mut self.0[FixedHasher.hash_one(TypeId::of::<C>()) as usize % SLOTS];
        match slot.as_mut().and_then(|state| state.downcast_mut::<State<C>>()) {
            Some(state) => state.query_mut(world.reborrow()).get_inner(entity).ok(),
            None => get_without_query(slot, world, entity),
        }
    }
}

#[cold]
fn get_without_query<'w, C: Component<Mutability = Mutable>>(
    slot: &mut Slot,
    world: &'w mut DeferredWorld,
    entity: Entity,
) -> Option<Mut<'w, C>> {
    if slot.is_none() {
        // A query would pass over an entity that a component of the game's own has disabled.
        let disabled = world.component_id::<Disabled>();
        let filters = world.get_resource::<DefaultQueryFilters>();
        *slot = if filters.is_some_and(|it| it.disabling_ids().any(|id| Some(id) != disabled)) {
            Some(Box::new(()))
        } else {
            State::<C>::try_new(world).map(|state| Box::new(state) as _)
        };
    }
    world.get_mut(entity)
}
