//! What a program that loads a file needs to know of a node's ports.

use super::codec::Codec;
use super::defaults::Abilities;
use super::literal::Reader;
use super::lookup::{Equals, NextItem};
use crate::key::Key;

/// Stands for the port at `INDEX`. A node's `Indices` are nested pairs of these.
pub struct At<const INDEX: usize>;

/// All that `lookup` can find of one type.
pub struct Traits<T> {
    pub reader: Reader<T>,
    pub abilities: Abilities<T>,
    pub equals: Option<Equals<T, T>>,
    pub loops: Option<NextItem<T>>,
    pub codec: Option<Codec<T>>,
}

/// How often a key has been written, whether or not it is set.
#[inline]
pub fn count<T>(key: &Key<T>) -> u32 {
    key.writes
}

#[inline]
pub fn count_mut<T>(key: &mut Key<T>) -> &mut u32 {
    &mut key.writes
}

#[cfg(feature = "load")]
#[doc(hidden)]
#[macro_export]
macro_rules! __xml_traits {
    ($ty:ty) => {
        $crate::private::Some($crate::private::Traits::<$ty> {
            reader: $crate::__xml_reader!($ty),
            abilities: $crate::__xml_abilities!($ty),
            equals: $crate::__xml_lookup!(EqualsItself: $ty, $ty),
            loops: $crate::__xml_lookup!(Loops: $ty),
            codec: $crate::__xml_codec!($ty),
        })
    };
}

/// A program that loads nothing need not build them.
#[cfg(not(feature = "load"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __xml_traits {
    ($ty:ty) => {
        $crate::private::None
    };
}
