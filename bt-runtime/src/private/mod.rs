//! What generated code calls. None of this is public API, and any of it may change in any release.

#![allow(missing_docs)]

mod children;
mod custom;
mod deadline;
mod decision;
mod derives;
mod expression;
mod machine;
mod port;
mod probe;
mod registers;
#[cfg(feature = "serde")]
pub mod save;
mod slots;
mod stop;

pub use core::convert::Infallible;
pub use core::marker::PhantomData;
pub use core::mem::replace;
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, u8, u16, u32, usize};
pub use core::result::Result::{self, Err, Ok};
pub use core::time::Duration;

pub use self::custom::{Host, Lane, Order, Progress};
pub use self::deadline::Deadline;
pub use self::decision::Decision;
pub use self::derives::*;
pub use self::expression::{Parameter, Truth, discard, evaluate, unknown};
pub use self::machine::{
    Call, Machine, Subtree, active_nodes, interrupt, observed_interrupt, observed_step, step,
};
pub use self::port::{Port, Request, request};
pub use self::probe::Probe;
pub use self::registers::{Registers, Slots, counts_fit};
pub use self::slots::{Watch, jitter, pick};
pub use self::stop::{Interruption, Mark, Stop};
pub use crate::__unchecked as unchecked;
pub use crate::observe::{Observer, Step};
pub use crate::shape::table::{Row, link, links, offset, shape};
pub use crate::shape::{Kind, Node, Shape};
pub use crate::{Action, Clock, End, IntoStatus, Pass, Produces, Rng, Status, Tree, Wake};

pub trait Sealed {}
