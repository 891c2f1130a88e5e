//! Writing blocks in the order in which they run.

use crate::machine::{
    Block, Case, Choice, Exit, FunctionId, Poll, Reply, Report, States, Step, Test,
};
use crate::tree::{Expr, Status};

/// `block![steps, .. => end]`. Each of the steps may also be an `Option` or a `Vec` of them, and the end
/// is a block, an exit or a function to jump to.
macro_rules! block {
    ($($steps:expr),* $(,)?) => {
        block![$($steps),* => $crate::machine::Exit::Next]
    };
    ($($steps:expr),* => $end:expr) => {{
        let mut steps = Vec::new();
        $($crate::lower::blocks::Steps::add_to($steps, &mut steps);)*
        let end = $crate::machine::Block::from($end);
        steps.extend(end.steps);
        $crate::machine::Block { steps, exit: end.exit }
    }};
}
pub(super) use block;

pub trait Steps {
    fn add_to(self, steps: &mut Vec<Step>);
}

impl Steps for Step {
    fn add_to(self, steps: &mut Vec<Step>) {
        steps.push(self);
    }
}

impl Steps for Report {
    fn add_to(self, steps: &mut Vec<Step>) {
        steps.push(Step::Report(self));
    }
}

impl Steps for Block {
    fn add_to(self, steps: &mut Vec<Step>) {
        steps.push(Step::Nested(self));
    }
}

impl<T: Steps> Steps for Option<T> {
    fn add_to(self, steps: &mut Vec<Step>) {
        self.into_iter().for_each(|some| some.add_to(steps));
    }
}

impl<T: Steps> Steps for Vec<T> {
    fn add_to(self, steps: &mut Vec<Step>) {
        self.into_iter().for_each(|each| each.add_to(steps));
    }
}

impl From<Exit> for Block {
    fn from(exit: Exit) -> Self {
        Self { steps: Vec::new(), exit }
    }
}

impl From<FunctionId> for Block {
    fn from(function: FunctionId) -> Self {
        Exit::Jump(function).into()
    }
}

impl From<Reply> for Block {
    fn from(reply: Reply) -> Self {
        Exit::Return(reply).into()
    }
}

/// Goes on with the steps after the enclosing block.
pub const NEXT: Exit = Exit::Next;

pub fn branch(test: Test, yes: impl Into<Block>, no: impl Into<Block>) -> Block {
    match test {
        Test::Always(true) => yes.into(),
        Test::Always(false) => no.into(),
        _ => Exit::If(test, Box::new([yes.into(), no.into()])).into(),
    }
}

pub fn when(test: Test, then: impl Into<Block>) -> Step {
    Step::Nested(branch(test, then, NEXT))
}

pub fn find(expr: Expr, found: impl Into<Block>, otherwise: impl Into<Block>) -> Block {
    Exit::Find(expr, Box::new([found.into(), otherwise.into()])).into()
}

/// Goes on with the block that `then` gives for the status.
pub fn poll(poll: Poll, then: impl FnMut(Status) -> Block) -> Block {
    Exit::Poll(poll, None, Box::new(Status::ALL.map(then))).into()
}

pub fn select(choice: Choice, blocks: impl IntoIterator<Item = Block>) -> Block {
    Exit::Select(choice, blocks.into_iter().collect()).into()
}

/// Resumes whichever of the cases the lane is in.
pub fn dispatch(cases: Vec<Case>) -> Block {
    match <[Case; 1]>::try_from(cases) {
        Ok([only]) => only.resume,
        Err(cases) => Exit::Resume(cases).into(),
    }
}

impl Case {
    pub(super) fn new(states: impl Into<States>, resume: impl Into<Block>) -> Self {
        Self { states: states.into(), resume: resume.into() }
    }

    /// One case for all of `states`, if there are any.
    pub(super) fn all(states: &States, resume: impl Into<Block>) -> Vec<Self> {
        Vec::from_iter((!states.is_empty()).then(|| Self::new(states.clone(), resume)))
    }
}
