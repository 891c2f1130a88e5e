//! Reading a format that describes itself so that it can go on after a value is refused.
//!
//! A format gives up at its first error. So none is raised in it: it is asked for whatever comes next,
//! a refusal travels beside its results, and what is left of each sequence or map is passed over.

use core::cell::Cell;
use core::fmt;

use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, IgnoredAny, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use super::read::raise;
use super::refusal::Refusal;

type Verdict<T> = Result<T, Refusal>;

/// Reads a struct with `visitor`. The outer error is the format's own.
pub(super) fn read_struct<'de, D: Deserializer<'de>, V: Visitor<'de>>(
    deserializer: D,
    name: &'static str,
    fields: &'static [&'static str],
    visitor: V,
) -> Result<Verdict<V::Value>, D::Error> {
    deserializer.deserialize_struct(name, fields, Careful(visitor, &Health::default()))
}

/// Whether the format itself has failed.
#[derive(Default)]
struct Health(Cell<bool>);

impl Health {
    fn note<T>(&self, result: Result<Verdict<T>, impl de::Error>) -> Verdict<T> {
        result.unwrap_or_else(|error| {
            self.0.set(true);
            Err(de::Error::custom(error))
        })
    }

    fn settle<T, E: de::Error>(&self, verdict: Verdict<T>) -> Result<Verdict<T>, E> {
        match verdict {
            _ if self.0.get() => Err(raise(verdict.err().unwrap_or_else(Refusal::impossible))),
            verdict => Ok(verdict),
        }
    }
}

/// A visitor, or a format's access to a variant.
struct Careful<'a, T>(T, &'a Health);

/// A `KEY` is asked for by its type, since JSON has the numbers among them as strings.
struct Seed<'a, S, const KEY: bool>(S, &'a Health);

impl<'de, S: DeserializeSeed<'de>, const KEY: bool> DeserializeSeed<'de> for Seed<'_, S, KEY> {
    type Value = Verdict<S::Value>;

    fn deserialize<D: Deserializer<'de>>(self, inner: D) -> Result<Self::Value, D::Error> {
        lend(inner, self.1, |lent: Lent<'_, D, KEY>| self.0.deserialize(lent))
    }
}

/// Passes over the value if `read` never asks for it.
fn lend<'de, D: Deserializer<'de>, T, const KEY: bool>(
    inner: D,
    health: &Health,
    read: impl FnOnce(Lent<'_, D, KEY>) -> Verdict<T>,
) -> Result<Verdict<T>, D::Error> {
    let mut unread = Some(inner);
    let verdict = read(Lent(&mut unread, health));
    if let Some(inner) = unread {
        inner.deserialize_ignored_any(IgnoredAny)?;
    }
    health.settle(verdict)
}

struct Lent<'a, D, const KEY: bool>(&'a mut Option<D>, &'a Health);

macro_rules! requests {
    ($is_typed:expr => $($request:ident($($name:ident: $ty:ty),*))*) => {$(
        fn $request<V: Visitor<'de>>(self, $($name: $ty,)* visitor: V) -> Verdict<V::Value> {
            let inner = self.0.take().ok_or_else(Refusal::impossible)?;
            let visitor = Careful(visitor, self.1);
            self.1.note(if $is_typed {
                inner.$request($($name,)* visitor)
            } else {
                inner.deserialize_any(visitor)
            })
        }
    )*};
}

type Names = &'static [&'static str];

impl<'de, D: Deserializer<'de>, const KEY: bool> Deserializer<'de> for Lent<'_, D, KEY> {
    type Error = Refusal;

