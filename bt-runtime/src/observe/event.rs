use crate::Status;
use crate::shape::NodeId;

/// What the program asked of a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step {
    /// One tick.
    Tick,
    /// A hard stop.
    Halt,
    /// One tick of a controlled stop.
    WindDown,
}

/// What happened to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Event {
    /// It began a run.
    Entered,
    /// It was ticked, with this result.
    Returned(Status),
    /// It was stopped before it had a result.
    Halted {
        /// The node that stopped it, or `None` for the program.
        by: Option<NodeId>,
    },
    /// It is being interrupted, but it or something below it holds. Stands in for `Running`.
    Held {
        /// The node that waits for it to stop, or `None` for the program.
        by: Option<NodeId>,
    },
}

/// Why a node stops its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// This node below it had this result.
    Returned(NodeId, Status),
    /// Its time ran out.
    Timeout,
    /// Its condition no longer holds.
    Condition,
    /// It changes to this branch.
    Chose(NodeId),
}
