//! Values as a flat sequence of tags and scalars, which describes itself in a format that does not.
//!
//! That lets a reader skip the value of a node that is gone, or the whole of a tree that is refused.
//! The model is JSON's: a struct is a map, and a variant is its name, or a map from its name to its
//! contents. Scalars go through the outer format, so strings can still be borrowed from it.
//!
//! The outer format is behind a `dyn`. A tree may hold itself in a `Box`, and types that wrapped the
//! format's would then nest without end.

mod elements;
mod read;
mod write;

pub(super) use self::read::{is_frame_reader, read_framed};
pub(super) use self::write::{Element, Framer, Sink, is_framer, write_framed};

/// The numbers are part of the format.
mod tag {
    pub const UNIT: u8 = 0;
    pub const NONE: u8 = 1;
    /// A value follows.
    pub const SOME: u8 = 2;
    pub const FALSE: u8 = 3;
    pub const TRUE: u8 = 4;
    /// Values follow, up to an `END`.
    pub const SEQUENCE: u8 = 5;
    /// Keys and values follow in turn, up to an `END`.
    pub const MAP: u8 = 6;
    pub const END: u8 = 7;

    // One element of the outer sequence follows each of these.
    pub const U64: u8 = 8;
    pub const I64: u8 = 9;
    /// As a pair of `u64`, the high one first.
    pub const U128: u8 = 10;
    pub const I128: u8 = 11;
    pub const F32: u8 = 12;
    pub const F64: u8 = 13;
    pub const CHAR: u8 = 14;
    pub const STRING: u8 = 15;
    pub const BYTES: u8 = 16;

    /// This and each higher tag is a small number.
    pub const ZERO: u8 = 17;
}
