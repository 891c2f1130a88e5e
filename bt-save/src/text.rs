//! Reading a string that the format lends for no longer than a visit.

use core::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, Visitor};

pub(super) struct ReadText<F>(pub F);

impl<T, F: FnOnce(&str) -> T> Visitor<'_> for ReadText<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        Ok(self.0(text))
    }
}

impl<'de, T, F: FnOnce(&str) -> T> DeserializeSeed<'de> for ReadText<F> {
    type Value = T;

    /// CBOR lends only short strings, and JSON without an allocator can only lend.
    fn deserialize<D: Deserializer<'de>>(self, text: D) -> Result<T, D::Error> {
        if text.is_human_readable() {
            text.deserialize_str(self)
        } else {
            text.deserialize_string(self)
        }
    }
}
