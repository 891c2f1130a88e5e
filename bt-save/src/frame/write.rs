use core::any::type_name;
use core::fmt::Display;

use serde::ser::{self, Serialize, SerializeSeq, Serializer};

use super::tag;
use crate::refusal::Refusal;

/// A tag or a scalar.
pub enum Element<'a> {
    Tag(u8),
    U64(u64),
    I64(i64),
    Wide(u128),
    F32(f32),
    F64(f64),
    Char(char),
    Text(&'a str),
    Displayed(&'a dyn Display),
    Bytes(&'a [u8]),
}

impl Serialize for Element<'_> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Tag(tag) => serializer.serialize_u8(tag),
            Self::U64(number) => serializer.serialize_u64(number),
            Self::I64(number) => serializer.serialize_i64(number),
            Self::Wide(number) => ((number >> 64) as u64, number as u64).serialize(serializer),
            Self::F32(number) => serializer.serialize_f32(number),
            Self::F64(number) => serializer.serialize_f64(number),
            Self::Char(letter) => serializer.serialize_char(letter),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Displayed(text) => serializer.collect_str(text),
            Self::Bytes(bytes) => serializer.serialize_bytes(bytes),
        }
    }
}

pub trait Sink {
    fn put(&mut self, element: Element<'_>) -> Result<(), Refusal>;

    fn unit_struct(&mut self, _name: &'static str) -> Result<(), Refusal> {
        self.put(Element::Tag(tag::UNIT))
    }
}

/// A compact format wants the length of a sequence first.
struct Count(usize);

impl Sink for Count {
    fn put(&mut self, _: Element<'_>) -> Result<(), Refusal> {
        self.0 += 1;
        Ok(())
    }
}

struct Outer<Q: SerializeSeq> {
    elements: Q,
    error: Option<Q::Error>,
}

impl<Q: SerializeSeq> Sink for Outer<Q> {
    fn put(&mut self, element: Element<'_>) -> Result<(), Refusal> {
        self.elements.serialize_element(&element).map_err(|error| {
            self.error = Some(error);
            Refusal::impossible()
        })
    }
}

/// Writes a sequence: `true`, and then the frames of the values that `write` gives, twice alike.
pub fn write_framed<S: Serializer>(
    serializer: S,
    write: &dyn Fn(&mut Framer<'_>) -> Result<(), Refusal>,
) -> Result<S::Ok, S::Error> {
    let mut count = Count(1);
    write(&mut Framer::new(&mut count)).map_err(ser::Error::custom)?;
    let mut outer = Outer { elements: serializer.serialize_seq(Some(count.0))?, error: None };
    outer.elements.serialize_element(&true)?;
    match write(&mut Framer::new(&mut outer)) {
        Ok(()) => outer.elements.end(),
        Err(refusal) => Err(outer.error.unwrap_or_else(|| ser::Error::custom(refusal))),
    }
}

/// Whether `S` frames already, as it does for a tree that is another's action. Framing that again
/// would double the time with each level.
pub fn is_framer<S>() -> bool {
    type_name::<S>() == type_name::<Framer<'_>>()
}

/// Writes one value, or as a sequence, any number of them.
pub struct Framer<'a> {
    sink: &'a mut dyn Sink,
    /// A variant's contents lie in a map, which ends with them.
    is_variant: bool,
}

impl<'a> Framer<'a> {
    pub fn new(sink: &'a mut dyn Sink) -> Self {
        Self { sink, is_variant: false }
    }

    fn value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Refusal> {
        value.serialize(Framer::new(self.sink))
    }

    fn tag(self, tag: u8) -> Result<(), Refusal> {
        self.sink.put(Element::Tag(tag))
    }

    fn scalar(self, tag: u8, scalar: Element<'_>) -> Result<(), Refusal> {
        self.open(tag)?.sink.put(scalar)
    }

    fn open(self, tag: u8) -> Result<Self, Refusal> {
        self.sink.put(Element::Tag(tag))?;
        Ok(self)
    }

    fn variant(self, name: &str) -> Result<Self, Refusal> {
        let mut map = self.open(tag::MAP)?;
        map.value(name)?;
        Ok(Self { is_variant: true, ..map })
    }

    fn close(self) -> Result<(), Refusal> {
        if self.is_variant {
            self.sink.put(Element::Tag(tag::END))?;
        }
        self.tag(tag::END)
    }
}

macro_rules! methods {
    ($output:ty, $framer:ident: $($method:ident($($name:tt: $ty:ty),*) => $body:expr;)*) => {$(
        #[inline]
        fn $method($framer, $($name: $ty),*) -> Result<$output, Refusal> {
            $body
        }
    )*};
}

type Static = &'static str;

impl Serializer for Framer<'_> {
    type Ok = ();
    type Error = Refusal;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    methods! { (), self:
        serialize_bool(it: bool) => self.tag(if it { tag::TRUE } else { tag::FALSE });
        serialize_u8(it: u8) => self.serialize_u64(it.into());
        serialize_u16(it: u16) => self.serialize_u64(it.into());
        serialize_u32(it: u32) => self.serialize_u64(it.into());
        serialize_u64(it: u64) => match u8::try_from(it.saturating_add(tag::ZERO.into())) {
            Ok(small) => self.tag(small),
            Err(_) => self.scalar(tag::U64, Element::U64(it)),
        };
        serialize_u128(it: u128) => self.scalar(tag::U128, Element::Wide(it));
        serialize_i8(it: i8) => self.serialize_i64(it.into());
        serialize_i16(it: i16) => self.serialize_i64(it.into());
        serialize_i32(it: i32) => self.serialize_i64(it.into());
        serialize_i64(it: i64) => self.scalar(tag::I64, Element::I64(it));
        serialize_i128(it: i128) => self.scalar(tag::I128, Element::Wide(it as u128));
        serialize_f32(it: f32) => self.scalar(tag::F32, Element::F32(it));
        serialize_f64(it: f64) => self.scalar(tag::F64, Element::F64(it));
        serialize_char(it: char) => self.scalar(tag::CHAR, Element::Char(it));
        serialize_str(it: &str) => self.scalar(tag::STRING, Element::Text(it));
        serialize_bytes(it: &[u8]) => self.scalar(tag::BYTES, Element::Bytes(it));
        serialize_none() => self.tag(tag::NONE);
        serialize_unit() => self.tag(tag::UNIT);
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

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Refusal> {
        self.open(tag::SOME)?.value(value)
    }

    fn serialize_newtype_struct<T>(self, _: Static, value: &T) -> Result<(), Refusal>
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
    ) -> Result<(), Refusal> {
        let mut map = self.variant(name)?;
        map.value(value)?;
        map.tag(tag::END)
    }

    fn collect_str<T: Display + ?Sized>(self, text: &T) -> Result<(), Refusal> {
        self.scalar(tag::STRING, Element::Displayed(&text))
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! compounds {
    ($($compound:ident: $($method:ident($($key:ident)?)),+;)*) => {$(
        impl ser::$compound for Framer<'_> {
            type Ok = ();
            type Error = Refusal;

            $(fn $method<T>(&mut self, $($key: Static,)? value: &T) -> Result<(), Refusal>
            where
                T: Serialize + ?Sized,
            {
                $(self.value($key)?;)?
                self.value(value)
            })+

            fn end(self) -> Result<(), Refusal> {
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
