//! Pausing, stepping and breakpoints, between a watcher and the server's thread.

use std::ptr;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use pleach_runtime::Status;
use pleach_runtime::observe::Event;
use pleach_runtime::shape::{NodeId, Shape};
use serde::Serialize;

use crate::breakpoints::{Breakpoints, When};
use crate::identity::Identities;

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

/// A breakpoint that has been reached.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Hit {
    pub(crate) node: usize,
    pub(crate) when: When,
}

/// Why a debugger has paused its tree.
#[derive(Clone, Copy)]
pub(crate) enum Reason {
    Page,
    Breakpoint(Hit),
}

/// The server's side.
#[derive(Default)]
pub(crate) struct Debugger {
    /// Set if the program allows pausing.
    pub(crate) remote: OnceLock<Box<dyn Pause>>,
    /// No page has a use for the watcher.
    pub(crate) is_unwanted: AtomicBool,
    pub(crate) breakpoints: Arc<Breakpoints>,
    /// How many ticks are to go before a pause. Zero for no limit.
    steps: AtomicU32,
    /// Locked while a pause begins, so that the two are seen together.
    reason: Mutex<Option<Reason>>,
}

impl Debugger {
    pub(crate) fn new(breakpoints: Arc<Breakpoints>) -> Self {
        Self { breakpoints, ..Self::default() }
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.remote.get().is_some_and(|remote| remote.is_paused())
    }

    fn reason(&self) -> MutexGuard<'_, Option<Reason>> {
        self.reason.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the tree is paused, and why, unless that was the program or another tree's doing.
    ///
    /// Those can also end a pause, whose reason is then forgotten here.
    pub(crate) fn look(&self) -> (bool, Option<Reason>) {
        let (mut reason, is_paused) = (self.reason(), self.is_paused());
        reason.take_if(|_| !is_paused);
        (is_paused, *reason)
    }

    pub(crate) fn pause(&self, why: Reason) {
        let mut reason = self.reason();
        if reason.is_none() || !self.is_paused() || matches!(why, Reason::Breakpoint(_)) {
            *reason = Some(why);
        }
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
        *self.reason() = None;
        self.remote.get().inspect(|remote| remote.set_paused(false));
    }
}

/// The watcher's side.
pub(crate) struct Tripwire {
    pub(crate) debugger: Arc<Debugger>,
    /// For each node, whether to break on each [`When`]. Empty if there are no breakpoints.
    table: Vec<[bool; 2]>,
    /// The tree, and the revision of the breakpoints, from which the table was made.
    made_from: Option<(&'static Shape, u32)>,
    hit: Option<Hit>,
}

impl Tripwire {
    pub(crate) fn new(debugger: Arc<Debugger>) -> Self {
        Self { debugger, table: Vec::new(), made_from: None, hit: None }
    }

    pub(crate) fn begin(&mut self, shape: &'static Shape) {
        // The pause may have ended too briefly for the server to see it.
        if self.hit.take().is_some() {
            *self.debugger.reason() = None;
        }
        let revision = self.debugger.breakpoints.revision();
        let is_current = |(known, then): (&Shape, u32)| ptr::eq(known, shape) && then == revision;
        if self.debugger.remote.get().is_some() && !self.made_from.is_some_and(is_current) {
            self.made_from = Some((shape, revision));
            self.fill_table(shape);
        }
    }

    #[cold]
    fn fill_table(&mut self, shape: &'static Shape) {
        self.table.clear();
        let breakpoints = self.debugger.breakpoints.list();
        if breakpoints.is_empty() {
            return;
        }
        self.table.resize(shape.node_count(), [false; 2]);
        let identities = Identities::new(shape);
        for breakpoint in breakpoints {
            if let Some(node) = identities.find(&breakpoint.identity) {
                self.table[node.index()][breakpoint.when as usize] = true;
            }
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
            self.hit.get_or_insert(Hit { node: node.index(), when });
        }
    }

    /// Pauses if the tick that has just ended was the last to be allowed.
    pub(crate) fn end(&mut self) {
        let debugger = &*self.debugger;
        let steps = debugger.steps.fetch_update(SeqCst, SeqCst, |steps| steps.checked_sub(1));
        let stepped = (steps == Ok(1)).then_some(Reason::Page);
        if let Some(reason) = self.hit.map(Reason::Breakpoint).or(stepped) {
            debugger.pause(reason);
        }
    }
}
