//! Taking tags and scalars from the outer format.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::tag;
use crate::refusal::Refusal;

/// A string or bytes may be there for no longer than a visit.
pub enum Scalar<'a, 'de> {
    U64(u64),
    I64(i64),
    U128(u128),
    I128(i128),
    F32(f32),
    F64(f64),
    Char(char),
    Text(&'a str),
    BorrowedText(&'de str),
    Bytes(&'a [u8]),
    BorrowedBytes(&'de [u8]),
}

impl<'de> Scalar<'_, 'de> {
    pub fn visit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        match self {
            Self::U64(number) => visitor.visit_u64(number),
            Self::I64(number) => visitor.visit_i64(number),
            Self::U128(number) => visitor.visit_u128(number),
            Self::I128(number) => visitor.visit_i128(number),
            Self::F32(number) => visitor.visit_f32(number),
            Self::F64(number) => visitor.visit_f64(number),
            Self::Char(letter) => visitor.visit_char(letter),
            Self::Text(text) => visitor.visit_str(text),
            Self::BorrowedText(text) => visitor.visit_borrowed_str(text),
            Self::Bytes(bytes) => visitor.visit_bytes(bytes),
            Self::BorrowedBytes(bytes) => visitor.visit_borrowed_bytes(bytes),
        }
    }
}

type Take<'a, 'de> = &'a mut dyn FnMut(Scalar<'_, 'de>);

pub trait Elements<'de> {
    /// Gives `None` at the end.
    fn tag(&mut self) -> Result<Option<u8>, Refusal>;

    /// Calls `take` with the scalar that follows `tag`, if there is one. Unless the caller `borrows`,
    /// the format is asked for an owned string, since some lend only short ones.
    fn scalar(&mut self, tag: u8, borrows: bool, take: Take<'_, 'de>);
}

pub struct Outer<'de, A: SeqAccess<'de>> {
    pub elements: A,
    /// After its end or an error, the format is asked for nothing.
    pub is_over: bool,
    pub error: Option<A::Error>,
}

impl<'de, A: SeqAccess<'de>> Outer<'de, A> {
    fn next_with<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Option<S::Value> {
        if self.is_over {
            return None;
        }
        let next = self.elements.next_element_seed(seed);
        self.is_over = !matches!(next, Ok(Some(_)));
        next.map_err(|error| self.error = Some(error)).ok()?
    }

    fn next<T: Deserialize<'de>>(&mut self) -> Option<T> {
        self.next_with(PhantomData)
    }

    fn wide(&mut self) -> Option<u128> {
        self.next().map(|(high, low): (u64, u64)| u128::from(high) << 64 | u128::from(low))
    }
}

impl<'de, A: SeqAccess<'de>> Elements<'de> for Outer<'de, A> {
    fn tag(&mut self) -> Result<Option<u8>, Refusal> {
        let tag = self.next();
        Refusal::unless(self.error.is_none()).map(|()| tag)
    }

    fn scalar(&mut self, tag: u8, borrows: bool, take: Take<'_, 'de>) {
        let scalar = match tag {
            tag::U64 => self.next().map(Scalar::U64),
            tag::I64 => self.next().map(Scalar::I64),
            tag::U128 => self.wide().map(Scalar::U128),
            tag::I128 => self.wide().map(|number| Scalar::I128(number as i128)),
            tag::F32 => self.next().map(Scalar::F32),
            tag::F64 => self.next().map(Scalar::F64),
            tag::CHAR => self.next().map(Scalar::Char),
            _ => {
                self.next_with(Slice { take, is_text: tag == tag::STRING, borrows });
                return;
            }
        };
        scalar.into_iter().for_each(take);
    }
}

struct Slice<'a, 'de> {
    take: Take<'a, 'de>,
    is_text: bool,
    borrows: bool,
}

impl<'de> DeserializeSeed<'de> for Slice<'_, 'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, outer: D) -> Result<(), D::Error> {
        match (self.is_text, self.borrows) {
            (true, true) => outer.deserialize_str(self),
            (true, false) => outer.deserialize_string(self),
            (false, true) => outer.deserialize_bytes(self),
            (false, false) => outer.deserialize_byte_buf(self),
        }
    }
}

macro_rules! visits {
    ($($visit:ident($ty:ty) => $scalar:ident,)*) => {$(
        fn $visit<E: Error>(self, slice: $ty) -> Result<(), E> {
            (self.take)(Scalar::$scalar(slice));
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for Slice<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string or bytes")
    }

    visits! {
        visit_str(&str) => Text,
        visit_borrowed_str(&'de str) => BorrowedText,
        visit_bytes(&[u8]) => Bytes,
        visit_borrowed_bytes(&'de [u8]) => BorrowedBytes,
    }
}
