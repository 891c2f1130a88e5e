//! Finds out in a constant what a type can do.
//!
//! Each question is a struct with an inherent `FOUND` for the types that can. For any other, the
//! same path leads to the `None` of [`Absent`], and so to no error.

use alloc::vec::Vec;
use core::fmt::{self, Debug, Display, Formatter};
use core::marker::PhantomData;
use core::ops::RangeInclusive;
use core::str::FromStr;
use core::time::Duration;

use super::conversion::Conversion;
use super::fault::Fault;
use super::literal::{Literal, Reader};
use super::port::HasPort;
use super::queue::Queue;
use super::scalar::{Operand, Scalar};
use super::value::Value;
use crate::XmlNode;
use pleach_runtime::Control;

pub trait Absent {
    type Answer;

    const FOUND: Option<Self::Answer> = None;
}

pub type ToValue<T> = fn(&T) -> Value<'_>;
pub type FromValue<T> = fn(Value<'_>) -> Option<T>;
/// With the names that each side is to be [numbered](Literal::numbered) by.
pub type Equals<A, B> = fn(&A, &B, [&[Literal]; 2]) -> Result<bool, Fault>;
pub type NextItem<T> = fn(&mut T, u32) -> Option<Value<'_>>;
pub type Format<T> = fn(&T, &mut Formatter<'_>) -> fmt::Result;

macro_rules! questions {
    ($($name:ident<$($any:ident),+>: $answer:ty, for[$($bounds:tt)*] <$($able:ty),+>: $typed:ty = $found:expr;)*) => {$(
        pub struct $name<$($any),+>(PhantomData<($($any,)+)>);

        impl<$($any),+> Absent for $name<$($any),+> {
            type Answer = $answer;
        }

        impl<$($bounds)*> $name<$($able),+> {
            pub const FOUND: Option<$typed> = Some($found);
        }
    )*};
}

questions! {
    ReadsScalar<T>: Reader<T>, for[T: Scalar] <T>: Reader<T> = Reader::SCALAR;
    ReadsScalars<T>: Reader<T>, for[T: Scalar] <Vec<T>>: Reader<Vec<T>> = Reader::<T>::SCALARS;
    ReadsDuration<T>: Reader<T>, for[] <Duration>: Reader<Duration> = Reader::DURATION;
    Parses<T>: Reader<T>, for[T: FromStr] <T>: Reader<T> = Reader::PARSED;
    ParsesItems<T>: Reader<T>, for[T: FromStr] <Vec<T>>: Reader<Vec<T>> = Reader::<T>::PARSED_ITEMS;

    Clones<A, B>: Conversion<A, B>, for[T: Clone] <T, T>: Conversion<T, T> = Conversion::CLONED;
    Moves<A, B>: Conversion<A, B>, for[T] <T, T>: Conversion<T, T> = Conversion::MOVED;
    Converts<A, B>: Conversion<A, B>, for[A: Scalar, B: Scalar] <A, B>: Conversion<A, B> = Conversion::SCALARS;

    EqualsScalar<A, B>: Equals<A, B>, for[A: Operand, B: Operand] <A, B>: Equals<A, B> = |a, b, [left, right]| {
        Literal::numbered(left, a.value()).equals(&Literal::numbered(right, b.value()))
    };
    EqualsItself<A, B>: Equals<A, B>, for[T: PartialEq] <T, T>: Equals<T, T> = |a, b, _| Ok(a == b);

    Derives<T>: (), for[T: XmlNode] <T>: () = ();

    Reads<T>: ToValue<T>, for[T: Operand] <T>: ToValue<T> = T::value;
    Writes<T>: FromValue<T>, for[T: Scalar] <T>: FromValue<T> = T::from_value;
    Loops<T>: NextItem<T>, for[T: Queue] <T>: NextItem<T> = T::next;
    Formats<T>: Format<T>, for[T: Debug] <T>: Format<T> = T::fmt;
    Displays<T>: Format<T>, for[T: Display] <T>: Format<T> = T::fmt;
}

pub struct Controls<N, C: ?Sized>(PhantomData<N>, PhantomData<C>);

impl<N, C: ?Sized> Absent for Controls<N, C> {
    type Answer = RangeInclusive<usize>;
}

impl<N: Control<C>, C: ?Sized> Controls<N, C> {
    pub const FOUND: Option<RangeInclusive<usize>> = Some(N::CHILDREN);
}

/// The function that parses the port at `INDEX` of `N`, if it has one and its type is `T`.
pub struct ParsesAs<T, N, const INDEX: usize>(PhantomData<(T, N)>);

impl<T, N, const INDEX: usize> Absent for ParsesAs<T, N, INDEX> {
    type Answer = Reader<T>;
}

impl<T, N: HasPort<INDEX, Value = T>, const INDEX: usize> ParsesAs<T, N, INDEX> {
    pub const FOUND: Option<Reader<T>> = N::PARSER;
}

pub const fn either<T: Copy>(first: Option<T>, second: Option<T>) -> Option<T> {
    if first.is_some() { first } else { second }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __xml_lookup {
    ($question:ident: $($ty:ty),+) => {{
        #[allow(unused_imports)]
        use $crate::private::Absent as _;
        $crate::private::$question::<$($ty),+>::FOUND
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __xml_reader {
    ($ty:ty) => {
        $crate::private::Reader::<$ty>::among(&[
            $crate::__xml_lookup!(ReadsScalar: $ty),
            $crate::__xml_lookup!(ReadsScalars: $ty),
            $crate::__xml_lookup!(ReadsDuration: $ty),
            $crate::__xml_lookup!(Parses: $ty),
            $crate::__xml_lookup!(ParsesItems: $ty),
        ])
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __xml_conversion {
    ($from:ty, $to:ty) => {
        $crate::private::Conversion::<$from, $to>::among([
            $crate::__xml_lookup!(Clones: $from, $to),
            $crate::__xml_lookup!(Moves: $from, $to),
            $crate::__xml_lookup!(Converts: $from, $to),
        ])
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __xml_shows {
    ($ty:ty) => {
        $crate::private::either($crate::__xml_lookup!(Displays: $ty), $crate::__xml_lookup!(Formats: $ty))
    };
}
