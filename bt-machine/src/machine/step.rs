//! The instructions that change something, and their operands.

use std::time::Duration;

use super::block::{Block, End};
use super::ids::{FunctionId, LaneId, StateId, States, VariableId};
use super::test::Test;
use super::variable::{
    Attempts, Bindings, Flag, Place, Position, Rounds, StoredLength, StoredWake, Tally, Timer,
    Verdict, Watch,
};
use crate::tree::{Expr, Outcome, Role, Row, Status};

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// The steps after it follow its [`Exit::Next`](super::Exit::Next).
    Nested(Block),
    /// Calls a function of this lane, or of one that is part of the present state, and drops its reply.
    Call(FunctionId),
    Report(Report),
    /// Evaluates, and drops the value. A fault of the keys is reported.
    Perform(Expr),

    /// Takes a state that has nothing to build. Its lanes are idle.
    Take(StateId),
    /// Builds and starts the action, subtree or `@` node of a state, and takes that.
    Start(StateId, Source),
    /// Makes the lane idle. Its state has nothing to end.
    Leave,
    /// Takes a suspended state for the place that is being restored.
    Suspend(StateId),
    /// Takes the state of a subtree or a `Child`, and has that go back to its own place.
    Descend(StateId),
    /// Has the subtree with this memory give up its place, if it has kept one.
    Abandon(VariableId),

    /// Halts at once, even what holds.
    Halt(Branch, Stop),
    /// Hands the present pass on to a lane.
    PassOn(LaneId),
    /// The same, as a pass that reaches no node outside the lane, so that no place is kept.
    PassWithin(LaneId),
    /// In a hook: notes the node that has ended and how, unless others are given.
    Keep {
        place: Place,
        node: Option<Row>,
        how: Option<End>,
    },
    /// Clears the memory of the lane that the tree is handed at this position.
    ForgetChild(usize),

    /// Gives a variable the value that it has in a new tree. That drops bindings.
    Reset(VariableId),
    /// Moves the bindings that were found into their variable.
    Store(Bindings),
    /// Evaluates the arguments of a subtree that is inlined.
    StoreParameters(Bindings, Source),
    SetFlag(Flag, Test),
    SetVerdict(Verdict, Outcome),
    SetPosition(Position, usize),
    Advance(Position),
    Allow(Attempts, Number),
    CountRound(Rounds),
    StoreLength(StoredLength, Length),
    StoreWake(StoredWake, Expr),
    See(Watch, Sight),
    /// Reads the clock, for [`Instant::Noted`].
    NoteTime(Row),
    StartTimer(Timer, Instant, Length),
    /// Makes a timer one that is never up.
    CancelTimer(Timer),
    /// Notes that the child at this position has finished, or was skipped in this tick.
    Tally(Tally, usize, Status),
}

/// Who builds a leaf.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Own,
    /// The enclosing [`Exit::Arms`](super::Exit::Arms).
    Arm,
}

/// What a node stops.
#[derive(Clone, Debug, PartialEq)]
pub enum Branch {
    Lane(LaneId),
    /// The function's own lane, which is in one of these few states.
    Among(States),
    /// The lanes of the present state, from left to right.
    Lanes(StateId),
}

/// A stop by a node of the tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    pub by: Row,
    /// It stops all that runs below this node: itself, or a `lower` guard's `Fallback`.
    pub below: Row,
    /// Left in the marks of holders, for [`Test::AwaitsSuccess`].
    pub has_succeeded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Literal(i64),
    Computed(Expr),
    /// What the enclosing [`Exit::Find`](super::Exit::Find) with this role has found.
    Found(Role),
    Argument,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Length {
    Literal(Duration),
    Computed(Expr),
    Stored(StoredLength),
    /// The milliseconds that were found.
    Found {
        zero_is_endless: bool,
    },
    /// Drawn from the first length plus or minus the second.
    Jittered(Row, Box<[Self; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instant {
    Now,
    Noted,
}

/// What a guard that watches its later siblings has seen.
#[derive(Clone, Debug, PartialEq)]
pub enum Sight {
    False,
    /// False, some ticks ago.
    WasFalse,
    /// True, with whether its child could start.
    Admitted(Test),
}

/// What an observer is told.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Report {
    Entered(Row),
    Returned(Row, Status),
    /// The nodes of a lane that went without this tick are still running.
    StillRunning(LaneId),
    TimedOut(Row),
    /// The node's condition no longer holds.
    Lapsed(Row),
    /// The node stops its other children, since `child` has returned `status`.
    Decided {
        node: Row,
        child: Row,
        status: Status,
    },
}
