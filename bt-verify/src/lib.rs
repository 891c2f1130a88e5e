//! Testing a tree without its robot, and proving what it never does.
//!
//! `#[derive(Model)]` on a tree, and on its subtrees, gives it a [`Model`]: the same logic, in
//! which each of your expressions is a question. A [`Rehearsal`] answers from a script, and
//! [`Model::check`] tries every answer.
//!
//! ```
//! use pleach::verify::Rule;
//! use pleach::{Status, tree};
//! # struct Hand;
//! # impl Hand { fn close(&mut self) {} fn open(&mut self) {} fn is_full(&self) -> bool { true } }
//!
//! tree! {
//!     #[derive(Model)]
//!     tree Fetch(hand: &mut Hand) {
//!         Sequence {
//!             Retry(3) { Sequence { "grasp": do hand.close(), "holding?": if hand.is_full() } },
//!             "release": do hand.open(),
//!         }
//!     }
//! }
//!
//! let mut run = Fetch::model().rehearse();
//! run.script("holding?", [false, true]);
//! assert_eq!(run.tick(), Status::Running);
//! assert_eq!(run.tick(), Status::Success);
//! assert_eq!(run.started(), ["grasp", "holding?", "release"]);
//!
//! Fetch::model().assert(Rule::only_after("release", "holding?"));
//! ```
//!
//! The manual's page `docs/testing.md` has the rest.

#![forbid(unsafe_code)]

mod assumption;
mod check;
mod choices;
#[allow(missing_docs)]
mod exact;
#[allow(missing_docs)]
mod keys;
mod limits;
mod link;
mod model;
mod names;
mod rehearsal;
mod replay;
mod rule;
mod script;
mod stage;
mod verdict;

pub use self::assumption::Assumption;
pub use self::exact::Exact;
pub use self::limits::{Effort, Limit, Limits};
pub use self::model::Model;
pub use self::rehearsal::Rehearsal;
pub use self::replay::Divergence;
pub use self::rule::Rule;
pub use self::verdict::Verdict;

/// What generated code calls. None of this is public API.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod __private {
    pub use super::exact::{
        AsAction, AsExact, AsShipped, AsTree, AsUnknown, Bench, Candidate, Maker, Shipped, exact,
        from_literals, shipped,
    };
    pub use super::keys::{KEPT_STAGES, Key, KeyTable, Known, Ports, Source, Term};
    pub use super::link::{Blueprint, Mission, Modelled};

    pub fn model<T: Modelled>() -> super::Model {
        super::Model::new(T::blueprint())
    }

    pub fn model_of(blueprint: Blueprint) -> super::Model {
        super::Model::new(blueprint)
    }
}
