//! A scene in RON. It makes the calls that Bevy's `DynamicWorld` makes, whose crate brings a hundred
//! others with it.

use bevy_ecs::entity::{EntityHashMap, SceneEntityMapper};
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::RelationshipHookMode;
use bevy_reflect::prelude::*;
use bevy_reflect::serde::{ReflectDeserializer, ReflectSerializer};
use serde::de::DeserializeSeed;

/// Entities, each with its components.
pub struct Scene(Vec<(Entity, Vec<String>)>);

impl Scene {
    pub fn of(world: &World, entities: &[Entity]) -> ron::Result<Self> {
        let registry = world.resource::<AppTypeRegistry>().read();
        let save = |&entity: &Entity| {
            let types = registry.iter_with_data::<ReflectComponent>();
            let components = types.filter_map(|(_, it)| it.reflect(world.entity(entity)));
            let texts = components.map(|component| {
                let copy = component.reflect_clone().map(PartialReflect::into_partial_reflect);
                let copy = copy.unwrap_or_else(|_| component.to_dynamic().unwrap());
                ron::to_string(&ReflectSerializer::new(&*copy, &registry))
            });
            Ok((entity, texts.collect::<ron::Result<_>>()?))
        };
        entities.iter().map(save).collect::<ron::Result<_>>().map(Self)
    }

    /// Spawns those entities that `map` does not have.
    pub fn write_to(&self, world: &mut World, map: &mut EntityHashMap<Entity>) {
        let registry = world.resource::<AppTypeRegistry>().clone();
        let registry = registry.read();
        for (saved, _) in &self.0 {
            map.entry(*saved).or_insert_with(|| world.spawn_empty().id());
        }
        for (saved, texts) in &self.0 {
            for text in texts {
                let mut text = ron::Deserializer::from_str(text).unwrap();
                let value = ReflectDeserializer::new(&registry).deserialize(&mut text).unwrap();
                let type_id = value.get_represented_type_info().unwrap().type_id();
                let component = registry.get_type_data::<ReflectComponent>(type_id).unwrap();
                let entity = map[saved];
                SceneEntityMapper::world_scope(map, world, |world, mapper| {
                    let (entity, hooks) =
                        (&mut world.entity_mut(entity), RelationshipHookMode::Skip);
                    component.apply_or_insert_mapped(entity, &*value, &registry, mapper, hooks);
                });
            }
        }
    }
}
