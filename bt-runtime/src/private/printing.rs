//! Asking a value for what its type can give, with no bound on the type.
//!
//! Each wrapper has a method for the types with some trait, and derefs to a wrapper that asks for
//! less. Generated code knows the concrete type, so rustc picks the first method that applies.

use core::fmt::{self, Debug, Display};
use core::marker::PhantomData;
use core::ops::Deref;
use core::time::Duration;

use super::expression::Returns;
use super::probe::Probe;
use crate::{Clock, IntoStatus};

macro_rules! ladder {
    ($first:ident => $($later:ident)=>+) => {
        ladder!(@rung $first $($later)+);

        impl<'a, T: ?Sized> $first<'a, T> {
            #[inline(always)]
            pub fn new(value: &'a T) -> Self {
                ladder!(@wrap value, $first $($later)+)
            }
        }
    };
    (@rung $last:ident) => {
        pub struct $last<'a, T: ?Sized>(PhantomData<&'a T>);
    };
    (@rung $name:ident $next:ident $($later:ident)*) => {
        pub struct $name<'a, T: ?Sized> {
            value: &'a T,
            next: $next<'a, T>,
        }

        impl<'a, T: ?Sized> Deref for $name<'a, T> {
            type Target = $next<'a, T>;

            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                &self.next
            }
        }

        ladder!(@rung $next $($later)*);
    };
    (@wrap $value:expr, $last:ident) => { $last(PhantomData) };
    (@wrap $value:expr, $name:ident $($later:ident)+) => {
        $name { value: $value, next: ladder!(@wrap $value, $($later)+) }
    };
}

ladder!(Time => Timeless);

impl<T: Clock + ?Sized> Time<'_, T> {
    #[inline(always)]
    pub fn read(&self) -> Option<Duration> {
        Some(self.value.now())
    }
}

impl<T: ?Sized> Timeless<'_, T> {
    #[inline(always)]
    pub fn read(&self) -> Option<Duration> {
        None
    }
}

ladder!(Printed => DebugPrinted => Unprinted);

impl<T: Display + ?Sized> Printed<'_, T> {
    #[inline(always)]
    pub fn tell(&self, probe: impl Probe, row: u16, name: &str) {
        probe.describe(row, |description| description.value(name, self.value));
    }
}

impl<T: Debug + ?Sized> DebugPrinted<'_, T> {
    #[inline(always)]
    pub fn tell(&self, probe: impl Probe, row: u16, name: &str) {
        probe.describe(row, |description| description.value(name, Debugged(self.value)));
    }
}

impl<T: ?Sized> Unprinted<'_, T> {
    #[inline(always)]
    pub fn tell(&self, _: impl Probe, _: u16, _: &str) {}
}

ladder!(Reason => DebugReason => TypeReason => NoReason);

impl<T: Fallible<Error: Display>> Reason<'_, T> {
    #[inline(always)]
    pub fn tell(&self, probe: impl Probe, row: u16) {
        explain(self.value.error(), probe, row);
    }
}

impl<T: Fallible<Error: Debug>> DebugReason<'_, T> {
    #[inline(always)]
    pub fn tell(&self, probe: impl Probe, row: u16) {
        explain(self.value.error().map(Debugged), probe, row);
    }
}

impl<T: IntoStatus> TypeReason<'_, T> {
    #[inline(always)]
    pub fn tell(&self, probe: impl Probe, row: u16) {
        if probe.is_observed() {
            explain(self.value.__error_type(), probe, row);
        }
    }
}

impl<T> NoReason<'_, T> {
    #[inline(always)]
    pub fn tell(&self, _: impl Probe, _: u16) {}
}

#[inline(always)]
fn explain(reason: Option<impl Display>, probe: impl Probe, row: u16) {
    if let Some(reason) = reason {
        probe.describe(row, |description| description.reason(reason));
    }
}

struct Debugged<'a, T: ?Sized>(&'a T);

impl<T: Debug + ?Sized> Display for Debugged<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A value that may have an `Err` in it.
pub trait Fallible {
    type Error;

    fn error(&self) -> Option<&Self::Error>;
}

impl<T, E> Fallible for Result<T, E> {
    type Error = E;

    #[inline(always)]
    fn error(&self) -> Option<&E> {
        self.as_ref().err()
    }
}

impl<T: Fallible> Fallible for Option<T> {
    type Error = T::Error;

    #[inline(always)]
    fn error(&self) -> Option<&T::Error> {
        self.as_ref()?.error()
    }
}

/// The type of `do todo!()` is not known when the method is picked, and turns out to be one of these.
macro_rules! infallible {
    ($($ty:ty),*) => {$(
        impl Fallible for $ty {
            type Error = core::convert::Infallible;

            #[inline(always)]
            fn error(&self) -> Option<&Self::Error> {
                None
            }
        }
    )*};
}

infallible!((), <fn() -> ! as Returns>::Output);
