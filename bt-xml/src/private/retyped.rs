//! Loading a key that had another type when it was saved.
//!
//! The release that wrote format 2 inferred other types for some keys. Truths, numbers and text in such
//! a save convert as they do between ports.

use alloc::string::String;
use core::any::type_name;
use core::fmt::{self, Formatter};
use core::marker::PhantomData;
use core::slice;

use pleach_save::private::{Cell, Home, Loader, Output, Saver, Users};
use serde::de::{DeserializeOwned, Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::scalar::Scalar;
use super::value::Value;
use crate::Key;

/// A row of cells. The inherent methods are for the keys that convert, and those of the traits for all others.
pub struct Cells<S>(pub S);

/// Not an enum, whose derives may give its variants other names.
pub trait Primitive: Scalar + DeserializeOwned {
    /// Reads it as it is written today.
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)
    }
}

macro_rules! primitives {
    ($($ty:ty),*) => {$(impl Primitive for $ty {})*};
}

primitives!(bool, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, f32, f64, String);

impl Primitive for i128 {
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Converter(PhantomData))
    }
}

impl<T: Primitive> Cells<&mut [Key<T>]> {
    pub fn load<'de, D: Deserializer<'de>>(
        self,
        loader: &mut Loader<'_, 'de, D>,
        homes: &[Home],
        users: Users,
    ) {
        // That crate cannot say what type a value has, and one failed question ends the load.
        if loader.is_current || type_name::<D>().contains("serde_json_core::") {
            self.load_as::<false, D>(loader, homes, users);
        } else {
            self.load_as::<true, D>(loader, homes, users);
        }
    }

    fn load_as<'de, const CONVERTS: bool, D: Deserializer<'de>>(
        self,
        loader: &mut Loader<'_, 'de, D>,
        homes: &[Home],
        users: Users,
    ) {
        for (key, home) in self.0.iter_mut().zip(homes) {
            let mut loaded = [Key::<Loaded<T, CONVERTS>> { value: None, writes: key.writes }];
            loader.cells(&mut loaded, slice::from_ref(home), users);
            let [Key { value, writes }] = loaded;
            key.writes = writes;
            if let Some(Loaded(value)) = value {
                key.value = Some(value);
            }
        }
    }
}

impl Cells<&[Key<i128>]> {
    pub fn save(self, saver: &mut Saver<'_, impl Output>, homes: &[Home], users: Users) {
        for (&Key { value, writes }, home) in self.0.iter().zip(homes) {
            saver.cells(&[Key { value: value.map(Exact), writes }], slice::from_ref(home), users);
        }
    }
}

pub trait LoadAsIs<C> {
    fn load<'de, D: Deserializer<'de>>(
        self,
        loader: &mut Loader<'_, 'de, D>,
        homes: &[Home],
        users: Users,
    ) where
        C: Cell<Value: Deserialize<'de>>;
}

impl<C> LoadAsIs<C> for Cells<&mut [C]> {
    fn load<'de, D: Deserializer<'de>>(
        self,
        loader: &mut Loader<'_, 'de, D>,
        homes: &[Home],
        users: Users,
    ) where
        C: Cell<Value: Deserialize<'de>>,
    {
        loader.cells(self.0, homes, users);
    }
}

pub trait SaveAsIs<C> {
    fn save(self, saver: &mut Saver<'_, impl Output>, homes: &[Home], users: Users)
    where
        C: Cell<Value: Serialize>;
}

impl<C> SaveAsIs<C> for Cells<&[C]> {
    fn save(self, saver: &mut Saver<'_, impl Output>, homes: &[Home], users: Users)
    where
        C: Cell<Value: Serialize>,
    {
        saver.cells(self.0, homes, users);
    }
}

/// Many formats have no number of more than 64 bits, or round it. So that is saved as text.
pub(super) struct Exact(pub i128);

impl Serialize for Exact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

pub(super) struct Loaded<T, const CONVERTS: bool>(pub T);

impl<'de, T: Primitive, const CONVERTS: bool> Deserialize<'de> for Loaded<T, CONVERTS> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match CONVERTS {
            true => deserializer.deserialize_any(Converter(PhantomData)).map(Self),
            false => T::read(deserializer).map(Self),
        }
    }
}

struct Converter<T>(PhantomData<T>);

macro_rules! visits {
    ($($method:ident($saved:ident: $ty:ty) => $value:expr;)*) => {$(
        fn $method<E: Error>(self, $saved: $ty) -> Result<T, E> {
            T::from_value($value).ok_or_else(|| E::custom(format_args!("`{}` is not {}", $saved, T::ADVICE)))
        }
    )*};
}

impl<T: Scalar> Visitor<'_> for Converter<T> {
    type Value = T;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(T::ADVICE)
    }

    visits! {
        visit_bool(saved: bool) => Value::truth(saved);
        visit_i64(saved: i64) => Value::Whole(saved.into());
        visit_u64(saved: u64) => Value::Whole(saved.into());
        visit_i128(saved: i128) => Value::Whole(saved);
        visit_f64(saved: f64) => Value::Real(saved);
        visit_str(saved: &str) => Value::text(saved);
    }
}
