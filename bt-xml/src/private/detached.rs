//! A format that lends nothing, and so can stand for one whose input is `'static`.
//!
//! Asking whether `&'static str` is `DeserializeOwned` is an error, and not a "no". So `codec` asks for
//! `Deserialize<'static>`.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor,
};

/// A format, or its access to a sequence, a map or a variant.
pub struct Detached<'de, T>(T, PhantomData<&'de ()>);

pub fn detached<'de, T>(format: T) -> Detached<'de, T> {
    Detached(format, PhantomData)
}

/// A visitor or a seed that is handed such a format.
struct Taker<T>(T);

macro_rules! requests {
    ($($method:ident($($name:ident: $ty:ty),*))*) => {$(
        fn $method<V: Visitor<'static>>(self, $($name: $ty,)* visitor: V) -> Result<V::Value, T::Error> {
            self.0.$method($($name,)* Taker(visitor))
        }
    )*};
}

impl<'de, T: Deserializer<'de>> Deserializer<'static> for Detached<'de, T> {
    type Error = T::Error;

    requests! {
        deserialize_any() deserialize_ignored_any() deserialize_identifier() deserialize_bool()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_f32() deserialize_f64() deserialize_char() deserialize_str() deserialize_string()
        deserialize_bytes() deserialize_byte_buf() deserialize_option() deserialize_unit()
        deserialize_seq() deserialize_map() deserialize_tuple(len: usize)
        deserialize_unit_struct(name: &'static str) deserialize_newtype_struct(name: &'static str)
        deserialize_tuple_struct(name: &'static str, len: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }
}

macro_rules! values {
    ($($method:ident($($name:ident: $ty:ty)?))*) => {$(
        fn $method<E: Error>(self, $($name: $ty)?) -> Result<T::Value, E> {
            self.0.$method($($name)?)
        }
    )*};
}

macro_rules! accesses {
    ($($method:ident($access:ident))*) => {$(
        fn $method<A: $access<'de>>(self, access: A) -> Result<T::Value, A::Error> {
            self.0.$method(detached(access))
        }
    )*};
}

impl<'de, T: Visitor<'static>> Visitor<'de> for Taker<T> {
    type Value = T::Value;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    values! {
        visit_unit() visit_none() visit_bool(it: bool) visit_char(it: char) visit_f32(it: f32) visit_f64(it: f64)
        visit_i8(it: i8) visit_i16(it: i16) visit_i32(it: i32) visit_i64(it: i64) visit_i128(it: i128)
        visit_u8(it: u8) visit_u16(it: u16) visit_u32(it: u32) visit_u64(it: u64) visit_u128(it: u128)
        visit_str(it: &str) visit_string(it: String) visit_bytes(it: &[u8]) visit_byte_buf(it: Vec<u8>)
    }

    accesses! {
        visit_some(Deserializer) visit_newtype_struct(Deserializer)
        visit_seq(SeqAccess) visit_map(MapAccess) visit_enum(EnumAccess)
    }
}

impl<'de, T: DeserializeSeed<'static>> DeserializeSeed<'de> for Taker<T> {
    type Value = T::Value;

    fn deserialize<D: Deserializer<'de>>(self, format: D) -> Result<T::Value, D::Error> {
        self.0.deserialize(detached(format))
    }
}

impl<'de, T: SeqAccess<'de>> SeqAccess<'static> for Detached<'de, T> {
    type Error = T::Error;

    fn next_element_seed<S: DeserializeSeed<'static>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, T::Error> {
        self.0.next_element_seed(Taker(seed))
    }
}

impl<'de, T: MapAccess<'de>> MapAccess<'static> for Detached<'de, T> {
    type Error = T::Error;

    fn next_key_seed<S: DeserializeSeed<'static>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, T::Error> {
        self.0.next_key_seed(Taker(seed))
    }

    fn next_value_seed<S: DeserializeSeed<'static>>(
        &mut self,
        seed: S,
    ) -> Result<S::Value, T::Error> {
        self.0.next_value_seed(Taker(seed))
    }
}

impl<'de, T: EnumAccess<'de>> EnumAccess<'static> for Detached<'de, T> {
    type Error = T::Error;
    type Variant = Detached<'de, T::Variant>;

    fn variant_seed<S: DeserializeSeed<'static>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), T::Error> {
        self.0.variant_seed(Taker(seed)).map(|(name, contents)| (name, detached(contents)))
    }
}

impl<'de, T: VariantAccess<'de>> VariantAccess<'static> for Detached<'de, T> {
    type Error = T::Error;

    fn unit_variant(self) -> Result<(), T::Error> {
        self.0.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'static>>(
        self,
        seed: S,
    ) -> Result<S::Value, T::Error> {
        self.0.newtype_variant_seed(Taker(seed))
    }

    fn tuple_variant<V: Visitor<'static>>(
        self,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, T::Error> {
        self.0.tuple_variant(len, Taker(visitor))
    }

    fn struct_variant<V: Visitor<'static>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, T::Error> {
        self.0.struct_variant(fields, Taker(visitor))
    }
}
