//! What generated code calls. None of this is public API, and any of it may change in any release.

#![allow(missing_docs)]

mod api;
mod children;
mod choose;
mod count;
mod custom;
mod deadline;
mod derives;
mod expression;
mod fields;
mod full_status;
mod keep;
mod lane;
mod lanes;
mod leaf;
mod machine;
mod mark;
mod on_panic;
mod outlook;
mod port;
mod printing;
mod probe;
mod progress;
mod rule;
pub mod shadows;
mod stamp;
mod stop;
mod subtree;
mod tick;
mod watch;
mod watching;

pub use core::cell::Cell;
pub use core::cmp::PartialEq;
pub use core::convert::Infallible;
pub use core::marker::{PhantomData, Sized};
pub use core::mem::{replace, swap};
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, f32, u8, u16, u32, usize};
pub use core::result::Result::{self, Err, Ok};
pub use core::time::Duration;

pub use self::choose::{jitter, pick, pick_best, pick_weighted, rule_out};
pub use self::count::{Count, has_round};
pub use self::custom::{ControlNode, control_wake, is_a_tick, status_of, step_control};
pub use self::deadline::Deadline;
pub use self::derives::*;
pub use self::expression::{
    Items, Parameter, PlainBinding, Truth, UntypedBinding, Work, Yields, discard, evaluate,
    inspect, unknown,
};
pub use self::fields::{Context, SplitBorrow};
pub use self::full_status::FullStatus;
pub use self::keep::{Keep, Place, Room, Suspended, Unkept, keep, kept_verdict};
pub use self::lane::{Lane, Lost, NO_NODE};
pub use self::lanes::{Activity, Command, Lanes, Taking, lend};
pub use self::leaf::{Leaf, Run, pass_action, tick_action};
pub use self::machine::Machine;
pub use self::mark::{Mark, StoredMark};
pub use self::on_panic::{OnPanic, halt_despite_panics};
pub use self::outlook::Outlook;
pub use self::port::{Port, Request, compare_clocks, on_clock, request};
pub use self::printing::{Printed, Reason, Time};
pub use self::probe::{Blind, Probe, SKIPPED};
pub use self::progress::{ChildSet, Progress};
pub use self::rule::{Ruling, widened};
pub use self::stamp::{Stamp, StampRoom, Stamped};
pub use self::stop::{Ending, Stop, halted_if};
pub use self::subtree::{
    Call, Hands, LocalsOf, MemoryOf, New, Parked, StateOf, Subtree, SubtreeFor, TakesChildren,
    Used, renew,
};
pub use self::tick::{Perhaps, Tick};
pub use self::watch::Watch;
pub use self::watching::{Rows, Watching};
pub use crate::Status::{Failure, Running, Success};
pub use crate::control::Sealed;
pub use crate::observe::{Observer, Step};
pub use crate::shape::table::{Flow, link, links, nest, offset, shape};
pub use crate::shape::{Kind, Node, Shape};
pub use crate::{__api as api, __here as here, __shared as shared, __unchecked as unchecked};
pub use crate::{
    Action, Clock, End, EventQueue, IntoStatus, Pass, Produces, Rng, Status, Tree, Wake,
};
