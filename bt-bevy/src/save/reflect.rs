//! Both components as opaque values of Bevy's reflection. Its derive would need them to be `Clone`.

use std::any::{Any, TypeId, type_name};

use bevy_ecs::prelude::*;
use bevy_ecs::reflect::ReflectComponentFns;
use bevy_reflect::prelude::*;
use bevy_reflect::utility::{GenericTypeInfoCell, GenericTypePathCell};
use bevy_reflect::{
    ApplyError, GetTypeRegistration, OpaqueInfo, ReflectCloneError, ReflectFromPtr, ReflectMut,
    ReflectOwned, ReflectRef, TypeInfo, TypeRegistration, TypeRegistry, Typed,
};
use pleach::Action;
use pleach::save::OrRestart;
use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer, ser};

use super::SavedCopy;
use super::parallel::PARALLEL_TREES;
use crate::{Agent, Behavior, Chance, OwnData, ParallelBehavior};

impl TypePath for Behavior {
    fn type_path() -> &'static str {
        "pleach_bevy::Behavior"
    }

    fn short_type_path() -> &'static str {
        "Behavior"
    }
}

/// The path has the name that the tree was registered under.
impl<T: 'static, D: 'static> TypePath for ParallelBehavior<T, D> {
    fn type_path() -> &'static str {
        static PATHS: GenericTypePathCell = GenericTypePathCell::new();
        PATHS.get_or_insert::<Self, _>(|| {
            let name = PARALLEL_TREES.get(TypeId::of::<Self>()).map(|entry| entry.name);
            format!("pleach_bevy::ParallelBehavior<{}>", name.unwrap_or(type_name::<(T, D)>()))
        })
    }

    fn short_type_path() -> &'static str {
        Self::type_path().trim_start_matches("pleach_bevy::")
    }
}

/// Stands in a scene for a tree that cannot be saved. Bevy would panic where it takes its copy, and
/// this makes that an error where the scene is written.
#[derive(Reflect, Clone)]
#[reflect(opaque, Serialize)]
struct Unsavable(String);

impl Serialize for Unsavable {
    fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        Err(ser::Error::custom(&self.0))
    }
}

/// Always inserts. Bevy would assign to a component that is there, and so not halt its tree.
fn reflect_component<B: Component + FromReflect + TypePath + SavedCopy>() -> ReflectComponent {
    ReflectComponent::new(ReflectComponentFns {
        apply_or_insert_mapped: |agent, saved, _, mapper, _| match saved
            .try_downcast_ref::<B>()
            .map(|saved| saved.saved_copy(mapper))
        {
            Some(Ok(behavior)) => _ = agent.insert(behavior),
            Some(Err(error)) => log::error!("the tree on {} is lost: {error}", agent.id()),
            None => log::error!("`{}` is no `{}`", saved.reflect_type_path(), B::type_path()),
        },
        ..ReflectComponentFns::new::<B>()
    })
}

macro_rules! opaque {
    (impl[$($generics:tt)*] $component:ty where $($bounds:tt)*) => {
        impl<$($generics)*> GetTypeRegistration for $component where $($bounds)* {
            fn get_type_registration() -> TypeRegistration {
                let mut registration = TypeRegistration::of::<Self>();
                registration.register_type_data::<ReflectFromPtr, Self>();
                registration.register_type_data::<ReflectFromReflect, Self>();
                registration.register_type_data::<ReflectSerialize, Self>();
                registration.register_type_data::<ReflectDeserialize, Self>();
                registration.insert(reflect_component::<Self>());
                registration
            }

            fn register_type_dependencies(registry: &mut TypeRegistry) {
                registry.register::<Chance>();
                registry.register::<Unsavable>();
            }
        }

        impl<$($generics)*> Typed for $component where $($bounds)* {
            fn type_info() -> &'static TypeInfo {
                static INFO: GenericTypeInfoCell = GenericTypeInfoCell::new();
                INFO.get_or_insert::<Self, _>(|| TypeInfo::Opaque(OpaqueInfo::new::<Self>()))
            }
        }

        impl<$($generics)*> FromReflect for $component where $($bounds)* {
            fn from_reflect(value: &dyn PartialReflect) -> Option<Self> {
                value.try_downcast_ref::<Self>()?.saved_copy(&mut ()).ok()
            }
        }

        impl<$($generics)*> PartialReflect for $component where $($bounds)* {
            fn try_apply(&mut self, value: &dyn PartialReflect) -> Result<(), ApplyError> {
                *self = Self::from_reflect(value).ok_or_else(|| ApplyError::MismatchedTypes {
                    from_type: value.reflect_type_path().into(),
                    to_type: Self::type_path().into(),
                })?;
                Ok(())
            }

            fn reflect_clone(&self) -> Result<Box<dyn Reflect>, ReflectCloneError> {
                let error = ReflectCloneError::NotCloneable { type_path: Self::type_path().into() };
                Ok(Box::new(Self::from_reflect(self).ok_or(error)?))
            }

            fn to_dynamic(&self) -> Result<Box<dyn PartialReflect>, ReflectCloneError> {
                Ok(match self.saved_copy(&mut ()) {
                    Ok(copy) => Box::new(copy),
                    Err(error) => Box::new(Unsavable(error.to_string())),
                })
            }

            fn get_represented_type_info(&self) -> Option<&'static TypeInfo> { Some(Self::type_info()) }
            fn into_partial_reflect(self: Box<Self>) -> Box<dyn PartialReflect> { self }
            fn as_partial_reflect(&self) -> &dyn PartialReflect { self }
            fn as_partial_reflect_mut(&mut self) -> &mut dyn PartialReflect { self }
            fn try_into_reflect(self: Box<Self>) -> Result<Box<dyn Reflect>, Box<dyn PartialReflect>> { Ok(self) }
            fn try_as_reflect(&self) -> Option<&dyn Reflect> { Some(self) }
            fn try_as_reflect_mut(&mut self) -> Option<&mut dyn Reflect> { Some(self) }
            fn reflect_ref(&self) -> ReflectRef<'_> { ReflectRef::Opaque(self) }
            fn reflect_mut(&mut self) -> ReflectMut<'_> { ReflectMut::Opaque(self) }
            fn reflect_owned(self: Box<Self>) -> ReflectOwned { ReflectOwned::Opaque(self) }
        }

        impl<$($generics)*> Reflect for $component where $($bounds)* {
            fn set(&mut self, value: Box<dyn Reflect>) -> Result<(), Box<dyn Reflect>> {
                *self = value.take()?;
                Ok(())
            }

            fn into_any(self: Box<Self>) -> Box<dyn Any> { self }
            fn as_any(&self) -> &dyn Any { self }
            fn as_any_mut(&mut self) -> &mut dyn Any { self }
            fn into_reflect(self: Box<Self>) -> Box<dyn Reflect> { self }
            fn as_reflect(&self) -> &dyn Reflect { self }
            fn as_reflect_mut(&mut self) -> &mut dyn Reflect { self }
        }
    };
}

opaque!(impl[] Behavior where);
opaque! {
    impl[T, D] ParallelBehavior<T, D>
    where
        T: for<'a> Action<Agent<'a, D>> + Serialize + DeserializeOwned + Send + Sync + 'static,
        OrRestart<T>: DeserializeOwned,
        D: OwnData,
}
