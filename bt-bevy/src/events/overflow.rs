use std::any::{TypeId, type_name};

use bevy_ecs::prelude::*;

/// Triggered on an entity whose tree takes some type of event more slowly than they come, so that
/// the oldest were dropped. A warning is logged too.
///
/// It is triggered once, and then not again until the tree has emptied that queue, or has found
/// nothing in it that it wants.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overflow {
    /// The entity that the tree is on.
    pub entity: Entity,
    event: TypeId,
    name: &'static str,
}

impl Overflow {
    pub(super) fn of<E: 'static>(entity: Entity) -> Self {
        Self { entity, event: TypeId::of::<E>(), name: type_name::<E>() }
    }

    /// Whether the events that were dropped were of type `E`.
    pub fn is<E: 'static>(&self) -> bool {
        self.event == TypeId::of::<E>()
    }

    pub(super) fn report(self, mut commands: Commands) {
        log::warn!(
            "the tree on {} has lost its oldest `{}`: take them sooner, or raise `BehaviorPlugin::with_queue_capacity`",
            self.entity,
            self.name,
        );
        commands.trigger(self);
    }
}
