//! What a node is told when it is lowered, and what it hands back.

use std::ops::Range;

use super::blocks::{block, branch, dispatch};
use crate::machine::{
    Bindings, Block, Case, Exit, FunctionId, LaneId, Listener, Output, Poll, Readiness, ReadyAt,
    Reply, Report, Source, StateId, States, Step, Test, VariableId, Wake,
};
use crate::tree::{Expr, Op, Role, Row, Status, Tree};

/// A node in its surroundings.
#[derive(Clone)]
pub struct Site<'t> {
    tree: &'t Tree,
    pub row: Row,
    pub lane: LaneId,
    /// Where control goes with each [`Status`].
    edges: [Edge; 4],
    /// What the functions along those edges return.
    pub output: Output,
    /// Where this lane's place is kept, as an index of the lowerer's `kept`.
    pub kept: Option<usize>,
    /// Whether a node of this tree, and not only the lane's owner, can interrupt it.
    pub is_interruptible: bool,
    /// Who builds it, if it is a `run` or a `use`.
    pub source: Source,
}

#[derive(Clone)]
struct Edge {
    /// Otherwise it is the parent's edge too.
    is_own: bool,
    next: Exit,
}

#[derive(Default)]
pub struct Lowered {
    /// Enters the node. The lane is idle.
    pub enter: Block,
    /// Resumes it, from each of its states.
    pub cases: Vec<Case>,
    /// All of those states.
    pub states: States,
    /// Unless it can always start.
    pub readiness: Option<Readiness>,
    /// Whether that reads parameters or bindings.
    pub is_readiness_local: bool,
    /// How many inlined subtrees lie between here and the tree that has those.
    pub readiness_depth: usize,
    /// What it binds for its later siblings.
    pub binds: Option<Bindings>,
    /// What it does while a later sibling runs.
    pub watcher: Option<Watcher>,
    /// What a `Fallback` can make a watcher of.
    pub listener: Option<Listener>,
}

pub struct Watcher {
    /// Comes first in each tick, and falls through if the sibling is to go on.
    pub check: Vec<Step>,
    pub needs: Vec<Wake>,
    /// These stay alive meanwhile.
    pub variables: Vec<VariableId>,
}

impl<'t> Site<'t> {
    /// The outermost node of a lane, whose functions return its status.
    pub fn root(tree: &'t Tree, row: Row, lane: LaneId) -> Self {
        let edges = Status::ALL
            .map(|status| Edge { is_own: true, next: Exit::Return(Reply::Status(status)) });
        let (output, source) = (Output::Status, Source::Own);
        Self { tree, row, lane, edges, output, kept: None, is_interruptible: false, source }
    }

    pub fn op(&self) -> &'t Op {
        self.tree.op(self.row)
    }

    /// Its own row, and those of its descendants.
    pub fn rows(&self) -> Range<Row> {
        self.tree.rows(self.row)
    }

    pub fn expr(&self, role: Role) -> Expr {
        Expr { node: self.row, role }
    }

    /// The first child. Its every status is this node's too, unless [`on`](Self::on) says otherwise.
    pub fn child(&self) -> Self {
        self.child_at(self.row + 1)
    }

    pub fn children(&self) -> Vec<Self> {
        self.tree.children(self.row).map(|row| self.child_at(row)).collect()
    }

    fn child_at(&self, row: Row) -> Self {
        let edges = self.edges.clone().map(|edge| Edge { is_own: false, ..edge });
        Self { row, edges, source: Source::Own, ..self.clone() }
    }

    /// Goes to `function` with this status.
    #[must_use]
    pub fn on(self, status: impl Into<Status>, function: FunctionId) -> Self {
        self.leaving(status.into(), Exit::Jump(function))
    }

    #[must_use]
    pub fn leaving(mut self, status: Status, next: Exit) -> Self {
        self.edges[status as usize] = Edge { is_own: true, next };
        self
    }

    /// Returns every status to the caller.
    #[must_use]
    pub fn returning(self) -> Self {
        Self { edges: Self::root(self.tree, self.row, self.lane).edges, ..self }
    }

    #[must_use]
    pub fn interruptible(self, is_interrupted_here: bool) -> Self {
        Self { is_interruptible: self.is_interruptible || is_interrupted_here, ..self }
    }

    pub fn passes_on(&self) -> [bool; 4] {
        self.edges.each_ref().map(|edge| !edge.is_own)
    }

    /// Takes the edge for `status`, and tells nobody.
    pub fn edge(&self, status: Status) -> Block {
        self.edges[status as usize].next.clone().into()
    }

    pub fn finish(&self, status: impl Into<Status>) -> Block {
        let status = status.into();
        block![Report::Returned(self.row, status) => self.edge(status)]
    }

    pub fn succeed(&self) -> Block {
        self.finish(Status::Success)
    }

    pub fn fail(&self) -> Block {
        self.finish(Status::Failure)
    }

    pub fn running(&self) -> Block {
        self.finish(Status::Running)
    }

    pub fn succeed_if(&self, test: Test) -> Block {
        branch(
            Test::Reported(self.row, Box::new(test)),
            self.edge(Status::Success),
            self.edge(Status::Failure),
        )
    }

    /// The node's status is the one that `poll` gives.
    pub fn follow(&self, poll: Poll) -> Block {
        Exit::Poll(poll, Some(self.row), Box::new(Status::ALL.map(|status| self.edge(status))))
            .into()
    }

    /// Ends the tick in a state that has nothing to build.
    pub fn pause_in(&self, state: StateId) -> Block {
        block![Step::Take(state) => self.running()]
    }
}

impl Lowered {
    pub fn new(enter: impl Into<Block>, cases: Vec<Case>) -> Self {
        Self { enter: enter.into(), cases, ..Self::default() }
    }

    /// A node that never runs.
    pub fn instant(enter: Block) -> Self {
        Self::new(enter, Vec::new())
    }

    /// Resumes whichever of its states the lane is in.
    pub fn resume(&self) -> Block {
        dispatch(self.cases.clone())
    }

    pub fn is_active(&self) -> Test {
        if self.states.is_empty() {
            Test::Always(false)
        } else {
            Test::IsAmong(self.states.clone())
        }
    }

    pub fn is_ready(&self) -> Test {
        self.readiness.as_ref().map_or(Test::TRUE, |readiness| readiness.is_ready.clone())
    }

    pub fn ready_at(&self) -> ReadyAt {
        self.readiness.as_ref().map_or(ReadyAt::Unknown, |readiness| readiness.ready_at)
    }
}
