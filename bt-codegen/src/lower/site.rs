//! What a node is told when it is lowered, and what it hands back.

use std::ops::Range;

use super::dispatch::{Case, dispatch};
use super::numbered::Numbered;
use crate::plan::{
    Block, EnumId, Exit, FunctionId, LocalId, Row, Status, Step, Type, Value, Variants, branch,
    probe, values,
};

/// A node in its surroundings.
#[derive(Clone)]
pub struct Site<'n> {
    pub node: &'n Numbered<'n>,
    pub row: Row,
    pub parent: Row,
    pub lane: EnumId,
    /// Where control goes with each [`Status`].
    edges: [Edge; 4],
    /// What the functions along those edges return.
    pub output: Type,
    /// Where a `Resumable` above keeps this lane's place, as an index of the builder's `kept`.
    pub kept: Option<usize>,
    /// Whether a node of this tree, and not only the lane's owner, can interrupt it.
    pub is_interruptible: bool,
    /// Whether the leaf's value is made by its parent, and handed over as `built`.
    pub is_built: bool,
}

#[derive(Clone)]
struct Edge {
    /// The nodes up to this one have the same status, and need no code for it.
    top: Row,
    next: Exit,
}

pub struct Lowered {
    /// Enters the node. The lane is idle.
    pub enter: Block,
    /// Resumes it, from each of its states.
    pub cases: Vec<Case>,
    /// All of those states.
    pub states: Variants,
    /// Unless it can always start.
    pub readiness: Option<Readiness>,
    /// What it binds for its later siblings.
    pub binds: Option<LocalId>,
    /// What it does while a later sibling runs.
    pub watcher: Option<Watcher>,
}

#[derive(Clone)]
pub struct Readiness {
    pub is_ready: Value,
    /// When it will be, as an `Option<Deadline>`.
    pub ready_at: Value,
    /// Whether `ready_at` is known to be on the context's clock.
    pub is_on_clock: bool,
    /// Whether `is_ready` reads parameters or bindings, which an idle subtree lacks.
    pub reads_locals: bool,
}

pub struct Watcher {
    /// Comes first in each tick, and falls through if the sibling is to go on.
    pub check: Vec<Step>,
    pub need: Value,
    /// These stay alive meanwhile.
    pub locals: Vec<LocalId>,
}

impl<'n> Site<'n> {
    /// The outermost node of a lane, whose functions return its status.
    pub fn root(node: &'n Numbered<'n>, lane: EnumId) -> Self {
        let edge = |status| Edge { top: node.row, next: Exit::Return(Value::Status(status)) };
        Self {
            node,
            row: node.row,
            parent: node.row,
            lane,
            edges: Status::ALL.map(edge),
            output: Type::Status,
            kept: None,
            is_interruptible: false,
            is_built: false,
        }
    }

    /// A child whose every status is this node's too, unless [`on`](Self::on) says otherwise.
    pub fn child(&self, index: usize) -> Self {
        let node = &self.node.children[index];
        Self { node, row: node.row, parent: self.row, is_built: false, ..self.clone() }
    }

    pub fn children(&self) -> impl Iterator<Item = Self> {
        (0..self.node.children.len()).map(|index| self.child(index))
    }

    pub fn rows(&self) -> Range<Row> {
        self.node.rows()
    }

    /// Goes to `place` with this status.
    #[must_use]
    pub fn on(self, status: impl Into<Status>, place: FunctionId) -> Self {
        self.leaving(status.into(), Block::from(place).exit)
    }

    #[must_use]
    pub fn leaving(mut self, status: Status, next: Exit) -> Self {
        self.edges[status as usize] = Edge { top: self.row, next };
        self
    }

    /// Returns every status to the caller.
    #[must_use]
    pub fn returning(self) -> Self {
        Self { edges: Self::root(self.node, self.lane).edges, ..self }
    }

    #[must_use]
    pub fn interruptible(self, is_interrupted_here: bool) -> Self {
        Self { is_interruptible: self.is_interruptible || is_interrupted_here, ..self }
    }

    /// Takes the edge for `status`.
    pub fn finish(&self, status: impl Into<Status>) -> Block {
        self.finish_from(self.row, status.into())
    }

    /// The same for an ancestor that shares the edge.
    pub fn finish_from(&self, row: impl Into<Value>, status: Status) -> Block {
        let Edge { top, next } = self.edges[status as usize].clone();
        let report = match status {
            Status::Skipped => probe("skip", values![row, top]),
            _ => probe("leave", values![row, top, status.told()]),
        };
        Block::from(next).after([report])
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

    pub fn succeed_if(&self, condition: Value) -> Block {
        branch(condition, self.succeed(), self.fail())
    }
}

impl Lowered {
    pub fn new(enter: Block, cases: Vec<Case>) -> Self {
        let states = Variants { of: EnumId::ROOT, indices: 0..0 };
        Self { enter, cases, states, readiness: None, binds: None, watcher: None }
    }

    /// A node that never runs.
    pub fn instant(enter: Block) -> Self {
        Self::new(enter, Vec::new())
    }

    /// Resumes whichever of its states the lane is in.
    pub fn resume(&self) -> Block {
        dispatch(self.cases.clone())
    }

    pub fn is_active(&self) -> Value {
        Value::Within(self.states.clone())
    }
}
