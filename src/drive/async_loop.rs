use alloc::boxed::Box;
use core::future::poll_fn;
use core::pin::pin;
use core::task::Poll;
use core::time::Duration;
use core::{fmt, mem};

use super::alarm::{Alarm, LONGEST_SLEEP, time_at_start};
use super::run::{Run, Stop};
use super::time::{Now, Rate, system_clock};
use super::{Driven, Remote};
use crate::work::ambient;
use crate::{Action, End};

/// Runs a tree to its end on any executor, and ticks it only when there is a reason to.
///
/// | The tree | Its next tick |
/// | --- | --- |
/// | Has a deadline | At that time |
/// | Waits for an [`Await`](crate::work::Await) or an [`OnThread`](crate::work::OnThread) | When that wakes it |
/// | Asks for [`POLL`](crate::Wake::POLL) | In the next round: see [`poll_every`](Self::poll_every) |
/// | Asks for [`ON_CHANGE`](crate::Wake::ON_CHANGE) | In the next round, if a leaf marked a change |
///
/// [`Remote::wake`] brings a tick at any time. The executor gets a turn between any two ticks, so
/// this driver works on tokio without the feature `tokio`, which blocking loops need.
///
/// ```
/// use pleach::drive::AsyncLoop;
/// use pleach::work::Await;
/// use pleach::{Blackboard, End, tree};
///
/// tree! {
///     tree Listen(_board: &mut Blackboard<()>) {
///         Timeout(20ms) { run Await::new(std::future::pending::<()>()) }
///     }
/// }
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() {
/// let mut board = Blackboard::new(());
/// let end = AsyncLoop::new(tokio::time::sleep).run(Listen::new(), &mut board).await;
/// assert_eq!(end, End::Failure);
/// # }
/// ```
pub struct AsyncLoop<S> {
    rate: Rate,
    now: Now,
    sleep: S,
    remote: Remote,
    /// The time up to which the context's clock has been moved.
    last_tick: Option<Duration>,
    /// How long all pauses have lasted.
    paused: Duration,
}

impl<S: FnMut(Duration) -> F, F: Future> AsyncLoop<S> {
    /// A driver that sleeps with the executor's own function, such as `tokio::time::sleep`.
    ///
    /// In a browser, it needs the feature `web` or a [clock](Self::with_clock).
    #[cfg(any(feature = "web", not(all(target_family = "wasm", target_os = "unknown"))))]
    pub fn new(sleep: S) -> Self {
        Self::on_system_clock(sleep)
    }

    pub(super) fn on_system_clock(sleep: S) -> Self {
        let rate = Rate::hz(100);
        let (now, remote) = (system_clock(), Remote::new());
        Self { rate, now, sleep, remote, last_tick: None, paused: Duration::ZERO }
    }

    /// Sets the length of a round, which is how often a tree that cannot sleep is ticked. The
    /// default is 10 ms.
    ///
    /// # Panics
    ///
    /// If `period` is zero.
    #[must_use]
    #[track_caller]
    pub fn poll_every(self, period: Duration) -> Self {
        Self { rate: Rate::every(period), ..self }
    }

    /// Reads the time from `now` in place of the system's clock. Use it whenever `sleep` keeps a
    /// time of its own, as tokio's does while paused.
    #[must_use]
    pub fn with_clock(self, now: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        Self { now: Box::new(now), last_tick: None, paused: Duration::ZERO, ..self }
    }

    /// A handle that stops or wakes this driver.
    pub fn remote(&self) -> Remote {
        self.remote.clone()
    }

    /// Runs `tree` until it finishes, or gives [`End::Halted`] if the [`remote`](Self::remote)
    /// stops it. The first tick of a later run moves the clock over the gap.
    ///
    /// # Cancellation
    ///
    /// Dropping the future, once it has been polled, halts the tree. That is a hard stop: to let
    /// actions hold, call [`Remote::wind_down`] and go on awaiting.
    pub async fn run<C: Driven + ?Sized>(&mut self, tree: impl Action<C>, cx: &mut C) -> End {
        self.run_with(tree, cx, |_| {}).await
    }

    /// As [`run`](Self::run), and calls `before_tick` each time, once the clock has been moved. It
    /// is the place to bring news into the context, which the driver has borrowed.
    pub async fn run_with<C: Driven + ?Sized>(
        &mut self,
        tree: impl Action<C>,
        cx: &mut C,
        mut before_tick: impl FnMut(&mut C),
    ) -> End {
        self.run_with_tree(tree, cx, |_, cx| before_tick(cx)).await
    }

    /// As [`run_with`](Self::run_with), with a hook that also gets the tree, to ask what is running
    /// or to reach its observer.
    pub async fn run_with_tree<A: Action<C>, C: Driven + ?Sized>(
        &mut self,
        tree: A,
        cx: &mut C,
        mut before_tick: impl FnMut(&mut A, &mut C),
    ) -> End {
        let waker = self.remote.waker();
        let _in_progress = self.remote.begin_run();
        let mut run = Run::new(tree, cx);
        let (mut alarm, origin) = (Alarm::default(), self.time());
        loop {
            self.sit_out_pause().await;
            self.remote.acknowledge();
            let now = self.time().max(self.last_tick.unwrap_or_default());
            run.cx.advance(now - self.last_tick.replace(now).unwrap_or(now));
            let before = run.cx.time();
            before_tick(&mut run.tree, run.cx);
            run.cx.take_changed();
            let stop = self.remote.stop();
            if let Some(end) = ambient::ticking(&waker, || run.step(stop)) {
                return end;
            }

            let time = time_at_start(before, run.cx.time(), self.time().saturating_sub(now));
            let wake = ambient::asking(|| run.tree.wake());
            let round = self.rate.round_at(now.saturating_sub(origin));
            let next_round = origin.saturating_add(self.rate.time_of(round.saturating_add(1)));
            let due = alarm.set(wake, run.cx.take_changed(), now, time, next_round);
            self.sleep_until(due, stop).await;
        }
    }

    /// Awaits `future` between runs, as a server awaits its next goal. Gives `None` as soon as the
    /// [`remote`](Self::remote) has asked for every run to stop.
    ///
    /// A stop for [one run](Remote::this_run) does not end the wait, and is kept for that run.
    pub async fn unless_stopped<T>(&mut self, future: impl Future<Output = T>) -> Option<T> {
        let (remote, mut future) = (&self.remote, pin!(future));
        poll_fn(|task| {
            remote.listen(task.waker());
            match remote.stops_every_run() {
                true => Poll::Ready(None),
                false => future.as_mut().poll(task).map(Some),
            }
        })
        .await
    }

    /// Returns sooner if the driver is woken, or asked for another stop than the one it has `obeyed`.
    async fn sleep_until(&mut self, due: Option<Duration>, obeyed: Option<Stop>) {
        loop {
            self.sit_out_pause().await;
            yield_now().await;
            let left = due.map(|due| due.saturating_sub(self.time()));
            if left == Some(Duration::ZERO) {
                return;
            }
            let mut timer = pin!(left.map(|left| (self.sleep)(left.min(LONGEST_SLEEP))));
            let remote = &self.remote;
            let woken = poll_fn(|task| {
                remote.listen(task.waker());
                if remote.wants_tick() || remote.stop() != obeyed {
                    return Poll::Ready(true);
                }
                if remote.is_paused() {
                    return Poll::Ready(false);
                }
                let timer = timer.as_mut().as_pin_mut();
                timer.map_or(Poll::Pending, |timer| timer.poll(task).map(|_| false))
            });
            if woken.await {
                return;
            }
        }
    }

    async fn sit_out_pause(&mut self) {
        let remote = &self.remote;
        if !remote.is_paused() {
            return;
        }
        let start = (self.now)();
        poll_fn(|task| {
            remote.listen(task.waker());
            if remote.is_paused() { Poll::Pending } else { Poll::Ready(()) }
        })
        .await;
        self.paused = self.paused.saturating_add((self.now)().saturating_sub(start));
    }

    /// The driver's clock, which stands still during a pause.
    fn time(&self) -> Duration {
        (self.now)().saturating_sub(self.paused)
    }
}

impl<S> fmt::Debug for AsyncLoop<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AsyncLoop").field("period", &self.rate.time_of(1)).finish_non_exhaustive()
    }
}

async fn yield_now() {
    let mut yielded = false;
    poll_fn(|task| {
        if mem::replace(&mut yielded, true) {
            return Poll::Ready(());
        }
        task.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}
