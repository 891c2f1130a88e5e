//! What scripts and built-in nodes do with keys.
//!
//! A function that `lookup` has not found is an error elsewhere, so its `None` is never met here.

use super::conversion::Conversion;
use super::family::Family;
use super::fault::Fault;
use super::literal::{Literal, Reader};
use super::lookup::{FromValue, NextItem, ToValue};
use super::scalar::Scalar;
use super::value::Value;
use crate::key::Key;

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn get<'a, T>(key: &'a Key<T>, name: &'static str) -> Result<&'a T, Fault> {
    key.get().ok_or(Fault::Unset(name))
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read<'a, T>(
    key: &'a Key<T>,
    name: &'static str,
    to_value: Option<ToValue<T>>,
) -> Result<Value<'a>, Fault> {
    Ok(to_value.ok_or(Fault::Operand)?(get(key, name)?))
}

/// `value` as one for the key or the port `name`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn fit<T>(
    value: Value<'_>,
    name: &'static str,
    from_value: Option<FromValue<T>>,
) -> Result<T, Fault> {
    from_value.and_then(|from_value| from_value(value)).ok_or(Fault::Unfit(name))
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn copy<A, B>(value: &A, name: &'static str, by: Conversion<A, B>) -> Result<B, Fault> {
    (by.exact)(value).ok_or(Fault::Unfit(name))
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn give<A, B>(value: A, name: &'static str, by: Conversion<A, B>) -> Result<B, Fault> {
    (by.take)(&mut Some(value)).ok_or(Fault::Unfit(name))
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn parse<T>(literal: &Literal, name: &'static str, reader: Reader<T>) -> Result<T, Fault> {
    (reader.read)(literal).ok_or(Fault::Unfit(name))
}

/// [`Literal::beside`] a key of the type `T`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn beside<T>(
    name: &Literal,
    is_quoted: bool,
    reader: &Reader<T>,
    to_value: Option<ToValue<T>>,
) -> Value<'static> {
    let read = reader.class.has_variant(name.text()).then(|| (reader.read)(name)).flatten();
    name.beside(to_value.zip(read.as_ref()).map(|(to_value, it)| to_value(it)), is_quoted)
}

/// Whether both are the same once they are of the type `T`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn is_same_as<T: Scalar>(a: Value<'_>, b: Value<'_>) -> bool {
    // Text is compared where it lies.
    if let (Family::Text, Value::Text(a), Value::Text(b)) = (T::FAMILY, &a, &b) {
        return a == b;
    }
    T::from_value(a)
        .zip(T::from_value(b))
        .is_some_and(|(a, b)| a.value().equals(&b.value()) == Ok(true))
}

/// Whether the child at `stage` of a `PipelineSequence` or its like has succeeded and is ticked again.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn is_kept(stages: &Key<u64>, stage: u32) -> bool {
    stages.get().is_some_and(|bits| bits >> stage & 1 == 1)
}

/// What was staged for an input, or its default if the file gives it nothing.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn or_default<T>(
    staged: Option<Option<T>>,
    default: &Literal,
    name: &'static str,
    reader: Reader<T>,
) -> Result<Option<T>, Fault> {
    staged.map_or_else(|| parse(default, name, reader).map(Some), Ok)
}

/// A subtree's attribute, which sets its key before the first run, and again once a save has
/// been loaded with another value for it.
#[inline]
pub fn preset<T>(
    key: &mut Key<T>,
    literal: &Literal,
    name: &'static str,
    reader: Reader<T>,
) -> Result<(), Fault> {
    match key.writes {
        // A save may have left the value of a constant that has been emptied since.
        0 if literal.is_empty() && !reader.class.is_text() => key.value = None,
        0 => key.set(parse(literal, name, reader)?),
        _ => {}
    }
    Ok(())
}

#[inline]
pub fn next_item<T>(key: &mut Key<T>, round: u32, next: Option<NextItem<T>>) -> Option<Value<'_>> {
    next?(key.value.as_mut()?, round)
}

/// How often a key has been written, if it is set.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn writes<T>(key: &Key<T>) -> Option<u32> {
    key.get().map(|_| key.writes)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn is_updated(writes: Option<u32>, seen: &mut u32) -> bool {
    writes.is_some_and(|writes| core::mem::replace(seen, writes) != writes)
}
