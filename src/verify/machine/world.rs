//! What a model asks of whoever runs it.

use core::time::Duration;

use crate::__private::{Deadline, Mark, Order, Outcome, Standing};
use crate::observe::{Cause, Event};
use crate::shape::NodeId;
use crate::{Pass, Status};

/// A position among the parts of a model. Each comes after the one that uses it.
pub type PartId = usize;

/// Stands for all that a part keeps. 0 is a part that is as new.
pub type StateId = u32;

/// Stands in for the context, the actions and the `@` nodes. Each question names its node.
pub trait World {
    fn act(&self, leaf: NodeId, act: Act) -> Reply;
    /// For an `if`, a `let`, a `Guard`, a `While` or a `Forget`.
    fn is_true(&self, node: NodeId) -> bool;
    /// Whether a key that a node from XML reads is unset, or has a value that does not fit.
    #[cfg_attr(not(feature = "xml"), expect(dead_code))]
    fn is_faulty(&self, node: NodeId) -> bool;
    /// One of `0..choices`. A position past the last arm is none of them.
    fn arm(&self, node: NodeId, choices: usize) -> usize;
    /// What a guard that restarts on a change has bound.
    fn value(&self, guard: NodeId) -> u32;
    /// A count that is computed, or else `written`.
    fn count(&self, node: NodeId, written: Option<u32>) -> u32;
    /// Whether such a count allows another round. `counted` says so if it is counted.
    fn has_more(&self, node: NodeId, counted: bool) -> bool;
    fn has_item(&self, node: NodeId, round: u32) -> bool;
    /// Whether such a count, and the round of a `For`, move on with each round.
    fn counts_rounds(&self) -> bool;
    fn length(&self, node: NodeId) -> Duration;
    fn now(&self) -> Duration;
    fn has_passed(&self, node: NodeId, deadline: Deadline) -> bool;
    /// One tick of an `@` node.
    fn steer(&self, node: NodeId, act: Act, children: &mut dyn Branches) -> Reply;

    /// Hands `request` to a part, and moves its `state` on.
    fn call(&self, call: PartCall<'_>) -> (Outcome, Posture);
    /// A `logic!` tree is called. Of the path that it leaves, it reports only the action.
    fn begin_rules(&self, _root: NodeId) {}
    /// A part is running, but this tick has passed it over.
    fn report(&self, part: PartId);
    /// The part that begins at `node` has cleared what one of its handed children remembers.
    fn forgotten(&self, _node: NodeId, _child: usize) {}
    /// The success that is about to be heard of is a skip.
    fn skip(&self, node: NodeId);
    fn hear(&self, node: NodeId, event: Event);
    fn cause(&self, _node: NodeId, _cause: Cause) {}
}

/// What a leaf or an `@` node is asked to do.
#[derive(Clone, Copy, PartialEq)]
pub enum Act {
    /// Evaluate a `do`, which cannot hold.
    Do,
    Tick,
    WindDown,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Reply {
    pub status: Status,
    pub holds: bool,
}

impl From<Status> for Reply {
    fn from(status: Status) -> Self {
        Self { status, holds: false }
    }
}

pub struct PartCall<'a> {
    pub part: PartId,
    pub request: Request,
    pub state: &'a mut StateId,
    /// The node that stops it, by its id in the whole tree.
    pub stopper: Option<NodeId>,
    pub handed: &'a mut dyn Lanes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Request {
    Tick,
    Stop(Pass),
    IsReady,
}

/// All that a part's user can see of its state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Posture {
    pub is_running: bool,
    pub holds: bool,
    pub mark: u32,
}

impl Posture {
    pub const IDLE: Self = Self { is_running: false, holds: false, mark: Mark::NONE.0 };

    pub fn is_winding_down(self) -> bool {
        self.holds && Mark(self.mark).is_by_owner()
    }
}

/// The children that a part is handed. A stopper is given by its id in the whole tree.
pub trait Lanes {
    fn standing(&self, index: usize) -> Standing;
    fn order(&mut self, index: usize, order: Order) -> Outcome;
}

/// No children.
impl Lanes for () {
    fn standing(&self, _: usize) -> Standing {
        Standing::IDLE
    }

    fn order(&mut self, _: usize, _: Order) -> Outcome {
        Outcome::Failure
    }
}

/// The children of an `@` node, with the place that it keeps among them during a run.
pub trait Branches {
    fn count(&self) -> usize;
    fn is_running(&self, index: usize) -> bool;
    fn holds(&self, index: usize) -> bool;
    fn apply(&mut self, index: usize, command: Command) -> Status;
    fn place(&mut self) -> &mut usize;

    /// Ticks the children in order, for as long as they give `goes_on`.
    fn in_order(&mut self, goes_on: Status) -> Status {
        while *self.place() < self.count() {
            let index = *self.place();
            match self.apply(index, Command::Tick) {
                status if status == goes_on => *self.place() += 1,
                status => return status,
            }
        }
        goes_on
    }
}

/// What an `@` node can do to a child.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Command {
    Tick,
    Halt,
    WindDown,
    Reset,
}
