//! Any value in memory, with its entities told apart from its other numbers.
//!
//! An `Entity` is serialised as a plain `u64`, at any depth of types that are the user's. What gives
//! it away is the line that calls `serialize_u64`, which `#[track_caller]` reveals. Where a layer such
//! as erased-serde makes that call, an entity is a number without which loading fails as `Entity` does.

mod read;
mod write;

use std::panic::Location;

use bevy_ecs::prelude::*;
use serde::de::value::Error;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Serialize};

use write::Writer;

type Line = &'static Location<'static>;

/// The model is JSON's: a struct is a map, and a variant is its name, or a map from its name to its
/// contents.
#[derive(Clone)]
enum Value {
    Unit,
    Bool(bool),
    Unsigned(u32),
    /// With the line that wrote it.
    U64(u64, Line),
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
    let [entity, number] = known_lines()?;
    let (mut entities, mut doubtful) = (Vec::new(), Vec::new());
    for (position, (bits, line)) in value.numbers().into_iter().enumerate() {
        if line == entity {
            entities.push(position);
        } else if line != number && Entity::try_from_bits(*bits).is_some() {
            doubtful.push(position);
        }
    }
    find_hidden::<T>(&value, &doubtful, &mut entities);

    let mut numbers = value.numbers();
    for position in entities {
        let bits = &mut *numbers[position].0;
        let entity = Entity::from_bits(*bits);
        if entity != Entity::PLACEHOLDER {
            *bits = mapper.get_mapped(entity).to_bits();
        }
    }
    T::deserialize(value)
}

/// Those that write an `Entity` and a `u64`.
fn known_lines() -> Result<[Line; 2], Error> {
    match (Entity::PLACEHOLDER.serialize(Writer)?, 0_u64.serialize(Writer)?) {
        (Value::U64(_, entity), Value::U64(_, number)) if entity != number => Ok([entity, number]),
        _ => Err(Error::custom("entities cannot be found in a build without `location-detail`")),
    }
}

/// Adds those of the `doubtful` numbers that are entities. Each is tried as 0, which no entity is.
fn find_hidden<T: DeserializeOwned>(value: &Value, doubtful: &[usize], entities: &mut Vec<usize>) {
    if doubtful.is_empty() {
        return;
    }
    let mut trial = value.clone();
    let mut numbers = trial.numbers();
    doubtful.iter().for_each(|&position| *numbers[position].0 = 0);
    let Err(error) = T::deserialize(trial) else { return };
    if let [only] = *doubtful {
        let refusal = Entity::deserialize(Value::Unsigned(0)).err();
        let is_entity = refusal.is_some_and(|it| error.to_string().contains(&it.to_string()));
        entities.extend(is_entity.then_some(only));
    } else {
        let (first, second) = doubtful.split_at(doubtful.len() / 2);
        [first, second].into_iter().for_each(|half| find_hidden::<T>(value, half, entities));
    }
}

impl Value {
    /// Each `u64`, with the line that wrote it.
    fn numbers(&mut self) -> Vec<(&mut u64, Line)> {
        let (mut numbers, mut pending) = (Vec::new(), vec![self]);
        while let Some(value) = pending.pop() {
            match value {
                Self::U64(bits, line) => numbers.push((bits, *line)),
                Self::Option(Some(value)) => pending.push(value),
                Self::Sequence(values) | Self::Map(values) => {
                    pending.extend(values.iter_mut().rev())
                }
                _ => {}
            }
        }
        numbers
    }
}
