//! How generated code reports to an observer.
//!
//! A report names a node by its row in the machine. A `Sequence` has no code of its own, so the probe
//! fills in the nodes that only pass an entry or a result on.

use core::fmt::Display;

use super::full_status::FullStatus;
use super::stop::Stop;
use crate::observe::Description;
use crate::shape::NodeId;
use crate::{End, Status};

/// The name of the value that marks a node as skipped.
pub const SKIPPED: &str = "skipped";

#[allow(unused_variables)]
pub trait Probe: Copy {
    #[inline]
    fn is_observed(self) -> bool {
        false
    }

    /// The probe for the subtree or rule under `row`.
    #[inline]
    fn subtree(self, row: u16) -> Self {
        self
    }

    /// The probe for a halt or an interruption by the node at `row`.
    #[inline]
    fn by(self, row: u16) -> Self {
        self
    }

    /// The node that halts or interrupts, or `None` for the program.
    #[inline]
    fn stopper(self) -> Option<NodeId> {
        None
    }

    #[inline]
    fn by_stopper(self, stopper: Option<NodeId>) -> Self {
        self
    }

    /// `row` is entered, after the ancestors that are entered with it.
    #[inline]
    fn enter(self, row: u16) {}

    /// `top` is entered, and so is each node on the way down to `row`.
    #[inline]
    fn enter_path(self, top: u16, row: u16) {}

    /// `row` returns `status`, and so does each ancestor that passes it on. Gives it back.
    #[inline]
    fn leave<S: Copy + Into<FullStatus>>(self, row: u16, status: S) -> S {
        status
    }

    /// `row` is running, and so is each ancestor up to `root`.
    #[inline]
    fn still_running(self, row: u16, root: u16) {}

    /// `row` ends and its ancestors are halted, or it holds and they wait. `root` is that of its lane.
    #[inline]
    fn stop(self, row: u16, root: u16, stop: Stop, how: Option<End>) {}

    #[inline(always)]
    fn describe(self, row: u16, describe: impl FnOnce(&mut Description<'_>)) {}

    /// The time of the node at `row` is up.
    #[inline]
    fn timed_out(self, row: u16) {}

    /// The condition of the node at `row` no longer holds.
    #[inline]
    fn lapsed(self, row: u16) {}

    /// The node at `row` stops a branch for the sake of `branch`, or of none if that is its own row.
    #[inline]
    fn chose(self, row: u16, branch: u16) {}

    /// The node at `row` stops its other children, since `child` has returned `status`.
    #[inline]
    fn decided(self, row: u16, child: u16, status: Status) {}

    /// The scores of the children of the node at `row`.
    #[inline]
    fn scored(self, row: u16, scores: impl IntoIterator<Item: Display>) {}

    /// A logic tree's `action` gives `status`, and so does each of its ancestors below the root.
    #[inline]
    fn acted(self, action: u32, status: Status) {}

    /// A logic tree's `action` is halted, and so is each of its ancestors below the root.
    #[inline]
    fn halted(self, action: u32) {}

    /// The action of a logic tree that was running, and the one that this tick has reached.
    #[inline]
    fn moved(self, before: Option<u32>, action: Option<u32>) {}
}

/// The probe of a plain tick, which compiles to nothing.
#[derive(Clone, Copy)]
pub struct Blind;

impl Probe for Blind {}
