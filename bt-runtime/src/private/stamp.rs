//! What a tree carries for a context that is not saved with it.
//!
//! A context that borrows is made anew for each tick by a host, such as Bevy. The host stamps the tree
//! in each round, and goes on from the stamp of a tree that is handed to it.

use core::time::Duration;

use super::subtree::New;

/// Where the context's clock and generator stood.
#[derive(Clone, Copy)]
pub struct Stamp {
    pub now: Duration,
    pub generator: u64,
}

/// What a tree that can be saved has, if its context borrows. It is empty in a program without a host.
#[cfg(feature = "stamps")]
pub type Stamped = Option<Stamp>;
#[cfg(not(feature = "stamps"))]
pub type Stamped = ();

/// Room for a stamp, or `()`.
pub trait StampRoom: New {
    #[inline]
    fn get(&self) -> Option<Stamp> {
        None
    }

    #[inline]
    fn room(&mut self) -> Option<&mut Option<Stamp>> {
        None
    }
}

impl StampRoom for () {}

impl StampRoom for Option<Stamp> {
    #[inline]
    fn get(&self) -> Option<Stamp> {
        *self
    }

    #[inline]
    fn room(&mut self) -> Option<&mut Self> {
        Some(self)
    }
}
