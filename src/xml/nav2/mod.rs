//! Nav2's control nodes and decorators, which behave as they do there.
//!
//! Their namesakes in [`nodes`](crate::nodes) are made for `tree!`, and differ in details.
//!
//! [`PipelineSequence`] and [`NonblockingSequence`] tick a child that has succeeded again without
//! resetting it. Such a *kept stage* is not asked its `_skipIf` and other preconditions again, and
//! only as one does a [`RateController`] rest or a [`SingleTrigger`] fail. For that, the files must
//! call the nodes by their own names.

// The fields of these nodes are saved by position, so a new one must be skipped by serde.
mod decorators;
#[cfg(feature = "verify")]
mod modelled;
mod recovery;
mod round_robin;
mod sequences;

pub use self::decorators::{RateController, SingleTrigger};
pub use self::recovery::RecoveryNode;
pub use self::round_robin::RoundRobin;
pub use self::sequences::{NonblockingSequence, PersistentSequence, PipelineSequence};

/// The nodes of Humble, Jazzy and Kilted, whose `RoundRobin` always wraps around.
pub mod jazzy {
    pub use super::round_robin::wrapping::RoundRobin;
    pub use super::{
        NonblockingSequence, PersistentSequence, PipelineSequence, RateController, RecoveryNode,
        SingleTrigger,
    };
}

pub use self::{jazzy as humble, jazzy as kilted};
