use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The version of a saved tree, which loads only if this release knows it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Version {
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
