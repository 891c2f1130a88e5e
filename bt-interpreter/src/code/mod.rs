//! A machine's functions as one flat list.
//!
//! Each instruction names those that can follow it, so blocks, jumps, `Not`, `All` and `Any` cost nothing
//! at run time. What most ticks do has instructions of its own.

mod assemble;
mod calls;
mod resumes;

use std::ops::Range;

use pleach_machine::machine::{
    Choice, FunctionId, LaneId, Number, Place, Poll, Quorum, Reply, Report, RuleCall, StateId,
    Step, Table, Test, VariableId,
};
use pleach_machine::tree::{Expr, Role, Row, Status};

pub use self::assemble::assemble;

/// The position of an instruction.
pub type Address = u32;

/// That of [`Instruction::Done`].
const DONE: Address = 0;

/// Most are those of [`Exit`]. Where there are two addresses, the first is for yes.
// With a tag of its own, telling them apart takes one load.
#[repr(u8)]
pub enum Instruction {
    /// Returns nothing.
    Done,
    Return(Reply),
    ReturnStatus(Status),
    /// A jump that closes a circle.
    Jump(FunctionId),
    SetArgument(u16, Address),
    /// Sets the word at this position.
    Set(usize, u32, Address),
    Report(Report, Address),
    Step(Box<Step>, Address),
    If(Box<Test>, [Address; 2]),
    Condition(Expr, [Address; 2]),
    IsAmong(LaneId, Range<u32>, [Address; 2]),
    Script(Expr, [Address; 2]),
    IsFound(Role, [Address; 2]),
    /// Whether the word at this position has any bit of the mask.
    HasBit(usize, u32, [Address; 2]),
    /// These two have the position of a tally's first word.
    AskQuorum(usize, Quorum, [Address; 2]),
    /// For a success, a failure, and neither yet.
    Verdict(usize, [Address; 3]),
    /// Whether any lane is marked. It spares most ticks the question by whom.
    HasMarks([Address; 2]),
    /// Polls an action that has no product and is never suspended.
    Tick(LaneId, Row, [Address; 4]),
    /// Polls an `@` node, with its variable and its children.
    Control(LaneId, VariableId, Box<[LaneId]>, Box<[Address; 4]>),
    /// Starts an action, unless its keys have a fault.
    Start(StateId, Row, [Address; 2]),
    Take(StateId, Address),
    /// Leaves this lane, or else the frame's.
    Leave(Option<LaneId>, Address),
    /// Polls a function that needs no frame of its own, so that the loop need not be left for it.
    Call(Address, LaneId, [Address; 4]),
    /// Polls any other function.
    Execute(Address, LaneId, [Address; 4]),
    /// A `Poll::Beside`, with the function that halts what was running.
    Beside(Address, FunctionId, [Address; 4]),
    Poll(Box<Poll>, Option<Row>, [Address; 4]),
    Select(Box<Choice>, Box<[Address]>),
    /// Has an address for each state from the `first` on.
    Resume {
        lane: LaneId,
        first: u32,
        states: Box<[Address]>,
    },
    /// With the variable that counts its node's rounds, if that has one.
    Find(Expr, Option<VariableId>, [Address; 2]),
    Arms(Expr, Box<[Address]>),
    /// With its node, and how many children that has.
    Quorum(Row, u16, Box<[Number; 2]>, [Address; 2]),
    Restore(Box<Restore>),
    Rule(RuleCall, [Address; 2]),
    Act(Expr, u32),
}

pub struct Restore {
    pub place: Place,
    pub top: Row,
    pub pending: Option<StateId>,
    pub restarts: Vec<(Range<Row>, Address)>,
    /// In the order of their rows.
    pub states: Vec<(Row, Address)>,
}

pub struct Code {
    pub instructions: Vec<Instruction>,
    /// Where a tick of the root begins.
    pub tick: Address,
    /// The same for each of its states, while no lane is marked.
    pub resumes: Box<[Address]>,
    /// Where each function begins, and the lane that it steps.
    pub entries: Table<(Address, LaneId), FunctionId>,
    /// Where the hooks of each lane begin.
    pub hooks: Table<Vec<Address>, LaneId>,
    /// Where each lane is forgotten.
    pub forgets: Table<Address, LaneId>,
}

impl Code {
    /// If the root is in a state in which a tick is that of one action for as long as it runs: its row,
    /// and what follows each of its statuses.
    pub fn sole_action(&self, state: usize) -> Option<(Row, [Address; 4])> {
        let at = |address: Address| &self.instructions[address as usize];
        let &Instruction::Tick(LaneId::ROOT, row, next) = at(self.resumes[state]) else {
            return None;
        };
        let running = at(next[Status::Running as usize]);
        matches!(running, Instruction::ReturnStatus(Status::Running)).then_some((row, next))
    }
}
