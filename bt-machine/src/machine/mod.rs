//! A tree as a state machine.
//!
//! Take `Retry(3) { Sequence { if ready, run Dock } }`. A tick can stop at `Dock`, or at the `Retry`
//! between two attempts, so beside `Idle` the machine has those two [states](State). It has one
//! [variable](Variable), for the attempts, and these [functions](Function):
//!
//! ```text
//! tick:    Resume { Idle => enter, Dock => resume, Retry => { Leave; round } }
//! enter:   Allow(attempts, 3); round
//! round:   If(ready) { Start(Dock); resume } else { again }
//! resume:  Poll(Dock) { Running => Running, Success => Success, Failure => again }
//! again:   If(TakesAnother(attempts)) { Take(Retry); Running } else { Failure }
//! ```
//!
//! The `Sequence` has no code: it is the choice of what comes next. So resuming is one jump at any depth.
//!
//! Halting a state, and asking whether it holds or when it wakes, are no functions. They follow from
//! the state's [`Content`], and from the [hooks](Hook) and [needs](Need) of its lane.

mod block;
mod ids;
mod lane;
mod step;
mod test;
mod variable;
mod walk;

pub use self::block::*;
pub use self::ids::*;
pub use self::lane::*;
pub use self::step::*;
pub use self::test::*;
pub use self::variable::*;
use crate::tree::Row;

#[derive(Default)]
pub struct Machine {
    /// By row.
    pub nodes: Vec<Node>,
    /// The first is the root's.
    pub lanes: Table<Lane, LaneId>,
    pub variables: Table<Variable, VariableId>,
    pub functions: Table<Function, FunctionId>,
    /// Whether the tree could start now, unless it always can. It reads only what outlives a run.
    pub readiness: Option<Readiness>,
    /// How many children the tree is to be handed.
    pub children: usize,
    /// Whether a node can be skipped.
    pub skips: bool,
}

#[derive(Clone, Default)]
pub struct Node {
    /// A root names itself.
    pub parent: Row,
    /// The row after its last descendant.
    pub end: Row,
    /// For each [`Status`](crate::tree::Status), whether its parent has the same with no code of its own.
    /// Reporting it for this node then reports it for the parent too.
    pub passes_on: [bool; 4],
    /// Whether reporting its entry reports its parent's first.
    pub is_entered_with_parent: bool,
    /// Whether its children's variables can be alive at once.
    pub overlaps_children: bool,
    /// Whether it can wait for a holder.
    pub interrupts: bool,
    /// Whether a `Resumable` can come back to it.
    pub is_place: bool,
    /// For a `Match` that is loaded without the action which its arm built: chooses again, and starts that.
    pub start_held: Option<FunctionId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Readiness {
    pub is_ready: Test,
    pub ready_at: ReadyAt,
}

/// When a node that cannot start yet will be able to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReadyAt {
    Unknown,
    Timer(Timer),
    /// As the subtree with this memory says.
    Subtree(VariableId),
    /// The same on another clock, so that whoever asks is to look at once.
    OtherClock(VariableId),
    /// As the lane says that the tree is handed at this position.
    Child(usize),
}

impl Machine {
    #[inline]
    pub fn node(&self, row: Row) -> &Node {
        &self.nodes[usize::from(row)]
    }

    #[inline]
    pub fn state(&self, id: StateId) -> &State {
        &self.lanes[id.lane].states[id.index]
    }
}
