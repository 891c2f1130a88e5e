use std::any::{Any, TypeId, type_name};
use std::fmt;
use std::sync::{PoisonError, RwLock};

use serde::de::{self, MapAccess, Visitor};
use serde::ser::{self, SerializeMap};
use serde::{Deserializer, Serialize, Serializer};

/// Types by the names that they have in a save, each with the functions `K` that handle it.
pub(super) struct Registry<K> {
    /// The method that adds to this registry.
    method: &'static str,
    entries: RwLock<Vec<Entry<K>>>,
}

#[derive(Clone, Copy)]
pub(super) struct Entry<K> {
    pub(super) name: &'static str,
    pub(super) kind: K,
    type_id: TypeId,
    type_name: &'static str,
}

impl<K: Copy> Registry<K> {
    pub(super) const fn new(method: &'static str) -> Self {
        Self { method, entries: RwLock::new(Vec::new()) }
    }

    /// A type may have several names. It is saved under the first, and loaded under any.
    pub(super) fn add<T: 'static>(&self, name: &'static str, kind: K) {
        let new = Entry { name, kind, type_id: TypeId::of::<T>(), type_name: type_name::<T>() };
        let mut entries = self.entries.write().unwrap_or_else(PoisonError::into_inner);
        match entries.iter().find(|entry| entry.name == name) {
            None => entries.push(new),
            Some(old) => assert!(
                old.type_id == new.type_id,
                "`{}` and `{}` are both registered as {name:?}: give one of them another name",
                old.type_name,
                new.type_name,
            ),
        }
    }

    pub(super) fn get(&self, type_id: TypeId) -> Option<Entry<K>> {
        self.find(|entry| entry.type_id == type_id)
    }

    pub(super) fn for_saving<E: ser::Error>(&self, id: TypeId, name: &str) -> Result<Entry<K>, E> {
        let method = self.method;
        self.get(id).ok_or_else(|| {
            E::custom(format_args!("`{name}` cannot be saved: call `{method}` for it on the app"))
        })
    }

    pub(super) fn for_loading<E: de::Error>(&self, name: &str) -> Result<Entry<K>, E> {
        let method = self.method;
        self.find(|entry| entry.name == name).ok_or_else(|| {
            E::custom(format_args!("{name:?} cannot be loaded: call `{method}` with that name"))
        })
    }

    fn find(&self, is_it: impl Fn(&Entry<K>) -> bool) -> Option<Entry<K>> {
        let entries = self.entries.read().unwrap_or_else(PoisonError::into_inner);
        entries.iter().copied().find(is_it)
    }
}

/// A value of a registered type, which is saved as a map from the type's name to the value.
pub(super) struct Named<'a>(pub(super) &'static str, pub(super) &'a dyn erased_serde::Serialize);

impl Serialize for Named<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(1))?;
        map.serialize_entry(self.0, self.1)?;
        map.end()
    }
}

pub(super) type Load<T> = fn(&mut dyn erased_serde::Deserializer) -> erased_serde::Result<T>;

/// Reads what a [`Named`] wrote. `loader` finds the way to load a value in its type's entry.
pub(super) fn load_named<'de, K: Copy, T, D: Deserializer<'de>>(
    registry: &Registry<K>,
    loader: fn(K) -> Load<T>,
    deserializer: D,
) -> Result<T, D::Error> {
    struct ByName<'a, K, T>(&'a Registry<K>, fn(K) -> Load<T>);
    struct Seed<T>(Load<T>);

    impl<'de, K: Copy, T> Visitor<'de> for ByName<'_, K, T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map from a registered name to a value")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
            let name: String =
                map.next_key()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
            map.next_value_seed(Seed(self.1(self.0.for_loading(&name)?.kind)))
        }
    }

    impl<'de, T> de::DeserializeSeed<'de> for Seed<T> {
        type Value = T;

        fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<T, D::Error> {
            self.0(&mut <dyn erased_serde::Deserializer>::erase(value)).map_err(de::Error::custom)
        }
    }

    deserializer.deserialize_map(ByName(registry, loader))
}

/// For the functions of an entry, which is looked up by the type of what they are given.
pub(super) fn downcast<T: 'static>(value: &dyn Any) -> &T {
    value.downcast_ref().expect("the entry was found by this type")
}
