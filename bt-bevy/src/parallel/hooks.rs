//! What happens when a parallel tree is put on an entity, and taken off it.

use bevy_ecs::component::{Mutable, StorageType};
use bevy_ecs::lifecycle::ComponentHook;
use bevy_ecs::prelude::*;
use pleach::Action;

use super::behavior::{ParallelBehavior, halt};
use super::reach::{OwnData, Tree};
use super::tick;
use crate::Agent;
use crate::state::{self, AgentState, TreeComponent};

impl<T, D> Component for ParallelBehavior<T, D>
where
    T: for<'a> Action<Agent<'a, D>> + Send + Sync + 'static,
    D: OwnData,
{
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;

    fn on_add() -> Option<ComponentHook> {
        Some(|world, _| tick::enlist::<T, D>(world))
    }

    fn on_insert() -> Option<ComponentHook> {
        Some(state::arrive::<Self>)
    }

    fn on_discard() -> Option<ComponentHook> {
        Some(|world, context| halt::<T, D>(world, context.entity))
    }

    #[cfg(feature = "serde")]
    fn map_entities<E: EntityMapper>(this: &mut Self, mapper: &mut E) {
        crate::save::map_parallel(this, mapper);
    }
}

impl<T: Tree<D>, D: OwnData> TreeComponent for ParallelBehavior<T, D> {
    fn state(&mut self) -> Option<&mut AgentState> {
        Some(self.parts().1)
    }

    fn rouse(&mut self) {
        self.run.rouse();
    }
}
