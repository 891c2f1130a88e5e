//! What a model asks of whoever runs it.

use std::time::Duration;

use pleach_interpreter::Posture;
use pleach_runtime::observe::{Cause, Event};
use pleach_runtime::private::{Deadline, FullStatus, Lanes, Watch};
use pleach_runtime::shape::NodeId;
use pleach_runtime::{Children, Pass, Status};

use crate::keys::Keyring;
use crate::link::PartId;

/// Stands for all that a part keeps. 0 is a part that is as new.
pub type StateId = u32;

/// All that a whole model keeps between its steps. The default is a tree that is as new.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub root: StateId,
    /// What is known of the keys, by its position in a [`Keyring`].
    pub keys: u32,
}

/// Each deadline has passed by then.
pub const LATE: Duration = Duration::from_secs(u64::MAX / 2);

/// Stands in for the context, the actions and the `@` nodes. Each question names its node.
pub trait World {
    fn act(&self, leaf: NodeId, act: Act) -> Reply;
    /// For an `if`, a `let`, a `Guard`, a `While` or a `Forget`.
    fn is_true(&self, node: NodeId) -> bool;
    fn keys(&self) -> &Keyring;
    /// The answer to a condition that the keys have settled.
    fn settled(&self, _node: NodeId, truth: bool) -> bool {
        truth
    }
    /// The same for a `Switch`.
    fn settled_arm(&self, _node: NodeId, arm: usize) -> usize {
        arm
    }
    /// The condition at this position of a `Priority` has been asked.
    fn weighed(&self, _node: NodeId, _position: usize, _truth: bool) {}
    /// Whether a node fails for a key that it needs, and that may be unset. If not, it still may.
    fn fails_without(&self, _node: NodeId, _key: usize, _is_surely_unset: bool) -> bool {
        false
    }
    /// Whether a key that a node from XML reads is unset, or has a value that does not fit.
    fn is_faulty(&self, node: NodeId) -> bool;
    /// Whether an action, an `@` node or a subtree starts. Only its keys can leave that open.
    fn starts(&self, _node: NodeId, _is_open: bool) -> bool {
        true
    }
    /// One of `0..choices`. A position past the last arm is none of them.
    fn arm(&self, node: NodeId, choices: usize) -> usize;
    /// What a guard that restarts on a change has bound.
    fn value(&self, guard: NodeId) -> u32;
    /// A count that is computed, and may be `known` from constants.
    fn count(&self, node: NodeId, known: Option<u32>) -> u32;
    /// Whether the node's count moves on with each round. It is at `most` this, if that is known.
    fn is_counted(&self, node: NodeId, most: Option<u32>) -> bool;
    /// Whether a count allows another round, if it does not.
    fn has_more(&self, _node: NodeId) -> bool {
        false
    }
    fn has_item(&self, node: NodeId, round: u32) -> bool;
    fn length(&self, node: NodeId, known: Option<Duration>) -> Duration;
    fn now(&self) -> Duration;
    /// The time with which an exact node compares its deadline.
    fn time_to_compare(&self, node: NodeId) -> Duration;
    /// How often an exact node tries again. `None` leaves that to [`tries_again`](Self::tries_again).
    fn retries(&self, node: NodeId, known: Option<u32>) -> Option<u32>;
    /// Whether such a node has another retry, now that its task has failed.
    fn tries_again(&self, _node: NodeId) -> bool {
        true
    }
    /// Whether an exact node holds, whatever it says itself.
    fn makes_hold(&self, _node: NodeId) -> bool {
        false
    }
    fn has_passed(&self, node: NodeId, deadline: Deadline) -> bool;
    /// As [`Host::see`](pleach_interpreter::Host::see).
    fn see(&self, _guard: NodeId, seen: Watch) -> Watch {
        seen
    }
    /// As [`Host::fires`](pleach_interpreter::Host::fires).
    fn fires(&self, _guard: NodeId, seen: &mut Watch, is_ready: bool) -> bool {
        seen.fires(is_ready)
    }
    /// Whether it answers for a node that would otherwise answer for itself.
    fn dictates(&self, node: NodeId) -> bool;
    /// One tick of an `@` node that is not exact.
    fn steer(&self, node: NodeId, act: Act, branches: Branches<'_>) -> Reply;
    /// An exact node whose retries are open is about to have its tick.
    fn will_retry(&self, _node: NodeId) {}
    /// Any `@` node has had its tick.
    fn has_steered(&self, _node: NodeId, _act: Act) {}

    /// Hands `request` to a part, and moves its `state` on.
    fn call(&self, call: PartCall<'_>) -> FullStatus;
    fn posture(&self, part: PartId, state: StateId) -> Posture;
    /// A `logic!` tree is called. Of the path that it leaves, it reports only the action.
    fn begin_rules(&self, _root: NodeId) {}
    /// A part is running, but this tick has passed it over.
    fn report(&self, part: PartId, state: StateId);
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
    /// The node that stops it.
    pub stopper: Option<NodeId>,
    pub handed: &'a mut dyn Lanes<()>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Request {
    Tick,
    IsReady,
    Look,
    /// Says whether the part keeps its place.
    Stop(Pass, bool),
    Restore,
    Abandon,
}

/// The children of an `@` node, with the position that it keeps among them during a run.
pub struct Branches<'a> {
    pub children: &'a mut dyn Children<()>,
    pub position: &'a mut usize,
}

impl Branches<'_> {
    /// Ticks the children in order, for as long as they give `goes_on`.
    pub fn in_order(self, goes_on: Status) -> Status {
        while *self.position < self.children.len() {
            match self.children.tick(*self.position, &mut ()) {
                status if status == goes_on => *self.position += 1,
                status => return status,
            }
        }
        goes_on
    }
}
