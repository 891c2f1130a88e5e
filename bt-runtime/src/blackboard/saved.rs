//! The saved form of a [`Blackboard`].

use core::fmt;
use core::marker::PhantomData;
use core::time::Duration;

use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Blackboard;

/// The version of a saved blackboard, which loads only if this release knows it.
#[derive(Clone, Copy)]
enum Version {
    One = 1,
    Two = 2,
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(*self as u32)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            1 => Ok(Self::One),
            2 => Ok(Self::Two),
            other => Err(Error::custom(format_args!(
                "saved in format version {other}, but this release of pleach reads versions 1 and 2"
            ))),
        }
    }
}

#[derive(Serialize)]
#[serde(rename = "Blackboard")]
struct Saved<'a, T> {
    format_version: Version,
    data: &'a T,
    now: Duration,
    /// In halves, the upper one first, since JavaScript would round a `u64`. Version 1 has it whole,
    /// as `rng`.
    generator: [u32; 2],
    changed: bool,
}

impl<T: Serialize> Serialize for Blackboard<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (data, now, changed) = (&self.data, self.now(), self.is_changed());
        let generator = [(self.rng.0 >> 32) as u32, self.rng.0 as u32];
        Saved { format_version: Version::Two, data, now, generator, changed }.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Blackboard<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = &["format_version", "data", "now", "generator", "changed", "rng"];
        deserializer.deserialize_struct("Blackboard", fields, Fields(PhantomData))
    }
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum Field {
    FormatVersion,
    Data,
    Now,
    Generator,
    Changed,
    Rng,
    #[serde(other)]
    Other,
}

struct Fields<T>(PhantomData<T>);

fn joined([upper, lower]: [u32; 2]) -> u64 {
    u64::from(upper) << 32 | u64::from(lower)
}

fn present<T, E: Error>(field: &'static str, value: Option<T>) -> Result<T, E> {
    value.ok_or_else(|| E::missing_field(field))
}

fn blackboard<T>(data: T, now: Duration, generator: u64, changed: bool) -> Blackboard<T> {
    let mut board = Blackboard::new(data).with_seed(generator);
    board.set_now(now);
    if changed {
        board.mark_changed();
    }
    board
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Fields<T> {
    type Value = Blackboard<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved blackboard")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let version = present("format_version", fields.next_element()?)?;
        let data = present("data", fields.next_element()?)?;
        let now = present("now", fields.next_element()?)?;
        let generator = match version {
            Version::One => fields.next_element()?,
            Version::Two => fields.next_element()?.map(joined),
        };
        let generator = present("generator", generator)?;
        Ok(blackboard(data, now, generator, present("changed", fields.next_element()?)?))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let (mut version, mut data, mut now, mut generator, mut changed) = Default::default();
        while let Some(field) = fields.next_key()? {
            match field {
                Field::FormatVersion => version = Some(fields.next_value::<Version>()?),
                Field::Data => data = Some(fields.next_value()?),
                Field::Now => now = Some(fields.next_value()?),
                Field::Generator => generator = Some(joined(fields.next_value()?)),
                Field::Rng => generator = Some(fields.next_value()?),
                Field::Changed => changed = Some(fields.next_value()?),
                Field::Other => _ = fields.next_value::<IgnoredAny>()?,
            }
        }
        present("format_version", version)?;
        let (data, now) = (present("data", data)?, present("now", now)?);
        Ok(blackboard(data, now, present("generator", generator)?, present("changed", changed)?))
    }
}
