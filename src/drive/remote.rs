use alloc::sync::Arc;
use alloc::task::Wake;
use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use core::task::Waker;

use super::run::Stop;
use crate::bell::Bell;

/// Stops, pauses or wakes a driver from anywhere: another thread or task, a hook, or a leaf.
///
/// A request to stop is never withdrawn. It ends the driver's current run, and any later one
/// before its first tick. To stop one run only, ask through [`this_run`](Self::this_run).
///
/// ```
/// use pleach::drive::TickLoop;
/// use pleach::{End, tree};
///
/// tree! {
///     tree Idle(_cx: &mut ()) { Running }
/// }
///
/// let mut driver = TickLoop::hz(50);
/// let remote = driver.remote();
/// std::thread::spawn(move || remote.wind_down());
/// assert_eq!(driver.run(Idle::new(), &mut ()).end, End::Halted);
/// ```
#[derive(Clone, Debug)]
pub struct Remote {
    requests: Arc<Requests>,
    /// The last run that a request to stop applies to. Runs are numbered from 1.
    last_run: usize,
}

#[derive(Debug, Default)]
struct Requests {
    tick: AtomicBool,
    /// Like `halt`, the last run that is to stop so.
    wind_down: AtomicUsize,
    halt: AtomicUsize,
    pause: AtomicBool,
    ended_runs: AtomicUsize,
    bell: Bell,
}

impl Remote {
    pub(crate) fn new() -> Self {
        Self { requests: Arc::default(), last_run: usize::MAX }
    }

    /// A remote that stops only the run in progress or, between runs, the next one. Once that run
    /// has ended, its `halt` and `wind_down` do nothing, so a late request cannot hit another run.
    ///
    /// ```
    /// use pleach::drive::TickLoop;
    /// use pleach::{End, tree};
    ///
    /// tree! {
    ///     tree Errand(_cx: &mut ()) { Yield }
    /// }
    ///
    /// let mut driver = TickLoop::hz(50).simulated();
    /// driver.remote().this_run().halt();
    /// assert_eq!(driver.run(Errand::new(), &mut ()).end, End::Halted);
    /// assert_eq!(driver.run(Errand::new(), &mut ()).end, End::Success);
    /// ```
    #[must_use]
    pub fn this_run(&self) -> Self {
        Self { requests: Arc::clone(&self.requests), last_run: self.last_run.min(self.run()) }
    }

    /// Asks for a controlled stop: the driver goes on only until nothing in the tree holds.
    pub fn wind_down(&self) {
        self.request_stop(&self.requests.wind_down);
    }

    /// Asks for a hard stop, which also cuts a controlled one short. A tick is never cut short.
    pub fn halt(&self) {
        self.request_stop(&self.requests.halt);
    }

    /// Has the driver make no more ticks until [`resume`](Self::resume), or a request to stop.
    ///
    /// The context's clock is not moved for the time in between, so no timeout fires for it. A
    /// clock that runs by itself, and what actions have set going, are not held.
    pub fn pause(&self) {
        self.requests.pause.store(true, Ordering::Release);
        self.requests.bell.ring();
    }

    /// Ends a pause. The driver goes on as if no time had passed.
    pub fn resume(&self) {
        self.requests.pause.store(false, Ordering::Release);
        self.requests.bell.ring();
    }

    /// Whether the driver is to make no tick for now.
    pub fn is_paused(&self) -> bool {
        self.requests.pause.load(Ordering::Acquire) && self.stop().is_none()
    }

    /// Has an [`AsyncLoop`](super::AsyncLoop) tick as soon as it can, because something that its
    /// tree or its hook reads has changed. A [`TickLoop`](super::TickLoop) keeps to its rate.
    ///
    /// A tick always begins after the call, unless the run ends first. Calls may share that tick.
    pub fn wake(&self) {
        self.requests.wake_by_ref();
    }

    /// A waker that does what [`wake`](Self::wake) does, for polling a channel or a stream.
    pub fn waker(&self) -> Waker {
        Arc::clone(&self.requests).into()
    }

    fn request_stop(&self, last_run: &AtomicUsize) {
        last_run.fetch_max(self.last_run, Ordering::Release);
        self.requests.bell.ring();
    }

    /// The run in progress, or else the next.
    fn run(&self) -> usize {
        self.requests.ended_runs.load(Ordering::Acquire).saturating_add(1)
    }

    /// A run is in progress until the result is dropped.
    pub(super) fn begin_run(&self) -> InProgress {
        InProgress(Arc::clone(&self.requests))
    }

    pub(super) fn stop(&self) -> Option<Stop> {
        let is_requested = |last_run: &AtomicUsize| self.run() <= last_run.load(Ordering::Acquire);
        if is_requested(&self.requests.halt) {
            Some(Stop::Halt)
        } else {
            is_requested(&self.requests.wind_down).then_some(Stop::WindDown)
        }
    }

    pub(super) fn stops_every_run(&self) -> bool {
        let Requests { halt, wind_down, .. } = &*self.requests;
        [halt, wind_down].iter().any(|last_run| last_run.load(Ordering::Acquire) == usize::MAX)
    }

    /// Has the next request wake `waker`. Look for earlier requests afterwards.
    pub(super) fn listen(&self, waker: &Waker) {
        self.requests.bell.connect(waker);
    }

    pub(super) fn wants_tick(&self) -> bool {
        self.requests.tick.load(Ordering::Acquire)
    }

    /// Call this before a tick, so that a request made during it gets another.
    pub(super) fn acknowledge(&self) {
        // A swap, unlike a store, sees all that was written before the requests that it clears.
        self.requests.tick.swap(false, Ordering::AcqRel);
    }
}

pub(super) struct InProgress(Arc<Requests>);

impl Drop for InProgress {
    fn drop(&mut self) {
        self.0.ended_runs.fetch_add(1, Ordering::Release);
    }
}

impl Wake for Requests {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        self.tick.fetch_or(true, Ordering::Release);
        self.bell.ring();
    }
}
