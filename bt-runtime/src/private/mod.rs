//! What generated code calls. None of this is public API, and any of it may change in any release.

#![allow(missing_docs)]

mod children;
mod choose;
mod custom;
mod deadline;
mod derives;
mod expression;
mod fields;
mod handed;
mod lane;
mod machine;
mod outcome;
mod place;
mod port;
mod printing;
mod probe;
mod progress;
mod rule;
pub mod shadows;
mod stop;
mod subtree;
mod watch;

pub use core::cmp::PartialEq;
pub use core::convert::Infallible;
pub use core::iter::Iterator;
pub use core::marker::{PhantomData, Sized};
pub use core::mem::{replace, swap};
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, f32, u8, u16, u32, usize};
pub use core::result::Result::{self, Err, Ok};
pub use core::time::Duration;

pub use self::choose::{has_weight, jitter, pick, pick_best, pick_weighted};
pub use self::custom::{ControlNode, is_a_tick};
pub use self::deadline::Deadline;
pub use self::derives::*;
pub use self::expression::{
    Items, Parameter, PlainBinding, Truth, UntypedBinding, Work, discard, evaluate, inspect,
    unknown,
};
pub use self::fields::{Context, SplitBorrow};
pub use self::handed::{Handed, Order, Standing, handed};
pub use self::lane::{Lane, Lost, NO_NODE};
pub use self::machine::Machine;
pub use self::outcome::{Outcome, outcome};
pub use self::place::Place;
pub use self::port::{Port, Request, compare_clocks, on_clock, request};
pub use self::printing::{Printed, Reason, Time};
pub use self::probe::{Probe, SKIPPED, watching};
pub use self::progress::Progress;
pub use self::rule::{Ruling, widened};
pub use self::stop::{Interruption, Mark, Stop, ended_if, halted_if};
pub use self::subtree::{Call, Subtree, SubtreeFor, TakesChildren, Used};
pub use self::watch::Watch;
pub use crate::Status::{Failure, Running, Success};
pub use crate::observe::{Observer, Step};
pub use crate::shape::table::{link, links, nest, offset, shape};
pub use crate::shape::{Kind, Node, Shape};
pub use crate::{__shared as shared, __unchecked as unchecked};
pub use crate::{Action, Clock, End, IntoStatus, Pass, Produces, Rng, Status, Tree, Wake};
