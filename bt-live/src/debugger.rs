//! Pausing, stepping and breakpoints, between a watcher and the server's thread.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Mutex, OnceLock, PoisonError};

use pleach_runtime::Status;
use pleach_runtime::observe::Event;
use pleach_runtime::shape::NodeId;
use serde::{Deserialize, Serialize};

/// What can hold back a tree's ticks, as a driver's `Remote` can.
pub trait Pause: Send + Sync + 'static {
    /// Begins or ends a pause.
    fn set_paused(&self, paused: bool);

    /// Whether no tick is to be made for now.
    fn is_paused(&self) -> bool;
}

impl Pause for AtomicBool {
    fn set_paused(&self, paused: bool) {
        self.store(paused, SeqCst);
    }

    fn is_paused(&self) -> bool {
        self.load(SeqCst)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum When {
    Starts,
    Fails,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Breakpoint {
    pub(crate) node: u32,
    pub(crate) when: When,
}

/// For each node, whether to break on each [`When`]. Empty if there are no breakpoints.
type Table = Box<[[bool; 2]]>;

/// The server's side.
#[derive(Default)]
pub(crate) struct Debugger {
    /// Set if the program allows pausing.
    pub(crate) remote: OnceLock<Box<dyn Pause>>,
    /// No page has a use for the watcher.
    pub(crate) is_unwanted: AtomicBool,
    /// How many ticks are to go before a pause. Zero for no limit.
    steps: AtomicU32,
    /// The breakpoint that caused the pause, plus one.
    hit: AtomicU64,
    new_table: Mutex<Option<Table>>,
}

impl Debugger {
    pub(crate) fn is_paused(&self) -> bool {
        self.remote.get().is_some_and(|remote| remote.is_paused())
    }

    pub(crate) fn hit(&self) -> Option<Breakpoint> {
        let hit = self.hit.load(SeqCst).checked_sub(1).filter(|_| self.is_paused())?;
        Some(Breakpoint {
            node: (hit / 2) as u32,
            when: [When::Starts, When::Fails][hit as usize % 2],
        })
    }

    pub(crate) fn pause(&self) {
        self.steps.store(0, SeqCst);
        self.remote.get().inspect(|remote| remote.set_paused(true));
    }

    pub(crate) fn step(&self) {
        self.steps.fetch_add(1, SeqCst);
        self.go_on();
    }

    pub(crate) fn resume(&self) {
        self.steps.store(0, SeqCst);
        self.go_on();
    }

    fn go_on(&self) {
        self.hit.store(0, SeqCst);
        self.remote.get().inspect(|remote| remote.set_paused(false));
    }

    pub(crate) fn break_at(&self, breakpoints: impl Iterator<Item = Breakpoint> + Clone) {
        let length = breakpoints.clone().map(|it| it.node as usize + 1).max().unwrap_or(0);
        let mut table = vec![[false; 2]; length];
        breakpoints.for_each(|it| table[it.node as usize][it.when as usize] = true);
        *self.new_table.lock().unwrap_or_else(PoisonError::into_inner) = Some(table.into());
    }
}

/// The watcher's side.
pub(crate) struct Tripwire {
    pub(crate) debugger: Arc<Debugger>,
    table: Table,
    hit: Option<Breakpoint>,
}

impl Tripwire {
    pub(crate) fn new(debugger: Arc<Debugger>) -> Self {
        Self { debugger, table: Table::default(), hit: None }
    }

    pub(crate) fn begin(&mut self) {
        self.hit = None;
        if self.debugger.remote.get().is_some()
            && let Ok(Some(table)) = self.debugger.new_table.try_lock().map(|mut it| it.take())
        {
            self.table = table;
        }
    }

    #[inline]
    pub(crate) fn hear(&mut self, node: NodeId, event: Event) {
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
    pub(crate) fn end(&mut self) {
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
