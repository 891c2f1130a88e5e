//! Halting and interrupting a branch.

use crate::{End, Pass, Status, Wake};

/// Who interrupts an action that holds. The action's state keeps it, so that a tree whose actions
/// never hold has nothing to look at.
///
/// Above two flags lies the interrupter's row plus 2, or 1 for the lane's owner, or 0 for nobody.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark(pub u32);

impl Mark {
    pub const NONE: Self = Self(0);
    /// The program, a `use` or an `@` node.
    pub const OWNER: Self = Self(1 << 2);
    /// The holder was interrupted after its tick, and is yet to be wound down.
    pub const PENDING: u32 = 1;
    /// The interrupter is a parallel that has succeeded.
    pub const SUCCEEDED: u32 = 2;

    #[inline]
    pub const fn by(row: u16) -> Self {
        Self((row as u32 + 2) << 2)
    }

    #[inline]
    pub fn of(stored: &(impl Copy + Into<u32>)) -> Self {
        Self((*stored).into())
    }

    #[inline]
    pub fn is_set(self) -> bool {
        self != Self::NONE
    }

    #[inline]
    pub fn is_by(self, row: u16) -> bool {
        self.0 >> 2 == Self::by(row).0 >> 2
    }

    #[inline]
    pub fn is_by_owner(self) -> bool {
        self.0 >> 2 == Self::OWNER.0 >> 2
    }

    #[inline]
    pub fn is_pending(self) -> bool {
        self.0 & Self::PENDING != 0
    }

    #[inline]
    pub fn has_succeeded(self) -> bool {
        self.0 & Self::SUCCEEDED != 0
    }

    /// The interrupter, unless that is the lane's owner.
    pub fn row(self) -> Option<u16> {
        (self.0 >> 2).checked_sub(2).map(|row| row as u16)
    }

    pub fn flags(self) -> u32 {
        self.0 & (Self::PENDING | Self::SUCCEEDED)
    }

    pub fn with_flags(self, flags: u32) -> Self {
        Self(self.0 | Self(flags).flags())
    }

    /// Whether the node at `row` lies outside the interruption, and so goes on checking.
    #[inline]
    pub fn spares(self, row: u16) -> bool {
        !self.is_set() || self.0 >> 2 > Self::by(row).0 >> 2
    }

    /// A holder that is yet to be wound down needs a tick at once, whatever it says.
    #[inline]
    pub fn hurries(self, wake: Wake) -> Wake {
        if self.is_pending() { Wake::POLL } else { wake }
    }

    /// The mark of whichever interrupter lies further out.
    #[inline]
    #[must_use]
    pub fn outer(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(1).min(other.0.wrapping_sub(1)).wrapping_add(1))
    }

    /// A subtree's mark, as the tree that uses it sees it.
    #[inline]
    #[must_use]
    pub fn outside(self) -> Self {
        if self.is_by_owner() { self } else { Self::NONE }
    }
}

/// One pass over a branch.
#[derive(Clone, Copy)]
pub struct Stop {
    pub pass: Pass,
    /// The active nodes from this row on are stopped.
    pub top: u16,
    mark: Mark,
}

impl Stop {
    /// A pass over the lane or subtree whose root is at `top`.
    #[inline]
    pub fn by_owner(pass: Pass, top: u16) -> Self {
        Self { pass, top, mark: Mark::OWNER }
    }

    /// The node at `row` halts what runs below `parent`: itself, or a `lower` guard's `Fallback`.
    #[inline]
    pub fn below(parent: u16, row: u16) -> Self {
        Self { pass: Pass::Halt, top: parent + 1, mark: Mark::by(row) }
    }

    /// Leaves a parallel's result with the holders that keep it waiting.
    #[inline]
    #[must_use]
    pub fn with_result(self, succeeded: bool) -> Self {
        Self { mark: Mark(self.mark.0 | (u32::from(succeeded) * Mark::SUCCEEDED)), ..self }
    }

    #[inline]
    #[must_use]
    pub fn with(self, pass: Pass) -> Self {
        Self { pass, ..self }
    }

    /// This pass, as far as it concerns the lane whose root is at `top`.
    #[inline]
    #[must_use]
    pub fn within(self, top: u16) -> Self {
        Self { top, ..self }
    }

    /// This pass, for a branch that has or has not been ticked in this tick.
    #[inline]
    #[must_use]
    pub fn after(self, ticked: bool) -> Self {
        self.with(self.pass.unless(ticked))
    }

    #[inline]
    pub fn reaches(self, row: u16) -> bool {
        self.top <= row
    }

    /// Whether time passes for the branch.
    #[inline]
    pub fn winds(self) -> bool {
        self.pass == Pass::Wind
    }

    #[inline]
    pub fn halts(self) -> bool {
        self.pass == Pass::Halt
    }

    #[inline]
    pub fn releases(self) -> bool {
        self.pass == Pass::Release
    }

    /// Passes on `how` a node ends. One that does not end yet is marked.
    #[inline]
    pub fn mark<M: TryFrom<u32> + Default>(self, stored: &mut M, how: Option<End>) -> Option<End> {
        if how.is_none() {
            let pending = u32::from(self.pass == Pass::Wait) * Mark::PENDING;
            *stored = M::try_from(self.mark.0 | pending).unwrap_or_default();
        }
        how
    }
}

/// How a node ends that has nothing of its own to wait for, once all below it `is_idle`.
#[inline]
pub fn halted_if(is_idle: bool) -> Option<End> {
    is_idle.then_some(End::Halted)
}

/// The same for a node that may have a result already.
#[inline]
pub fn ended_if(is_idle: bool, succeeded: Option<bool>) -> Option<End> {
    is_idle.then(|| succeeded.and_then(|it| Status::from(it).end()).unwrap_or(End::Halted))
}

/// How far an interruption got in this tick.
#[derive(Clone, Copy)]
pub enum Interruption {
    /// Nothing held.
    Halted,
    /// The last holder has just gone.
    WoundDown,
    Holding,
}

impl Interruption {
    #[inline]
    pub fn wound_down_if(is_idle: bool) -> Self {
        if is_idle { Self::WoundDown } else { Self::Holding }
    }
}
