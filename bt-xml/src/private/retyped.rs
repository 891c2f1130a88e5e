//! Loading a key that had another type when it was saved.
//!
//! A key's type is inferred, so a new reader or a new release may change it. Truths, numbers and text
//! then convert as they do between ports.

use alloc::string::String;
use core::fmt::{self, Formatter};
use core::marker::PhantomData;
use core::slice;

use pleach_save::private::{Cell, Home, Loader, Output, Saver, Users};
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::scalar::Scalar;
use super::value::Value;
use crate::Key;

/// A row of cells. The inherent methods are for the keys that convert, and those of the traits for all others.
pub struct Cells<S>(pub S);

/// Not an enum, whose derives may give its variants other names.
pub trait Primitive: Scalar {}

macro_rules! primitives {
    ($($ty:ty),*) => {$(impl Primitive for $ty {})*};
}

primitives!(bool, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, usize, f32, f64, String);

impl<T: Primitive> Cells<&mut [Key<T>]> {
    pub fn load<'de, D: Deserializer<'de>>(
        self,
        loader: &mut Loader<'_, 'de, D>,
        homes: &[Home],
        users: Users,
    ) {
        for (key, home) in self.0.iter_mut().zip(homes) {
            let mut loaded = [Key::<Converted<T>> { value: None, writes: key.writes }];
            loader.cells(&mut loaded, slice::from_ref(home), users);
            let [Key { value, writes }] = loaded;
            key.writes = writes;
            if let Some(Converted(value)) = value {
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

/// Asked for a value of any type, JSON rounds a number of more than 64 bits. So that is saved as text.
struct Exact(i128);

impl Serialize for Exact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match i64::try_from(self.0) {
            Ok(small) => serializer.serialize_i64(small),
            Err(_) => serializer.collect_str(&self.0),
        }
    }
}

struct Converted<T>(T);

impl<'de, T: Scalar> Deserialize<'de> for Converted<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Converter(PhantomData)).map(Self)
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
