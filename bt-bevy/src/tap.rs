use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pleach::observe::live::Watcher;
use pleach::{Action, End, Status, Tree, Wake};
use pleach_runtime::private::Stamp;

/// An agent's watcher, which the plugin shares with whatever ticks the agent.
#[derive(Clone)]
pub(crate) struct Tap(Arc<Mutex<Watcher>>);

impl Tap {
    pub(crate) fn new(watcher: Watcher) -> Self {
        Self(Arc::new(Mutex::new(watcher)))
    }

    pub(crate) fn watcher(&self) -> MutexGuard<'_, Watcher> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A tree that reports to a tap, with as much of [`Action`] as a `Run` calls.
pub(crate) struct Tapped<T> {
    pub(crate) tree: T,
    pub(crate) tap: Tap,
}

impl<C, T: Tree<C>> Action<C> for Tapped<T> {
    fn start(&mut self, cx: &mut C) {
        self.tree.start(cx);
    }

    fn tick(&mut self, cx: &mut C) -> Status {
        self.tree.tick_observed(cx, &mut *self.tap.watcher())
    }

    fn end(&mut self, cx: &mut C, _: End) {
        if self.tree.is_running() {
            self.tree.halt_observed(cx, &mut *self.tap.watcher());
        }
    }

    fn wake(&self) -> Wake {
        self.tree.wake()
    }

    fn __stamp(&mut self) -> Option<&mut Option<Stamp>> {
        self.tree.__stamp()
    }
}