    requests! { KEY =>
        deserialize_bool() deserialize_char() deserialize_f32() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64()
        deserialize_str() deserialize_string() deserialize_identifier()
        deserialize_unit() deserialize_seq() deserialize_map() deserialize_tuple(length: usize)
        deserialize_unit_struct(name: &'static str)
        deserialize_tuple_struct(name: &'static str, length: usize)
        deserialize_struct(name: &'static str, fields: Names)
    }

    // Asked for anything, a format would not give these as they were written.
    requests! { true =>
        deserialize_any() deserialize_ignored_any() deserialize_option()
        deserialize_i128() deserialize_u128() deserialize_bytes() deserialize_byte_buf()
        deserialize_newtype_struct(name: &'static str)
        deserialize_enum(name: &'static str, variants: Names)
    }

    fn is_human_readable(&self) -> bool {
        self.0.as_ref().is_some_and(D::is_human_readable)
    }
}

macro_rules! visits {
    ($($visit:ident($($value:ident: $ty:ty)?))*) => {$(
        fn $visit<E: de::Error>(self $(, $value: $ty)?) -> Result<Self::Value, E> {
            Ok(self.0.$visit($($value)?))
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Careful<'_, V> {
    type Value = Verdict<V::Value>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    visits! {
        visit_unit() visit_none() visit_bool(it: bool) visit_char(it: char)
        visit_i64(it: i64) visit_u64(it: u64) visit_i128(it: i128) visit_u128(it: u128)
        visit_f32(it: f32) visit_f64(it: f64)
        visit_str(it: &str) visit_borrowed_str(it: &'de str)
        visit_bytes(it: &[u8]) visit_borrowed_bytes(it: &'de [u8])
    }

    fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<Self::Value, D::Error> {
        lend(inner, self.1, |lent: Lent<'_, D, false>| self.0.visit_some(lent))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Self::Value, D::Error> {
        // It may be a key.
        lend(inner, self.1, |lent: Lent<'_, D, true>| self.0.visit_newtype_struct(lent))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, inner: A) -> Result<Self::Value, A::Error> {
        let mut rest = Rest { inner, health: self.1, next: Next::Item };
        let mut verdict = self.1.settle(self.0.visit_seq(&mut rest))?;
        while rest.next != Next::End && rest.inner.next_element::<IgnoredAny>()?.is_some() {
            verdict = verdict.and(Err(de::Error::custom("it has more elements than are expected")));
        }
        Ok(verdict)
    }

    fn visit_map<A: MapAccess<'de>>(self, inner: A) -> Result<Self::Value, A::Error> {
        let mut rest = Rest { inner, health: self.1, next: Next::Item };
        let verdict = self.1.settle(self.0.visit_map(&mut rest))?;
        if rest.next == Next::Value {
            rest.inner.next_value::<IgnoredAny>()?;
        }
        if rest.next != Next::End {
            while rest.inner.next_entry::<IgnoredAny, IgnoredAny>()?.is_some() {}
        }
        Ok(verdict)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, inner: A) -> Result<Self::Value, A::Error> {
        self.1.settle(self.0.visit_enum(Careful(inner, self.1)))
    }
}

/// What is left of a sequence or a map.
struct Rest<'a, A> {
    inner: A,
    health: &'a Health,
    next: Next,
}

#[derive(PartialEq)]
enum Next {
    Item,
    Value,
    End,
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Rest<'_, A> {
    type Error = Refusal;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Verdict<Option<S::Value>> {
        let element = self.inner.next_element_seed(Seed::<_, false>(seed, self.health));
        if let Ok(None) = element {
            self.next = Next::End;
        }
        self.health.note(element.map(Option::transpose))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Rest<'_, A> {
    type Error = Refusal;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Verdict<Option<S::Value>> {
        let key = self.inner.next_key_seed(Seed::<_, true>(seed, self.health));
        self.next = if let Ok(None) = key { Next::End } else { Next::Value };
        self.health.note(key.map(Option::transpose))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Verdict<S::Value> {
        self.next = Next::Item;
        self.health.note(self.inner.next_value_seed(Seed::<_, false>(seed, self.health)))
    }
}

impl<'a, 'de, A: EnumAccess<'de>> EnumAccess<'de> for Careful<'a, A> {
    type Error = Refusal;
    type Variant = Careful<'a, A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Verdict<(S::Value, Self::Variant)> {
        let Self(inner, health) = self;
        match health.note(inner.variant_seed(Seed::<_, true>(seed, health)).map(Ok))? {
            (Ok(name), contents) => Ok((name, Careful(contents, health))),
            (Err(unknown), contents) => {
                // This fails, and reads nothing, if the variant has no contents.
                let _ = contents.newtype_variant::<IgnoredAny>();
                Err(unknown)
            }
        }
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Careful<'_, A> {
    type Error = Refusal;

    fn unit_variant(self) -> Verdict<()> {
        self.1.note(self.0.unit_variant().map(Ok))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Verdict<S::Value> {
        self.1.note(self.0.newtype_variant_seed(Seed::<_, false>(seed, self.1)))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Verdict<V::Value> {
        self.1.note(self.0.tuple_variant(length, Careful(visitor, self.1)))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Verdict<V::Value> {
        self.1.note(self.0.struct_variant(fields, Careful(visitor, self.1)))
    }
}
