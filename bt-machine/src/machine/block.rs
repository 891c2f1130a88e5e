//! Functions, and the instructions that decide where control goes.

use std::ops::Range;

use super::ids::{FunctionId, LaneId, StateId, States};
use super::step::{Number, Step};
use super::test::Test;
use super::variable::{Place, Position, Tally};
use crate::tree::{Expr, Row, Status};

pub struct Function {
    /// With `verb`, what it is named after.
    pub node: Row,
    pub verb: &'static str,
    /// The lane that it steps.
    pub lane: LaneId,
    pub output: Output,
    /// Whether it reads [`Number::Argument`].
    pub has_argument: bool,
    /// Otherwise it reads only variables, and any lane can call it.
    pub needs_state: bool,
    pub inlining: Inlining,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output {
    Nothing,
    Status,
    Truth,
    Position,
    /// A rule's truth, or the status of the action that it has reached.
    Ruling,
    /// How a node ends in the pass of a stop that the function is given, or that it holds.
    Ending,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Inlining {
    /// Its body may take the place of a jump to it.
    Splice,
    /// It stays a function, and the optimiser decides.
    Hint,
    Always,
    /// Inlined, it would be part of more than the optimiser can take in good time.
    Never,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    pub steps: Vec<Step>,
    pub exit: Exit,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Exit {
    /// Goes on after the enclosing [`Step::Nested`], or returns nothing.
    #[default]
    Next,
    Return(Reply),
    /// Goes to a function of the same lane and output, and does not come back.
    Jump(FunctionId),
    JumpWith(FunctionId, u16),
    If(Test, Box<[Block; 2]>),
    /// Has a block for each [`Status`]. With a row, the status is reported as that node's.
    Poll(Poll, Option<Row>, Box<[Block; 4]>),
    /// The last block takes all positions that are left.
    Select(Choice, Vec<Block>),
    /// Goes by the lane's state, which is in one of the cases.
    Resume(Vec<Case>),
    /// Evaluates a pattern or something of the keys. The first block sees what was *found*. The second
    /// is for a pattern that does not match, or for a fault, which is reported as the node's reason.
    Find(Expr, Box<[Block; 2]>),
    /// Evaluates the patterns of a `Match`. The block of the arm sees its bindings as found.
    ///
    /// If the choice is made on every tick, each arm has its states, and builds nothing while it runs.
    Arms(Expr, Option<Vec<States>>, Vec<Block>),
    /// Sets the thresholds of successes and of failures for the first block. A negative one counts back
    /// from all the children. The second is for thresholds that cannot be met, which is reported.
    Quorum(Tally, [Number; 2], Box<[Block; 2]>),
    Restore(Box<Restore>),
    /// Calls a rule. The blocks are for true and for false. An action's status is returned.
    Rule(RuleCall, Box<[Block; 2]>),
    /// Returns the status of the action of a rule, with its id, counted from the root of the rule.
    Act {
        work: Expr,
        offset: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reply {
    Status(Status),
    Truth(bool),
    Position(usize),
    Ends(End),
    /// The lane is in this state, which gets the pass's mark.
    Holds(StateId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Success,
    Failure,
    Halted,
}

/// What gives a status.
#[derive(Clone, Debug, PartialEq)]
pub enum Poll {
    Work(Expr),
    /// Ticks the action, subtree, `@` node or child in the state. With a result it is ended, and the
    /// lane is idle.
    Content(StateId),
    /// The same for the first tick of a subtree. With a way of its own, entering leaves resuming a
    /// single caller, into which the optimiser inlines it whatever its size.
    Entry(StateId),
    /// Leaves a suspended state, and gives the result that its node came to as it wound down. Without
    /// one it gives `Running`.
    Suspended(StateId),
    /// Calls a function of this lane, or of one that is part of the present state.
    Call(FunctionId),
    /// Calls `resume` if the lane is among `states`, and else enters.
    Either {
        states: States,
        resume: FunctionId,
        enter: Box<Self>,
    },
    /// Calls `enter` on a new lane, while this one may be in another state. If that runs, it takes this
    /// one's place, and `halt` is called on the old one.
    Beside {
        enter: FunctionId,
        halt: FunctionId,
    },
    /// One tick of a `logic!` tree, from its first rule. The state has the id of an action that runs.
    Rules(RuleCall, StateId),
}

/// What gives a position.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Stored(Position),
    /// The same, and the variable is reset.
    Taken(Position),
    Found,
    Call(FunctionId),
    /// The child with the highest score, or the one that runs if none beats it by the margin. Past the
    /// last if no child that is `able` has a score above 0.
    Best {
        node: Row,
        running: Vec<States>,
        able: Vec<Test>,
        has_margin: bool,
    },
    /// By chance. Past the last, with no draw, if all weights are 0.
    Draw {
        node: Row,
        weights: Vec<Number>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub states: States,
    pub resume: Block,
}

/// Takes a lane's place, if it has one, and puts the lane back there.
#[derive(Clone, Debug, PartialEq)]
pub struct Restore {
    pub place: Place,
    /// The entries from this node down to the place are reported, unless there are no `states`.
    pub top: Row,
    /// The state for a lane that was yet to be entered.
    pub pending: Option<StateId>,
    /// What starts the times of these rows again, outer nodes first.
    pub restarts: Vec<(Range<Row>, Vec<Step>)>,
    /// What takes the state, for each row that can be a place.
    pub states: Vec<(Row, Block)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RuleCall {
    pub node: Row,
    pub function: FunctionId,
    /// The id of `node`, counted from the root of its rule.
    pub offset: u32,
}

impl Block {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.exit == Exit::Next
    }
}
