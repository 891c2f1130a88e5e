//! Any value in memory, with its entities told apart from its other numbers.
//!
//! An `Entity` is serialised as a plain `u64`, at any depth of types that are the user's. What gives
//! it away is the line that calls `serialize_u64`, which `#[track_caller]` reveals.

mod read;
mod write;

use std::panic::Location;

use bevy_ecs::prelude::*;
use serde::Serialize;
use serde::de::value::Error;
use serde::de::{DeserializeOwned, Error as _};

use write::Writer;

/// The model is JSON's: a struct is a map, and a variant is its name, or a map from its name to its
/// contents.
enum Value {
    Unit,
    Bool(bool),
    /// With the line that wrote it.
    U64(u64, &'static Location<'static>),
    I64(i64),
    U128(u128),
    I128(i128),
    F32(f32),
    F64(f64),
    Char(char),
    String(String),
    Bytes(Vec<u8>),
    Option(Option<Box<Value>>),
    Sequence(Vec<Value>),
    /// Keys and values, in turn.
    Map(Vec<Value>),
}

/// Saves and loads `original`, with each of its entities mapped on the way.
pub(super) fn copy<T: Serialize + DeserializeOwned>(
    original: &T,
    mapper: &mut dyn EntityMapper,
) -> Result<T, Error> {
    let mut value = original.serialize(Writer)?;
    value.map_entities(line_that_writes_entities()?, mapper);
    T::deserialize(value)
}

fn line_that_writes_entities() -> Result<&'static Location<'static>, Error> {
    match (Entity::PLACEHOLDER.serialize(Writer)?, 0_u64.serialize(Writer)?) {
        (Value::U64(_, entity), Value::U64(_, number)) if entity != number => Ok(entity),
        _ => Err(Error::custom("entities cannot be found in a build without `location-detail`")),
    }
}

impl Value {
    fn map_entities(&mut self, line: &Location, mapper: &mut dyn EntityMapper) {
        match self {
            Self::U64(bits, written_by) if *written_by == line => {
                let entity = Entity::from_bits(*bits);
                if entity != Entity::PLACEHOLDER {
                    *bits = mapper.get_mapped(entity).to_bits();
                }
            }
            Self::Option(Some(value)) => value.map_entities(line, mapper),
            Self::Sequence(values) | Self::Map(values) => {
                values.iter_mut().for_each(|value| value.map_entities(line, mapper));
            }
            _ => {}
        }
    }
}
