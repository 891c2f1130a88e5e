//! Whether a tree's place is kept, as a type.
//!
//! A tree cannot know if its `use` will stand in a `Resumable`, so its code is generic over [`Keep`].
//! With [`Unkept`], all that serves a place has no size and no code.

use core::fmt::Debug;
use core::hash::Hash;

use crate::End;

pub trait Keep: Copy + Debug + Eq + Hash + 'static {
    const KEEPS: bool;

    /// Room for a `T`, if places are kept.
    type Room<T>: Room<T>;

    fn at(place: Place) -> Option<Self>;
    fn place(self) -> Place;
}

/// Where a lane was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub node: u16,
    /// A holder may finish while it winds down.
    pub how: End,
}

/// The place of a lane whose place is not kept. There is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unkept {}

impl Place {
    /// Of a lane that is yet to be entered.
    pub const PENDING: Self = Self { node: u16::MAX - 1, how: End::Halted };
}

impl Keep for Place {
    const KEEPS: bool = true;

    type Room<T> = Option<T>;

    #[inline]
    fn at(place: Place) -> Option<Self> {
        Some(place)
    }

    #[inline]
    fn place(self) -> Place {
        self
    }
}

impl Keep for Unkept {
    const KEEPS: bool = false;

    type Room<T> = ();

    #[inline]
    fn at(_: Place) -> Option<Self> {
        None
    }

    #[inline]
    fn place(self) -> Place {
        match self {}
    }
}

/// Notes that a lane was stopped at `node`.
#[inline]
pub fn keep<K: Keep>(place: &mut Option<K>, node: u16, how: End) {
    *place = K::at(Place { node, how });
}

/// The result of a parallel that waits for a holder, which takes room only where places are kept.
#[inline]
pub fn kept_verdict<K: Keep>(has_succeeded: bool) -> Option<K> {
    K::at(Place { node: 0, how: if has_succeeded { End::Success } else { End::Failure } })
}

/// A node to which its keeper has come back, and which the tick has yet to reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Suspended<K>(pub K);

impl<K: Keep> Suspended<K> {
    /// A place is known by its state from here on, so equal states compare equal.
    #[inline]
    pub fn at(place: K) -> Self {
        Self(K::at(Place { node: 0, ..place.place() }).unwrap_or(place))
    }

    /// The result that the node came to as it wound down, or `Running` if it is to start again.
    #[inline]
    pub fn status(self) -> crate::Status {
        match self.0.place().how {
            End::Success => crate::Status::Success,
            End::Failure => crate::Status::Failure,
            End::Halted => crate::Status::Running,
        }
    }
}

/// An `Option`, or `()`, which forgets what it is given.
pub trait Room<T>: Sized {
    const EMPTY: Self;

    fn with(value: Option<T>) -> Self;
    fn get(&self) -> Option<&T>;
    fn get_mut(&mut self) -> Option<&mut T>;
    fn take_out(&mut self) -> Option<T>;
}

impl<T> Room<T> for Option<T> {
    const EMPTY: Self = None;

    #[inline]
    fn with(value: Self) -> Self {
        value
    }

    #[inline]
    fn get(&self) -> Option<&T> {
        self.as_ref()
    }

    #[inline]
    fn get_mut(&mut self) -> Option<&mut T> {
        self.as_mut()
    }

    #[inline]
    fn take_out(&mut self) -> Self {
        self.take()
    }
}

impl<T> Room<T> for () {
    const EMPTY: Self = ();

    #[inline]
    fn with(_: Option<T>) {}

    #[inline]
    fn get(&self) -> Option<&T> {
        None
    }

    #[inline]
    fn get_mut(&mut self) -> Option<&mut T> {
        None
    }

    #[inline]
    fn take_out(&mut self) -> Option<T> {
        None
    }
}
