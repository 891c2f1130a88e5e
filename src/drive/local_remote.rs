use core::cell::Cell;
use core::fmt;
use core::task::Waker;

use super::run::Stop;

/// Stops a [`LocalLoop`](super::LocalLoop) from within its task, and lets
/// [pinned `async fn`s](crate::pin_async) wake it.
///
/// A request ends the run in progress or, between runs, the next one. Later runs are not affected.
#[derive(Default)]
pub struct LocalRemote {
    waker: Cell<Option<Waker>>,
    stop: Cell<Option<Stop>>,
}

impl LocalRemote {
    /// A remote with no request, for one driver.
    pub const fn new() -> Self {
        Self { waker: Cell::new(None), stop: Cell::new(None) }
    }

    /// Asks for a controlled stop: the driver goes on only until nothing in the tree holds.
    pub fn wind_down(&self) {
        self.request(self.stop.get().unwrap_or(Stop::WindDown));
    }

    /// Asks for a hard stop, which also cuts a controlled one short.
    pub fn halt(&self) {
        self.request(Stop::Halt);
    }

    /// Has pinned `async fn`s polled with `waker`. The driver does this itself, and so must a loop
    /// of your own on Embassy, whose timers take no other waker than their task's.
    pub fn connect(&self, waker: &Waker) {
        self.waker.set(Some(waker.clone()));
    }

    pub(crate) fn waker(&self) -> Option<Waker> {
        let waker = self.waker.take();
        self.waker.set(waker.clone());
        waker
    }

    pub(super) fn stop(&self) -> Option<Stop> {
        self.stop.get()
    }

    /// A run is in progress until the result is dropped.
    pub(super) fn begin_run(&self) -> InProgress<'_> {
        InProgress(self)
    }

    /// A request that is repeated, as from a hook, must not bring tick after tick.
    fn request(&self, stop: Stop) {
        if self.stop.replace(Some(stop)) != Some(stop)
            && let Some(waker) = self.waker()
        {
            waker.wake();
        }
    }
}

impl fmt::Debug for LocalRemote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LocalRemote").field("stop", &self.stop()).finish_non_exhaustive()
    }
}

pub(super) struct InProgress<'a>(&'a LocalRemote);

impl Drop for InProgress<'_> {
    fn drop(&mut self) {
        self.0.stop.set(None);
        self.0.waker.set(None);
    }
}
