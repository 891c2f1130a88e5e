use std::panic::Location;

use serde::de::value::Error;
use serde::{Serialize, Serializer, ser};

use super::Value;

type Name = &'static str;
type Result<T = Value> = std::result::Result<T, Error>;

pub(super) struct Writer;

/// A sequence or a map that is being written.
pub(super) struct Compound {
    finish: fn(Vec<Value>) -> Value,
    variant: Option<Name>,
    values: Vec<Value>,
}

fn begin(finish: fn(Vec<Value>) -> Value, variant: Option<Name>) -> Result<Compound> {
    Ok(Compound { finish, variant, values: Vec::new() })
}

fn in_variant(variant: Name, contents: Value) -> Value {
    Value::Map(vec![Value::String(variant.into()), contents])
}

macro_rules! scalars {
    ($($method:ident($type:ty) as $variant:ident,)*) => {$(
        fn $method(self, value: $type) -> Result {
            Ok(Value::$variant(value.into()))
        }
    )*};
}

impl Serializer for Writer {
    type Ok = Value;
    type Error = Error;
    type SerializeSeq = Compound;
    type SerializeTuple = Compound;
    type SerializeTupleStruct = Compound;
    type SerializeTupleVariant = Compound;
    type SerializeMap = Compound;
    type SerializeStruct = Compound;
    type SerializeStructVariant = Compound;

    #[track_caller]
    fn serialize_u64(self, value: u64) -> Result {
        Ok(Value::U64(value, Location::caller()))
    }

    scalars! {
        serialize_bool(bool) as Bool,
        serialize_u8(u8) as Unsigned,
        serialize_u16(u16) as Unsigned,
        serialize_u32(u32) as Unsigned,
        serialize_i8(i8) as I64,
        serialize_i16(i16) as I64,
        serialize_i32(i32) as I64,
        serialize_i64(i64) as I64,
        serialize_u128(u128) as U128,
        serialize_i128(i128) as I128,
        serialize_f32(f32) as F32,
        serialize_f64(f64) as F64,
        serialize_char(char) as Char,
        serialize_str(&str) as String,
        serialize_bytes(&[u8]) as Bytes,
    }

    fn serialize_none(self) -> Result {
        Ok(Value::Option(None))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        Ok(Value::Option(Some(Box::new(value.serialize(self)?))))
    }

    fn serialize_unit(self) -> Result {
        Ok(Value::Unit)
    }

    fn serialize_unit_struct(self, _: Name) -> Result {
        Ok(Value::Unit)
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Result {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T>(self, _: Name, _: u32, variant: Name, value: &T) -> Result
    where
        T: Serialize + ?Sized,
    {
        Ok(in_variant(variant, value.serialize(self)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound> {
        begin(Value::Sequence, None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Compound> {
        begin(Value::Sequence, None)
    }

    fn serialize_tuple_struct(self, _: Name, _: usize) -> Result<Compound> {
        begin(Value::Sequence, None)
    }

    fn serialize_tuple_variant(self, _: Name, _: u32, variant: Name, _: usize) -> Result<Compound> {
        begin(Value::Sequence, Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Compound> {
        begin(Value::Map, None)
    }

    fn serialize_struct(self, _: Name, _: usize) -> Result<Compound> {
        begin(Value::Map, None)
    }

    fn serialize_struct_variant(self, _: Name, _: u32, name: Name, _: usize) -> Result<Compound> {
        begin(Value::Map, Some(name))
    }
}

macro_rules! compounds {
    ($($trait:ident { $($method:ident($($field:ident)?)),+ })*) => {$(
        impl ser::$trait for Compound {
            type Ok = Value;
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($field: Name,)? value: &T) -> Result<()> {
                $(self.values.push(Value::String($field.into()));)?
                self.values.push(value.serialize(Writer)?);
                Ok(())
            })+

            fn end(self) -> Result {
                let contents = (self.finish)(self.values);
                Ok(match self.variant {
                    Some(variant) => in_variant(variant, contents),
                    None => contents,
                })
            }
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key(), serialize_value() }
    SerializeStruct { serialize_field(field) }
    SerializeStructVariant { serialize_field(field) }
}
