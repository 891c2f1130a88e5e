//! What nodes keep beside the state: counts, deadlines, bindings and memories.

use std::ops::Range;

use super::ids::VariableId;
use crate::tree::{Count, Row};

#[derive(Clone)]
pub struct Variable {
    pub usage: Usage,
    /// It is alive while any of these nodes is active. The first is its own.
    pub scope: Range<Row>,
    pub lifetime: Lifetime,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lifetime {
    /// Whoever enters its node sets it.
    Run,
    /// The same, and it is part of the place that this keeper keeps.
    Progress(Keeper),
    /// It outlives a run, until the node at this row is forgotten.
    Memory(Row),
}

/// Who keeps a node's place when it is stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keeper {
    /// The nearest `Resumable` above it.
    Resumable(Row),
    /// Whoever uses the tree, if that stands in a `Resumable`. Otherwise keeping costs nothing.
    User,
    /// The subtree to which the child at this row is handed, if its `Child` stands in a `Resumable`.
    Subtree(Row),
}

/// What a variable is for, which decides its type. Saved trees know it by this and its node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// How many more runs a count allows, the present one included.
    Attempts(Count),
    /// How many runs are done, of a count that is read afresh for each.
    Rounds(Count),
    /// The position of a loop among its items.
    Round,
    /// How many of a parallel's children have succeeded, up to this threshold.
    Successes(usize),
    Failures(usize),
    /// Which of this many children of a parallel from XML have finished, and how.
    Tally(usize),
    /// The child, of this many, that a node enters next.
    Next(usize),
    /// What a `Switch` with this many children has chosen while it waits for a holder, counted from 1.
    /// A failure comes after the children.
    Chosen(usize),
    /// A child's result, to be given later.
    Result,
    /// The result of a parallel that waits for a holder, or that a `Finally` or a `TryCatch` is being stopped.
    Verdict,
    /// Where a lane was stopped.
    Place,
    /// When a wait, a timeout or a service's interval ends.
    Deadline,
    /// When a cooldown ends.
    ReadyAt,
    /// A duration that is used after entry.
    Length,
    /// When a condition asks to be looked at again.
    Wake,
    /// What a guard or an `On` last saw, or a `Utility` of one of its branches.
    Watch,
    /// The names that a node's own pattern binds.
    Bound,
    /// The names that the arm of a `Match` binds. Its node is the arm's.
    Arm,
    /// The parameters of a subtree that is inlined.
    Parameters,
    /// Whether any child of a node from XML was not skipped.
    HasActed,
    /// Whether a child was entered in this tick.
    IsFresh,
    /// Whether a load has left the node to read its duration on the next tick.
    IsStale,
    /// Whether an `On` has taken an event, and has yet to enter its child.
    HasEvent,
    /// Whether a branch of a `Utility` has failed in the present run of that node.
    HasFailed,
    /// What a subtree keeps between runs, and who keeps its place.
    Memory(Option<Keeper>),
    /// An `@` node between runs.
    Control,
}

impl Usage {
    pub fn is_bindings(self) -> bool {
        matches!(self, Self::Bound | Self::Arm | Self::Parameters)
    }
}

impl Variable {
    pub fn node(&self) -> Row {
        self.scope.start
    }

    /// The node by which it outlives a run of the tree, if it does.
    pub fn remembered_by(&self) -> Option<Row> {
        match self.lifetime {
            Lifetime::Run | Lifetime::Progress(Keeper::User) => None,
            Lifetime::Progress(Keeper::Resumable(row) | Keeper::Subtree(row))
            | Lifetime::Memory(row) => Some(row),
        }
    }
}

/// Each instruction takes the variables of one type.
macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(pub VariableId);

        impl From<$name> for VariableId {
            fn from(handle: $name) -> Self {
                handle.0
            }
        }
    )*};
}

handles! {
    /// A count that goes down. A proof leaves it open if it is computed or large.
    Attempts,
    /// A count that goes up. A proof leaves it open unless its limit is a small literal.
    Rounds,
    /// A number up to a node's children, which a proof follows exactly.
    Position,
    Flag,
    /// A success, a failure, or neither yet.
    Verdict,
    Tally,
    Place,
    Timer,
    StoredLength,
    StoredWake,
    Watch,
    Bindings,
}
