//! The instructions that are true or false.

use std::ops::Not;

use super::ids::{FunctionId, LaneId, StateId, States, VariableId};
use super::step::{Branch, Instant, Number, Stop};
use super::variable::{
    Attempts, Bindings, Flag, Keeper, Place, Position, Rounds, Tally, Timer, Verdict, Watch,
};
use crate::tree::{Expr, Role, Row};

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Always(bool),
    Not(Box<Self>),
    /// These two stop at the first answer that decides.
    All(Vec<Self>),
    Any(Vec<Self>),
    /// Calls a function of this lane.
    Call(FunctionId),
    /// Reports the answer as the result of the node at this row.
    Reported(Row, Box<Self>),

    Condition(Expr),
    /// Whether the keys say yes, with no fault.
    Script(Expr),
    /// Whether what was found is true.
    Found(Role),
    /// Whether the bindings that were found differ from these.
    HasChanged(Bindings),

    IsAmong(States),
    IsIdle(LaneId),
    Holds(LaneId),
    /// Whether a lane holds, and bears the mark of the node at this row.
    IsAwaited(LaneId, Row),
    /// Whether the stop that left the mark on the function's lane [has succeeded](Stop::has_succeeded).
    AwaitsSuccess,
    /// Starts a leaf or a control with ports, unless its keys have a fault.
    Starts(StateId),
    /// Whether the subtree with this memory could start now, with these children.
    IsSubtreeReady(VariableId, Vec<LaneId>),
    IsChildReady(usize),
    /// Asks the [`Listener`](super::Listener) of the subtree with this memory and these children.
    SubtreeHasEvent(VariableId, Vec<LaneId>),
    ChildHasEvent(usize),
    /// Makes one tick of an interruption, and says whether the branch is gone. It is halted if nothing in
    /// it holds. Otherwise what does not hold is halted, and what does is wound down.
    ///
    /// The number says how many of its lanes have had this tick already, and so are not wound down.
    Interrupts(Branch, Stop, Number),
    /// Halts the function's lane unless it holds, and says whether it is idle. The cause is the choice of
    /// the branch at this row, or of none if that is the stopping node's own.
    MakesWay(Stop, Row),

    /// In a pass of a stop: whether that is of this kind.
    PassIs(Pass),
    /// Whether it stops the node at this row, and not only what is below.
    Reaches(Row),
    /// Whether the keeper keeps the place of what it stops.
    Keeps(Keeper),
    HasPlace(Place),
    /// Whether the subtree with this memory was stopped with its place kept.
    IsParked(VariableId),
    /// Whether the node whose place is being restored had no result when it was stopped.
    WasHalted,

    IsSet(Flag),
    HasResult(Verdict),
    HasSucceeded(Verdict),
    IsAtLeast(Position, usize),
    /// Whether a count allows no run at all.
    IsZero(Attempts),
    /// Whether a count allows a run after the present one. If so, that is taken from it.
    TakesAnother(Attempts),
    /// Whether fewer rounds are done than the limit. -1 is no limit.
    IsBelow(Rounds, Number),
    IsUp(Timer, Instant),
    /// Notes that a guard's condition is true, and whether its child could start. Says whether the two
    /// together have turned true.
    Fires(Watch, Box<Self>),
    /// Whether the child at this position has finished.
    IsTallied(Tally, usize),
    /// Asks within an [`Exit::Quorum`](super::Exit::Quorum).
    Quorum(Tally, Quorum),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pass {
    Halt,
    Release,
    Wind,
}

/// What a parallel from XML asks of its tally.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quorum {
    HasSucceeded,
    HasFailed,
    /// All the children were skipped in this tick.
    IsSkipped,
    /// Each has finished, or was skipped in this tick.
    IsComplete,
    HasTooManyFailures,
}

impl Test {
    pub const TRUE: Self = Self::Always(true);

    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self::All(vec![self, other])
    }

    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self::Any(vec![self, other])
    }
}

impl Not for Test {
    type Output = Self;

    fn not(self) -> Self {
        Self::Not(Box::new(self))
    }
}
