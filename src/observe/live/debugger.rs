//! Pausing, stepping and breakpoints, between a watcher and the server's thread.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::sync::atomic::Ordering::SeqCst;
use core::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::Status;
use crate::drive::Remote;
use crate::observe::Event;
use crate::shape::NodeId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum When {
    Starts,
    Fails,
}

impl When {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Starts => "starts",
            Self::Fails => "fails",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Breakpoint {
    pub(super) node: u32,
    pub(super) when: When,
}

/// For each node, whether to break on each [`When`]. Empty if there are no breakpoints.
type Table = Box<[[bool; 2]]>;

/// The server's side.
#[derive(Debug, Default)]
pub(super) struct Debugger {
    /// Set if the program allows pausing.
    pub(super) remote: OnceLock<Remote>,
    /// How many ticks are to go before a pause. Zero for no limit.
    steps: AtomicU32,
    /// The breakpoint that caused the pause, plus one.
    hit: AtomicU64,
    new_table: Mutex<Option<Table>>,
}

impl Debugger {
    pub(super) fn is_paused(&self) -> bool {
        self.remote.get().is_some_and(Remote::is_paused)
    }

    pub(super) fn hit(&self) -> Option<Breakpoint> {
        let hit = self.hit.load(SeqCst).checked_sub(1).filter(|_| self.is_paused())?;
        Some(Breakpoint {
            node: (hit / 2) as u32,
            when: [When::Starts, When::Fails][hit as usize % 2],
        })
    }

    pub(super) fn pause(&self) {
        self.steps.store(0, SeqCst);
        self.remote.get().map(Remote::pause);
    }

    pub(super) fn step(&self) {
        self.steps.fetch_add(1, SeqCst);
        self.go_on();
    }

    pub(super) fn resume(&self) {
        self.steps.store(0, SeqCst);
        self.go_on();
    }

    fn go_on(&self) {
        self.hit.store(0, SeqCst);
        self.remote.get().map(Remote::resume);
    }

    pub(super) fn break_at(&self, breakpoints: impl Iterator<Item = Breakpoint> + Clone) {
        let length = breakpoints.clone().map(|it| it.node as usize + 1).max().unwrap_or(0);
        let mut table = alloc::vec![[false; 2]; length];
        breakpoints.for_each(|it| table[it.node as usize][it.when as usize] = true);
        *self.new_table.lock().unwrap_or_else(PoisonError::into_inner) = Some(table.into());
    }
}

/// The watcher's side.
pub(super) struct Tripwire {
    pub(super) debugger: Arc<Debugger>,
    table: Table,
    hit: Option<Breakpoint>,
}

impl Tripwire {
    pub(super) fn new(debugger: Arc<Debugger>) -> Self {
        Self { debugger, table: Table::default(), hit: None }
    }

    pub(super) fn begin(&mut self) {
        self.hit = None;
        if self.debugger.remote.get().is_some()
            && let Ok(Some(table)) = self.debugger.new_table.try_lock().map(|mut it| it.take())
        {
            self.table = table;
        }
    }

    #[inline]
    pub(super) fn hear(&mut self, node: NodeId, event: Event) {
        let when = match event {
            Event::Entered => When::Starts,
            Event::Returned(Status::Failure) => When::Fails,
            _ => return,
        };
        if self.table.get(node.index()).is_some_and(|breaks| breaks[when as usize]) {
            self.hit.get_or_insert(Breakpoint { node: node.index() as u32, when });
        }
    }

    /// Pauses if the tick that has just ended was the last to be allowed.
    pub(super) fn end(&mut self) {
        let debugger = &*self.debugger;
        let steps = debugger.steps.fetch_update(SeqCst, SeqCst, |steps| steps.checked_sub(1));
        if let Some(Breakpoint { node, when }) = self.hit {
            debugger.hit.store(2 * u64::from(node) + when as u64 + 1, SeqCst);
        }
        if self.hit.is_some() || steps == Ok(1) {
            debugger.pause();
        }
    }
}
