//! What `connection.js` reads.

use std::hash::{BuildHasher, RandomState};

use serde::Serialize;
use serde_json::value::RawValue;

use crate::breakpoints::Breakpoint;
use crate::debugger::Hit;

#[derive(Default, Serialize)]
pub(crate) struct News {
    pub(crate) server: String,
    pub(crate) tree: String,
    pub(crate) ended: bool,
    /// The watcher was dropped by a panic.
    pub(crate) panicked: bool,
    /// `None` if the tree cannot be paused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) paused: Option<bool>,
    /// Whether the pause is for a page or a breakpoint of this tree.
    pub(crate) is_own_pause: bool,
    pub(crate) hit: Vec<Hit>,
    pub(crate) holder: Option<Holder>,
    pub(crate) silence: Option<Silence>,
    pub(crate) breakpoints: Vec<Placed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) run: Option<String>,
    /// Those of the nodes, which come only with the nodes.
    pub(crate) identities: Vec<String>,
    pub(crate) trace: Option<Box<RawValue>>,
    pub(crate) remainder: Option<Remainder>,
}

/// The last ticks of the run that a page has been following, when another has taken its place.
#[derive(Serialize)]
pub(crate) struct Remainder {
    pub(crate) run: String,
    pub(crate) trace: Box<RawValue>,
}

impl News {
    /// Whether the tree stands still for no reason of its own.
    pub(crate) fn may_be_held(&self) -> bool {
        let is_silent = self.silence.as_ref().is_some_and(|silence| silence.stuck_in.is_empty());
        !self.is_own_pause && (self.paused == Some(true) || is_silent)
    }
}

/// Another tree, which is paused.
#[derive(Serialize)]
pub(crate) struct Holder {
    pub(crate) tree: String,
    /// The breakpoint that it reached, if a page did not pause it.
    pub(crate) breakpoint: Option<Breakpoint>,
}

/// A time in which no tick has ended.
#[derive(Default, Serialize)]
pub(crate) struct Silence {
    pub(crate) seconds: u64,
    /// The labels from the root down to where a tick has stopped. Empty between ticks.
    pub(crate) stuck_in: Vec<String>,
    /// The labels of other nodes, in whose checks it may have stopped instead.
    pub(crate) suspects: Vec<String>,
}

/// A breakpoint, and its node if the tree still has that.
#[derive(PartialEq, Serialize)]
pub(crate) struct Placed {
    pub(crate) node: Option<usize>,
    #[serde(flatten)]
    pub(crate) breakpoint: Breakpoint,
}

/// By which a page tells a run or a server from all others, also of earlier processes.
pub(crate) fn unique_name() -> String {
    format!("{:x}", RandomState::new().hash_one(()))
}
