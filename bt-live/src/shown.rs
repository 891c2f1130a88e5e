//! A watched tree, as the server's thread has it.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::hash::RandomState;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;
use std::time::Instant;

use pleach_observe::private::Drain;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::debugger::{Breakpoint, Debugger};
use crate::history::History;

/// How long a tree is wanted after a page last asked for it.
const PATIENCE: Duration = Duration::from_secs(5);

pub(crate) struct Shown {
    pub(crate) name: String,
    /// `None` once the watcher is gone.
    drain: Option<Drain>,
    history: Option<History>,
    pub(crate) debugger: Arc<Debugger>,
    breakpoints: BTreeSet<Breakpoint>,
    last_asked: Instant,
}

impl Shown {
    pub(crate) fn new(name: String, drain: Drain, debugger: Arc<Debugger>) -> Self {
        let (breakpoints, last_asked) = (BTreeSet::new(), Instant::now());
        Self { name, drain: Some(drain), history: None, debugger, breakpoints, last_asked }
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.drain.is_none()
    }

    pub(crate) fn can_pause(&self) -> bool {
        !self.has_ended() && self.debugger.remote.get().is_some()
    }

    /// Takes the ticks that have come.
    pub(crate) fn catch_up(&mut self) {
        let Some(drain) = &mut self.drain else { return };
        let is_closed = drain.ending().is_some();
        while let Some(batch) = drain.take() {
            if batch.fresh {
                let run = format!("{:x}", RandomState::new().hash_one(()));
                if self.history.replace(History::new(run, batch.shape)).is_some() {
                    self.breakpoints.clear();
                    self.debugger.break_at([].into_iter());
                }
            }
            if let Some(history) = &mut self.history {
                batch.ticks.into_iter().for_each(|tick| history.push(tick));
            }
            // A program that ticks without rest would always have more.
            if !is_closed {
                break;
            }
        }
        if is_closed {
            self.drain = None;
        }
        let is_debugged = self.debugger.is_paused() || !self.breakpoints.is_empty();
        let is_wanted = is_debugged || self.last_asked.elapsed() < PATIENCE;
        self.debugger.is_unwanted.store(!is_wanted, Ordering::Relaxed);
    }

    /// Says whether the tree has the node.
    pub(crate) fn set_breakpoint(&mut self, breakpoint: Breakpoint, is_set: bool) -> bool {
        if breakpoint.node as usize >= self.history.as_ref().map_or(0, History::node_count) {
            return false;
        }
        _ = if is_set {
            self.breakpoints.insert(breakpoint)
        } else {
            self.breakpoints.remove(&breakpoint)
        };
        self.debugger.break_at(self.breakpoints.iter().copied());
        true
    }

    /// For a page that has seen `run` up to the tick `last`.
    pub(crate) fn news(&mut self, run: &str, last: u64) -> News<'_> {
        self.last_asked = Instant::now();
        // Read first, so that the tick before a pause comes with the word of it.
        let (is_paused, hit) = (self.debugger.is_paused(), self.debugger.hit());
        self.catch_up();
        let history = self.history.as_ref();
        News {
            tree: &self.name,
            ended: self.has_ended(),
            paused: self.can_pause().then_some(is_paused),
            hit: hit.into_iter().collect(),
            breakpoints: &self.breakpoints,
            run: history.map(|history| &*history.run),
            trace: history
                .and_then(|it| RawValue::from_string(it.since(run, last).to_string()).ok()),
        }
    }
}

/// What `connection.js` reads.
#[derive(Serialize)]
pub(crate) struct News<'a> {
    tree: &'a str,
    ended: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    paused: Option<bool>,
    hit: Vec<Breakpoint>,
    breakpoints: &'a BTreeSet<Breakpoint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<&'a str>,
    trace: Option<Box<RawValue>>,
}
