mod envelope;
pub use serde::{Deserialize, Deserializer, Serialize, Serializer, ser, de};
pub(crate) use self::envelope::Version;
pub trait SerializeTree {}
pub trait DeserializeTree<'de> {}
