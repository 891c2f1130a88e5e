//! Halting and interrupting a branch.

use super::keep::Keep;
use super::mark::{Mark, StoredMark};
use crate::{End, Pass, Status};

/// One pass over a branch.
#[derive(Clone, Copy)]
pub struct Stop {
    pub pass: Pass,
    /// The active nodes from this row on are stopped.
    pub top: u16,
    /// Whether it reaches a `Resumable` that lies beyond the lane's owner.
    is_kept: bool,
    /// How many lanes of the node above `top` have had this tick.
    ticked: u16,
    mark: Mark,
}

impl Stop {
    /// A pass over the lane or subtree whose root is at `top`.
    #[inline]
    pub fn by_owner(pass: Pass, top: u16, is_kept: bool) -> Self {
        Self { pass, top, is_kept, ticked: 0, mark: Mark::OWNER }
    }

    /// The node at `row` halts what runs below `parent`: itself, or a `lower` guard's `Fallback`.
    #[inline]
    pub fn below(parent: u16, row: u16) -> Self {
        Self { pass: Pass::Halt, top: parent + 1, is_kept: false, ticked: 0, mark: Mark::by(row) }
    }

    /// Leaves a success with the holders that keep the interrupter waiting.
    #[inline]
    #[must_use]
    pub fn succeeding(self) -> Self {
        Self { mark: Mark(self.mark.0 | Mark::SUCCEEDED), ..self }
    }

    /// For a parallel, whose first `lanes` have had this tick.
    #[inline]
    #[must_use]
    pub fn after_lanes(self, lanes: u16) -> Self {
        Self { ticked: lanes, ..self }
    }

    /// For a branch that has or has not been ticked in this tick.
    #[inline]
    #[must_use]
    pub fn after(self, is_ticked: bool) -> Self {
        self.with(self.pass.unless(is_ticked))
    }

    /// For the lane at `position` of the node at `row`.
    #[inline]
    #[must_use]
    pub fn in_lane(self, row: u16, position: u16) -> Self {
        self.after(position < self.ticked && self.top == row + 1)
    }

    #[inline]
    #[must_use]
    pub fn with(self, pass: Pass) -> Self {
        Self { pass, ..self }
    }

    /// For a subtree, which `keeps` its place if this reaches a `Resumable` above the `use`.
    #[inline]
    #[must_use]
    pub fn in_subtree(self, keeps: bool) -> Self {
        Self::by_owner(self.pass, 0, keeps)
    }

    /// This pass, as one that reaches no node outside the lane whose root is at `top`.
    #[inline]
    #[must_use]
    pub fn within(self, top: u16) -> Self {
        Self { top, is_kept: false, ticked: 0, ..self }
    }

    #[inline]
    pub fn reaches(self, row: u16) -> bool {
        self.top <= row
    }

    /// Whether the lane's owner keeps the place of what is stopped.
    #[inline]
    pub fn keeps<K: Keep>(self) -> bool {
        K::KEEPS && self.is_kept
    }

    /// Passes on `how` a node ends. One that does not end yet is marked.
    #[inline]
    pub fn mark<M: StoredMark>(self, stored: &mut M, how: Option<End>) -> Option<End> {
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

/// What a tick or a pass comes to.
pub trait Ending: Copy {
    /// How the node ends, if it does.
    fn ending(self) -> Option<End>;
}

impl Ending for Option<End> {
    #[inline]
    fn ending(self) -> Self {
        self
    }
}

impl Ending for Status {
    #[inline]
    fn ending(self) -> Option<End> {
        self.end()
    }
}
