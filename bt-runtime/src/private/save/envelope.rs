use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The version of the saved format, which loads only if this release knows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Version;

impl Version {
    const CURRENT: u32 = 1;
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(Self::CURRENT)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            Self::CURRENT => Ok(Self),
            other => Err(Error::custom(format_args!(
                "saved in format version {other}, but this release of pleach reads version {}",
                Self::CURRENT
            ))),
        }
    }
}
