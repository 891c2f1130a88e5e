//! A watched tree, as the server's thread has it.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use core::fmt::{self, Display, Formatter};
use core::hash::BuildHasher;
use core::sync::atomic::{AtomicBool, Ordering};
use core::time::Duration;
use std::hash::RandomState;
use std::time::Instant;

use super::debugger::{Breakpoint, Debugger};
use super::history::History;
use crate::observe::feed::Drain;
use crate::observe::page::json::{Quoted, list};

/// How long a tree is wanted after a page last asked for it.
const PATIENCE: Duration = Duration::from_secs(5);

pub(super) struct Shown {
    pub(super) name: String,
    /// `None` once the watcher is gone.
    drain: Option<Drain>,
    history: Option<History>,
    pub(super) debugger: Arc<Debugger>,
    breakpoints: BTreeSet<Breakpoint>,
    last_asked: Instant,
    is_wanted: Arc<AtomicBool>,
}

impl Shown {
    pub(super) fn new(
        name: String,
        drain: Drain,
        debugger: Arc<Debugger>,
        is_wanted: Arc<AtomicBool>,
    ) -> Self {
        let (breakpoints, last_asked) = (BTreeSet::new(), Instant::now());
        Self {
            name,
            drain: Some(drain),
            history: None,
            debugger,
            breakpoints,
            last_asked,
            is_wanted,
        }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.drain.is_none()
    }

    pub(super) fn can_pause(&self) -> bool {
        !self.has_ended() && self.debugger.remote.get().is_some()
    }

    /// Takes the ticks that have come.
    pub(super) fn catch_up(&mut self) {
        let Some(drain) = &mut self.drain else { return };
        let is_closed = drain.is_closed();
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
        self.is_wanted
            .store(is_debugged || self.last_asked.elapsed() < PATIENCE, Ordering::Relaxed);
    }

    /// Says whether the tree has the node.
    pub(super) fn set_breakpoint(&mut self, breakpoint: Breakpoint, is_set: bool) -> bool {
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
    pub(super) fn news<'a>(&'a mut self, run: &'a str, last: u64) -> impl Display {
        self.last_asked = Instant::now();
        // Read first, so that the tick before a pause comes with the word of it.
        let (is_paused, hit) = (self.debugger.is_paused(), self.debugger.hit());
        self.catch_up();
        News { tree: self, run, last, is_paused, hit }
    }
}

/// The JSON that `connection.js` reads.
struct News<'a> {
    tree: &'a Shown,
    run: &'a str,
    last: u64,
    is_paused: bool,
    hit: Option<Breakpoint>,
}

impl Display for News<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { tree, run, last, is_paused, hit } = *self;
        let breakpoint = |f: &mut Formatter<'_>, Breakpoint { node, when }| {
            write!(f, r#"{{"node":{node},"when":"{}"}}"#, when.name())
        };
        write!(f, r#"{{"tree":{},"ended":{}"#, Quoted(&tree.name), tree.has_ended())?;
        if tree.can_pause() {
            write!(f, r#","paused":{is_paused},"hit":"#)?;
            list(f, hit, breakpoint)?;
            f.write_str(r#","breakpoints":"#)?;
            list(f, tree.breakpoints.iter().copied(), breakpoint)?;
        }
        if let Some(history) = &tree.history {
            write!(f, r#","run":"{}","trace":{}"#, history.run, history.since(run, last))?;
        }
        f.write_str("}")
    }
}
