use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::task::Wake;
use core::fmt;
use core::task::Waker;
use core::time::Duration;
use std::sync::{Mutex, PoisonError};
use std::thread::{self, Thread};

use super::run::{Run, Stop};
use super::time::{Now, Rate, system_clock};
use super::{Driven, Remote, Report, Round};
use crate::Action;
use crate::work::ambient;

/// Ticks a tree at a fixed rate until it ends, blocking the thread in between.
///
/// Round `n` is due `n` periods after the first, however long ticks and sleeps took, so the loop
/// does not drift. The context's clock is moved to the time at which the round was due, so the
/// system's jitter does not change what a tree does.
///
/// A tick that ends after the next was due is an *overrun*. The next tick follows at once, as the
/// latest round that is due. Rounds before that one are skipped, not made up for in a burst.
///
/// To run a tree that has futures inside a tokio runtime, turn on this crate's feature `tokio`.
///
/// ```
/// use std::time::Duration;
///
/// use pleach::drive::TickLoop;
/// use pleach::{Blackboard, End, tree};
///
/// tree! {
///     tree Pause(_board: &mut Blackboard<()>) { Wait(60ms) }
/// }
///
/// let mut board = Blackboard::new(());
/// let report = TickLoop::hz(50).run(Pause::new(), &mut board);
/// assert_eq!(report.end, End::Success);
/// assert!(board.now() >= Duration::from_millis(60));
/// ```
pub struct TickLoop {
    rate: Rate,
    now: Now,
    sleep: Box<dyn FnMut(Duration) + Send>,
    remote: Remote,
    /// When round 0 was due, put off by every pause since.
    origin: Option<Duration>,
    /// The first round that has been neither ticked nor skipped.
    next: u64,
}

impl TickLoop {
    /// A loop that ticks `rate` times a second.
    ///
    /// # Panics
    ///
    /// If `rate` is zero.
    #[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
    #[track_caller]
    pub fn hz(rate: u32) -> Self {
        Self::new(Rate::hz(rate))
    }

    /// A loop that ticks once in each `period`.
    ///
    /// # Panics
    ///
    /// If `period` is zero.
    #[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
    #[track_caller]
    pub fn every(period: Duration) -> Self {
        Self::new(Rate::every(period))
    }

    pub(super) fn new(rate: Rate) -> Self {
        let sleep = Box::new(thread::park_timeout);
        Self { rate, now: system_clock(), sleep, remote: Remote::new(), origin: None, next: 0 }
    }

    /// Keeps time by `now` and `sleep` in place of the system's, as for a simulator's clock.
    ///
    /// `sleep` may return early, and is then called again for the rest. A request to stop is seen
    /// when it returns.
    #[must_use]
    pub fn with_clock(
        self,
        now: impl Fn() -> Duration + Send + Sync + 'static,
        sleep: impl FnMut(Duration) + Send + 'static,
    ) -> Self {
        Self { now: Box::new(now), sleep: Box::new(sleep), origin: None, next: 0, ..self }
    }

    /// Never sleeps and never overruns: time jumps from round to round. For tests and simulations.
    #[must_use]
    pub fn simulated(self) -> Self {
        let time = Arc::new(Mutex::new(Duration::ZERO));
        let pass = move |length| {
            let mut time = time.lock().unwrap_or_else(PoisonError::into_inner);
            *time = time.saturating_add(length);
            *time
        };
        let read = pass.clone();
        self.with_clock(move || read(Duration::ZERO), move |length| _ = pass(length))
    }

    /// A handle that stops this loop.
    pub fn remote(&self) -> Remote {
        self.remote.clone()
    }

    /// Runs `tree` until it finishes or the [`remote`](Self::remote) stops it.
    ///
    /// A later run goes on with the same rounds, and its first tick moves the clock over the gap.
    pub fn run<C: Driven + ?Sized>(&mut self, tree: impl Action<C>, cx: &mut C) -> Report {
        self.run_with(tree, cx, |_, _| {})
    }

    /// As [`run`](Self::run), and calls `before_tick` in each round, once the clock has been moved.
    /// It is the place to read sensors, step a simulation, or log overruns.
    ///
    /// If the hook or a leaf panics, the tree is halted on the way out.
    pub fn run_with<C: Driven + ?Sized>(
        &mut self,
        tree: impl Action<C>,
        cx: &mut C,
        mut before_tick: impl FnMut(&mut C, Round),
    ) -> Report {
        self.run_with_tree(tree, cx, |_, cx, round| before_tick(cx, round))
    }

    /// As [`run_with`](Self::run_with), with a hook that also gets the tree, to ask what is running
    /// or to reach its observer.
    pub fn run_with_tree<A: Action<C>, C: Driven + ?Sized>(
        &mut self,
        tree: A,
        cx: &mut C,
        mut before_tick: impl FnMut(&mut A, &mut C, Round),
    ) -> Report {
        let _in_progress = self.remote.begin_run();
        let mut run = Run::new(tree, cx);
        self.origin.get_or_insert_with(&self.now);
        let unpark = Waker::from(Arc::new(Unpark(thread::current())));
        let mut report = Report::START;
        let mut overrun = None;
        while let Some(round) = self.wait(&unpark, |stop| run.halts_for(stop)) {
            let last = self.next.saturating_sub(1);
            let elapsed = self.rate.time_of(round) - self.rate.time_of(last);
            let skipped = if report.ticks == 0 { 0 } else { round - self.next };
            self.next = round.saturating_add(1);

            run.cx.advance(elapsed);
            let index = report.ticks;
            before_tick(&mut run.tree, run.cx, Round { index, elapsed, overrun, skipped });
            run.cx.take_changed();
            let end = ambient::blocking(|| run.step(self.remote.stop()));

            let late = self.time().saturating_sub(self.rate.time_of(self.next));
            overrun = (!late.is_zero()).then_some(late);
            report.count_tick(skipped, overrun);
            if let Some(end) = end {
                return Report { end, ..report };
            }
        }
        run.step(Some(Stop::Halt));
        report
    }

    /// Sleeps until a round is due and says which, unless a request that `halts` comes first.
    fn wait(&mut self, unpark: &Waker, halts: impl Fn(Option<Stop>) -> bool) -> Option<u64> {
        let due = self.rate.time_of(self.next);
        loop {
            self.remote.listen(unpark);
            if halts(self.remote.stop()) {
                return None;
            }
            if self.remote.is_paused() {
                self.sit_out_pause(unpark);
                continue;
            }
            let time = self.time();
            if time >= due {
                return Some(self.rate.round_at(time).max(self.next));
            }
            (self.sleep)(due - time);
        }
    }

    /// Puts off all the rounds to come by as long as the pause lasts.
    fn sit_out_pause(&mut self, unpark: &Waker) {
        let start = (self.now)();
        self.remote.listen(unpark);
        while self.remote.is_paused() {
            thread::park();
            self.remote.listen(unpark);
        }
        let length = (self.now)().saturating_sub(start);
        self.origin = self.origin.map(|origin| origin.saturating_add(length));
    }

    /// The time since round 0 was due.
    fn time(&self) -> Duration {
        (self.now)().saturating_sub(self.origin.unwrap_or_default())
    }
}

impl fmt::Debug for TickLoop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TickLoop").field("period", &self.rate.time_of(1)).finish_non_exhaustive()
    }
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}
