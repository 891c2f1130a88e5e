use core::fmt::Display;

use serde::ser::{self, Serialize, SerializeSeq, Serializer};

use super::tag;
use crate::save::refusal::Refusal;

/// Takes the tags and scalars.
pub trait Sink {
    type Error: ser::Error;

    fn put<T: Serialize + ?Sized>(&mut self, element: &T) -> Result<(), Self::Error>;

    fn unit_struct(&mut self, _name: &'static str) -> Result<(), Self::Error> {
        self.put(&tag::UNIT)
    }
}

/// A compact format wants the length of a sequence first.
pub struct Count(pub usize);

impl Sink for Count {
    type Error = Refusal;

    #[inline]
    fn put<T: Serialize + ?Sized>(&mut self, _: &T) -> Result<(), Refusal> {
        self.0 += 1;
        Ok(())
    }
}

pub struct Elements<Q>(pub Q);

impl<Q: SerializeSeq> Sink for Elements<Q> {
    type Error = Q::Error;

    #[inline]
    fn put<T: Serialize + ?Sized>(&mut self, element: &T) -> Result<(), Q::Error> {
        self.0.serialize_element(element)
    }
}

/// Writes one value, or as a sequence, any number of them.
pub struct Framer<'a, K> {
    sink: &'a mut K,
    /// A variant's contents lie in a map, which ends with them.
    is_variant: bool,
}

impl<'a, K: Sink> Framer<'a, K> {
    pub fn new(sink: &'a mut K) -> Self {
        Self { sink, is_variant: false }
    }

    fn value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), K::Error> {
        value.serialize(Framer::new(self.sink))
    }

    fn scalar<T: Serialize + ?Sized>(self, tag: u8, scalar: &T) -> Result<(), K::Error> {
        self.sink.put(&tag)?;
        self.sink.put(scalar)
    }

    fn open(self, tag: u8) -> Result<Self, K::Error> {
        self.sink.put(&tag)?;
        Ok(self)
    }

    fn variant(self, name: &str) -> Result<Self, K::Error> {
        let mut map = self.open(tag::MAP)?;
        map.value(name)?;
        Ok(Self { is_variant: true, ..map })
    }

    fn close(self) -> Result<(), K::Error> {
        if self.is_variant {
            self.sink.put(&tag::END)?;
        }
        self.sink.put(&tag::END)
    }
}

struct Bytes<'a>(&'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

struct Displayed<'a, T: ?Sized>(&'a T);

impl<T: Display + ?Sized> Serialize for Displayed<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self.0)
    }
}

fn halves(number: u128) -> (u64, u64) {
    ((number >> 64) as u64, number as u64)
}

macro_rules! methods {
    ($output:ty, $framer:ident: $($method:ident($($name:tt: $ty:ty),*) => $body:expr;)*) => {$(
        #[inline]
        fn $method($framer, $($name: $ty),*) -> Result<$output, K::Error> {
            $body
        }
    )*};
}

type Static = &'static str;

impl<K: Sink> Serializer for Framer<'_, K> {
    type Ok = ();
    type Error = K::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    methods! { (), self:
        serialize_bool(it: bool) => self.sink.put(if it { &tag::TRUE } else { &tag::FALSE });
        serialize_u8(it: u8) => self.serialize_u64(it.into());
        serialize_u16(it: u16) => self.serialize_u64(it.into());
        serialize_u32(it: u32) => self.serialize_u64(it.into());
        serialize_u64(it: u64) => match u8::try_from(it.saturating_add(tag::ZERO.into())) {
            Ok(small) => self.sink.put(&small),
            Err(_) => self.scalar(tag::U64, &it),
        };
        serialize_u128(it: u128) => self.scalar(tag::U128, &halves(it));
        serialize_i8(it: i8) => self.serialize_i64(it.into());
        serialize_i16(it: i16) => self.serialize_i64(it.into());
        serialize_i32(it: i32) => self.serialize_i64(it.into());
        serialize_i64(it: i64) => self.scalar(tag::I64, &it);
        serialize_i128(it: i128) => self.scalar(tag::I128, &halves(it as u128));
        serialize_f32(it: f32) => self.scalar(tag::F32, &it);
        serialize_f64(it: f64) => self.scalar(tag::F64, &it);
        serialize_char(it: char) => self.scalar(tag::CHAR, &it);
        serialize_str(it: &str) => self.scalar(tag::STRING, it);
        serialize_bytes(it: &[u8]) => self.scalar(tag::BYTES, &Bytes(it));
        serialize_none() => self.sink.put(&tag::NONE);
        serialize_unit() => self.sink.put(&tag::UNIT);
        serialize_unit_struct(name: Static) => self.sink.unit_struct(name);
        serialize_unit_variant(_: Static, _: u32, name: Static) => self.serialize_str(name);
    }

    methods! { Self, self:
        serialize_seq(_: Option<usize>) => self.open(tag::SEQUENCE);
        serialize_tuple(_: usize) => self.open(tag::SEQUENCE);
        serialize_tuple_struct(_: Static, _: usize) => self.open(tag::SEQUENCE);
        serialize_map(_: Option<usize>) => self.open(tag::MAP);
        serialize_struct(_: Static, _: usize) => self.open(tag::MAP);
        serialize_tuple_variant(_: Static, _: u32, name: Static, _: usize) =>
            self.variant(name)?.open(tag::SEQUENCE);
        serialize_struct_variant(_: Static, _: u32, name: Static, _: usize) =>
            self.variant(name)?.open(tag::MAP);
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), K::Error> {
        self.open(tag::SOME)?.value(value)
    }

    fn serialize_newtype_struct<T>(self, _: Static, value: &T) -> Result<(), K::Error>
    where
        T: Serialize + ?Sized,
    {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Static,
        _: u32,
        name: Static,
        value: &T,
    ) -> Result<(), K::Error> {
        let mut map = self.variant(name)?;
        map.value(value)?;
        map.sink.put(&tag::END)
    }

    fn collect_str<T: Display + ?Sized>(self, text: &T) -> Result<(), K::Error> {
        self.scalar(tag::STRING, &Displayed(text))
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! compounds {
    ($($compound:ident: $($method:ident($($key:ident)?)),+;)*) => {$(
        impl<K: Sink> ser::$compound for Framer<'_, K> {
            type Ok = ();
            type Error = K::Error;

            $(fn $method<T>(&mut self, $($key: Static,)? value: &T) -> Result<(), K::Error>
            where
                T: Serialize + ?Sized,
            {
                $(self.value($key)?;)?
                self.value(value)
            })+

            fn end(self) -> Result<(), K::Error> {
                self.close()
            }
        }
    )*};
}

compounds! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeMap: serialize_key(), serialize_value();
    SerializeStruct: serialize_field(key);
    SerializeStructVariant: serialize_field(key);
}
