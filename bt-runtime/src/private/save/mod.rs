mod envelope;
pub(crate) use self::envelope::Version;
pub use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
pub trait SerializeTree {}
pub trait DeserializeTree<'de> {}
