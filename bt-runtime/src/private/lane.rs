//! What all state enums have in common.

use core::mem;

use super::full_status::FullStatus;
use super::mark::Mark;
use super::probe::Probe;
use super::stop::Ending;
use crate::{End, Status, Wake};

/// The row of an idle lane.
pub const NO_NODE: u16 = u16::MAX;

/// A state enum: that of a whole tree, or of one child of a node whose children run side by side.
pub trait Lane: Sized {
    const IDLE: Self;
    /// The row of its outermost node.
    const ROOT: u16 = 0;

    /// `IDLE`, of which only the tag is written. A copy of the constant would fill every byte.
    fn idle() -> Self;

    /// The row of the node at which the last tick stopped.
    fn node(&self) -> u16;

    /// If something in it holds, who interrupts that. Where no action ever holds, the optimiser drops
    /// every question that begins here.
    #[inline]
    fn holder(&self) -> Option<Mark> {
        None
    }

    /// Reports what runs in the lanes or the subtree of its node.
    #[inline]
    fn report_below(&self, _: impl Probe) {}

    /// Reports each active node as running.
    #[inline]
    fn report(&self, probe: impl Probe) {
        if !self.is_idle() {
            self.report_below(probe);
            probe.still_running(self.node(), Self::ROOT);
        }
    }

    #[inline]
    fn is_idle(&self) -> bool {
        mem::discriminant(self) == mem::discriminant(&Self::IDLE)
    }

    #[inline]
    fn holds(&self) -> bool {
        self.holder().is_some()
    }

    #[inline]
    fn mark(&self) -> Mark {
        self.holder().unwrap_or(Mark::NONE)
    }

    /// Whether the node at `row` waits for a holder.
    #[inline]
    fn waits_for(&self, row: u16) -> bool {
        self.mark().is_by(row)
    }

    #[inline]
    fn is_winding_down(&self) -> bool {
        self.holder().is_some_and(Mark::is_by_owner)
    }

    /// A holder that is yet to be wound down needs a tick at once, whatever it says.
    #[inline]
    fn hurry(&self, wake: Wake) -> Wake {
        if self.mark().is_pending() { Wake::POLL } else { wake }
    }

    /// The new state is built in here, so that a debug build gives it no room in the caller, which
    /// stays on the stack for the rest of the tick.
    #[inline]
    fn set(&mut self, state: impl FnOnce() -> Self) {
        *self = state();
    }

    #[inline]
    fn leave(&mut self) {
        *self = Self::idle();
    }

    /// Leaves if `result` is an end, and gives it back.
    #[inline]
    fn leave_after<E: Ending>(&mut self, result: E) -> E {
        if result.ending().is_some() {
            self.leave();
        }
        result
    }

    #[inline]
    #[must_use]
    fn take(&mut self) -> Self {
        mem::replace(self, Self::idle())
    }
}

/// What a function gives if it finds another state than the one it is for. Only a panic in the
/// user's code can lead there.
pub trait Lost {
    const LOST: Self;
}

macro_rules! lost {
    ($($ty:ty = $value:expr;)*) => {$(
        impl Lost for $ty {
            const LOST: Self = $value;
        }
    )*};
}

lost! {
    () = ();
    bool = false;
    usize = usize::MAX;
    Status = Status::Failure;
    FullStatus = FullStatus::Failure;
    Option<End> = None;
    Wake = Wake::POLL;
}
