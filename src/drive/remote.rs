use alloc::sync::Arc;
use alloc::task::Wake;
use core::sync::atomic::{AtomicBool, Ordering};
use core::task::Waker;

use crate::bell::Bell;

/// Stops, pauses or wakes a driver from anywhere: another thread or task, a hook, or a leaf.
///
/// A request to stop is never withdrawn. It ends the driver's current run, and any later one
/// before its first tick.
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
pub struct Remote(Arc<Requests>);

#[derive(Debug, Default)]
struct Requests {
    tick: AtomicBool,
    wind_down: AtomicBool,
    halt: AtomicBool,
    pause: AtomicBool,
    bell: Bell,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stop {
    WindDown,
    Halt,
}

impl Remote {
    pub(crate) fn new() -> Self {
        Self(Arc::default())
    }

    /// Asks for a controlled stop: the driver goes on only until nothing in the tree holds.
    pub fn wind_down(&self) {
        self.request(&self.0.wind_down);
    }

    /// Asks for a hard stop, which also cuts a controlled one short. A tick is never cut short.
    pub fn halt(&self) {
        self.request(&self.0.halt);
    }

    /// Has the driver make no more ticks until [`resume`](Self::resume), or a request to stop.
    ///
    /// The context's clock is not moved for the time in between, so no timeout fires for it. A
    /// clock that runs by itself, and what actions have set going, are not held.
    pub fn pause(&self) {
        self.request(&self.0.pause);
    }

    /// Ends a pause. The driver goes on as if no time had passed.
    pub fn resume(&self) {
        self.0.pause.store(false, Ordering::Release);
        self.0.bell.ring();
    }

    /// Whether the driver is to make no tick for now.
    pub fn is_paused(&self) -> bool {
        self.0.pause.load(Ordering::Acquire) && self.stop().is_none()
    }

    /// Has an [`AsyncLoop`](super::AsyncLoop) tick as soon as it can, because something that its
    /// tree or its hook reads has changed. A [`TickLoop`](super::TickLoop) keeps to its rate.
    ///
    /// A tick always begins after the call, unless the run ends first. Calls may share that tick.
    pub fn wake(&self) {
        self.0.wake_by_ref();
    }

    /// A waker that does what [`wake`](Self::wake) does, for polling a channel or a stream.
    pub fn waker(&self) -> Waker {
        Arc::clone(&self.0).into()
    }

    fn request(&self, flag: &AtomicBool) {
        flag.store(true, Ordering::Release);
        self.0.bell.ring();
    }

    pub(super) fn stop(&self) -> Option<Stop> {
        if self.0.halt.load(Ordering::Acquire) {
            Some(Stop::Halt)
        } else {
            self.0.wind_down.load(Ordering::Acquire).then_some(Stop::WindDown)
        }
    }

    /// Has the next request wake `waker`. Look for earlier requests afterwards.
    pub(super) fn listen(&self, waker: &Waker) {
        self.0.bell.connect(waker);
    }

    pub(super) fn wants_tick(&self) -> bool {
        self.0.tick.load(Ordering::Acquire)
    }

    /// Call this before a tick, so that a request made during it gets another.
    pub(super) fn acknowledge(&self) {
        // A swap, unlike a store, sees all that was written before the requests that it clears.
        self.0.tick.swap(false, Ordering::AcqRel);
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
