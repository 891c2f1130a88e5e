//! What the code from `xml_tree!` and `#[derive(XmlNode)]` calls. None of this is public API.
//!
//! A macro cannot see the types of ports, so what depends on them is worked out in constants: see
//! `lookup`. A mistake is then one failed constant, whose message names the line of the file.

#![allow(missing_docs)]

mod bound;
mod builtin;
mod check;
mod codec;
mod constant;
mod control;
mod conversion;
mod defaults;
#[cfg(feature = "load")]
mod detached;
mod exchange;
mod family;
pub(super) mod fault;
pub(super) mod holder;
mod keyed;
mod keys;
mod leaf;
mod link;
mod literal;
mod loading;
mod lookup;
pub(super) mod names;
mod numbers;
pub(super) mod port;
mod queue;
mod registration;
mod report;
#[cfg(feature = "serde")]
mod retyped;
#[cfg(feature = "serde")]
mod saved;
mod scalar;
mod value;
pub(super) mod wiring;

pub use alloc::string::String;
pub use alloc::vec::Vec;
pub use core::cmp::Ordering;
pub use core::default::Default;
pub use core::fmt;
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, f64, i32, i64, i128, str, u8, u32, u64, usize};
pub use core::result::Result::{self, Err, Ok};

pub use pleach_runtime::observe::Description;
pub use pleach_runtime::private::New;
#[cfg(feature = "serde")]
pub use pleach_save::private as save;

pub use self::bound::Bound;
pub use self::builtin::{Counts, Quorum, Tally, millis, time_limit};
pub use self::check::*;
pub use self::codec::*;
pub use self::constant::{Constant, Opaque, family_by_tag};
pub use self::control::{ended, has_acted, prepare};
pub use self::conversion::{Conversion, Convert, ConvertedAsIs, EqualsAsIs, Pair};
pub use self::defaults::{
    Abilities, NamedKey, Visitor, is_a_default, key_defaults, own_default, own_default_key,
    wire_default,
};
pub use self::exchange::Exchange;
pub use self::family::{Claim, Either, Family, Flow, PICKED_NAMES, Pick, Picked, ROUNDED, flow_of};
pub use self::fault::Fault;
pub use self::holder::{Holder, Transient};
pub use self::keyed::{CallKeyed, Keyed};
pub use self::keys::*;
pub use self::leaf::{Leaf, Wire};
pub use self::link::Link;
pub use self::literal::{Class, Literal, LiteralRef, Meaning, Parsed, Reader};
pub use self::loading::{At, Traits, count, count_mut};
pub use self::lookup::*;
pub use self::numbers::Numbers;
pub use self::port::{Direction, Entry, HasPort, NO_PORT, Port, category, find_port, joined};
pub use self::registration::*;
pub use self::report::{Wrote, checked, show, show_key};
#[cfg(feature = "serde")]
pub use self::retyped::{Cells, LoadAsIs, SaveAsIs};
pub use self::scalar::{Operand, Scalar, Sort};
pub use self::value::Value;
pub use self::wiring::{Kept, Phase, Wiring};
pub use super::tree::NodesModel;
pub use super::{Key, XmlNode, XmlTree};
pub use crate::{
    __xml_abilities as abilities, __xml_codec as codec, __xml_conversion as conversion,
    __xml_family_of as family_of, __xml_if_load as if_load, __xml_lookup as lookup,
    __xml_name as name, __xml_reader as reader, __xml_shows as shows, __xml_traits as traits,
};
