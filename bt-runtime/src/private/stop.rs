//! Halting and interrupting a branch.

use super::probe::Probe;
use crate::Pass;
use crate::shape::NodeId;

/// Which node a held state waits for. An outer interrupter has the lower mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mark(pub u16);

impl Mark {
    /// Whatever owns the state enum: the program, a `use`, a parallel or an `@` node.
    pub const OUTSIDE: Self = Self(0);
    pub const NONE: Self = Self(u16::MAX);

    #[inline]
    pub const fn of(row: u16) -> Self {
        Self(row + 1)
    }

    /// Whether the node at `row` lies outside the interruption, and so goes on checking.
    #[inline]
    pub fn spares(self, row: u16) -> bool {
        Self::of(row) < self
    }
}

/// One pass over a branch.
#[derive(Clone, Copy)]
pub struct Stop {
    pub pass: Pass,
    /// The active nodes from this row on are stopped.
    pub top: u16,
    pub by: Option<NodeId>,
    /// What a holder is left with.
    pub mark: Mark,
}

impl Stop {
    #[inline]
    pub fn outside(pass: Pass, by: Option<NodeId>) -> Self {
        Self { pass, top: 0, by, mark: Mark::OUTSIDE }
    }

    /// The node at `row` halts what runs below `parent`: itself, or a `lower` guard's `Fallback`.
    #[inline]
    pub fn below(parent: u16, row: u16, probe: &impl Probe) -> Self {
        Self { pass: Pass::Halt, top: parent + 1, by: probe.id(row), mark: Mark::of(row) }
    }

    /// A halt in the midst of an interruption is the doing of the `@` node at `row`.
    #[inline]
    #[must_use]
    pub fn or_own(self, pass: Pass, row: u16, probe: &impl Probe) -> Self {
        if pass == Pass::Halt && self.pass != Pass::Halt {
            Self::below(row, row, probe)
        } else {
            self
        }
    }

    #[inline]
    pub fn reaches(self, row: u16) -> bool {
        self.top <= row
    }

    #[inline]
    #[must_use]
    pub fn with(self, pass: Pass) -> Self {
        Self { pass, ..self }
    }

    /// This pass, for the child at `row` that has a state enum of its own.
    #[inline]
    #[must_use]
    pub fn lane(self, row: u16) -> Self {
        Self { top: row, mark: Mark::OUTSIDE, ..self }
    }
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
