use core::any::type_name;
use core::fmt;

use serde::Deserializer;
use serde::de::value::MapAccessDeserializer;
use serde::de::{
    self, DeserializeSeed, IgnoredAny, IntoDeserializer, MapAccess, SeqAccess, Visitor,
};

use super::elements::{Elements, Outer};
use super::tag;
use crate::read::raise;
use crate::refusal::Refusal;

/// Damaged data must not nest its way through the stack.
const MAX_DEPTH: u16 = 256;

/// Hands `visitor` the values that the rest of `elements` frames. If it refuses them, they are passed
/// over, so that the outer format can go on. The outer error is that format's own.
pub fn read_framed<'de, A: SeqAccess<'de>, V: Visitor<'de>>(
    elements: A,
    visitor: V,
) -> Result<Result<V::Value, Refusal>, A::Error> {
    let mut outer = Outer { elements, is_over: false, error: None };
    let mut reader = Reader { elements: &mut outer, peeked: None, depth: 0 };
    let value = visitor.visit_seq(&mut reader);
    let skipped = reader.skip(usize::MAX / 2);
    outer.error.map_or_else(|| skipped.map(|()| value).map_err(raise), Err)
}

/// Whether `D` reads frames, which describe themselves.
pub fn is_frame_reader<D>() -> bool {
    type_name::<D>() == type_name::<&mut Reader<'_, '_>>()
}

struct Reader<'a, 'de> {
    elements: &'a mut dyn Elements<'de>,
    peeked: Option<u8>,
    depth: u16,
}

impl<'de> Reader<'_, 'de> {
    fn peek(&mut self) -> Result<Option<u8>, Refusal> {
        if self.peeked.is_none() {
            self.peeked = self.elements.tag()?;
        }
        Ok(self.peeked)
    }

    fn tag(&mut self) -> Result<u8, Refusal> {
        self.peek()?;
        self.peeked.take().ok_or_else(Refusal::impossible)
    }

    fn nested<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        if self.depth == MAX_DEPTH {
            return Err(de::Error::custom(format_args!(
                "a value nests more than {MAX_DEPTH} deep"
            )));
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    fn compound<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let value = self.nested(read);
        let is_whole = self.peek()? == Some(tag::END);
        self.skip(1)?;
        value.and_then(|it| {
            is_whole
                .then_some(it)
                .ok_or_else(|| de::Error::custom("it has more elements than are expected"))
        })
    }

    /// Passes over frames until this many sequences and maps have ended, or the data has.
    fn skip(&mut self, mut open: usize) -> Result<(), Refusal> {
        while open > 0
            && let Some(tag) = self.peek()?
        {
            if tag <= tag::END {
                self.peeked = None;
                open += usize::from(matches!(tag, tag::SEQUENCE | tag::MAP));
                open -= usize::from(tag == tag::END);
            } else {
                self.value(IgnoredAny, false)?;
            }
        }
        Ok(())
    }

    fn value<V: Visitor<'de>>(&mut self, visitor: V, borrows: bool) -> Result<V::Value, Refusal> {
        match self.tag()? {
            tag::UNIT => visitor.visit_unit(),
            tag::NONE => visitor.visit_none(),
            tag::SOME => self.nested(|reader| visitor.visit_some(reader)),
            tag::FALSE => visitor.visit_bool(false),
            tag::TRUE => visitor.visit_bool(true),
            tag::SEQUENCE => self.compound(|reader| visitor.visit_seq(reader)),
            tag::MAP => self.compound(|reader| visitor.visit_map(reader)),
            tag::END => Err(Refusal::impossible()),
            small @ tag::ZERO.. => visitor.visit_u64((small - tag::ZERO).into()),
            tag => {
                let (mut visitor, mut value) = (Some(visitor), None);
                self.elements.scalar(tag, borrows, &mut |scalar| {
                    value = visitor.take().map(|visitor| scalar.visit(visitor));
                });
                value.unwrap_or_else(|| Err(Refusal::impossible()))
            }
        }
    }
}

impl<'de> SeqAccess<'de> for Reader<'_, 'de> {
    type Error = Refusal;

    fn next_element_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, Refusal>
    where
        S: DeserializeSeed<'de>,
    {
        match self.peek()? {
            None | Some(tag::END) => Ok(None),
            Some(_) => seed.deserialize(self).map(Some),
        }
    }
}

impl<'de> MapAccess<'de> for Reader<'_, 'de> {
    type Error = Refusal;

    fn next_key_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, Refusal>
    where
        S: DeserializeSeed<'de>,
    {
        self.next_element_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Refusal> {
        seed.deserialize(self)
    }
}

impl<'de> Deserializer<'de> for &mut Reader<'_, 'de> {
    type Error = Refusal;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        self.value(visitor, false)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        self.value(visitor, true)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        self.value(visitor, true)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        self.value(visitor, true)
    }

    /// As in JSON, a field may become optional.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        match self.peek()? {
            Some(tag::NONE | tag::SOME) => self.value(visitor, false),
            _ => self.nested(|reader| visitor.visit_some(reader)),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.value(Variant(visitor), true)
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char string byte_buf unit unit_struct
        seq tuple tuple_struct map struct ignored_any
    }
}

struct Variant<V>(V);

impl<'de, V: Visitor<'de>> Visitor<'de> for Variant<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<V::Value, E> {
        self.0.visit_enum(name.into_deserializer())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        self.0.visit_enum(MapAccessDeserializer::new(map))
    }
}
