use core::fmt;
use core::future::poll_fn;
use core::pin::pin;
use core::task::{Context, Poll};
use core::time::Duration;

use super::alarm::{Alarm, LONGEST_SLEEP, time_at_start};
use super::run::Run;
use super::{Driven, LocalRemote};
use crate::work::ambient;
use crate::{Action, End};

/// The async driver for `no_std`. It needs no allocator, and stays in one task.
///
/// It ticks when the tree is due, and whenever its task is woken: by a [`Call`](crate::work::Call),
/// by something that the hook has polled, or by another future in the same task.
///
/// ```
/// use pleach::drive::{LocalLoop, LocalRemote};
/// use pleach::{Blackboard, End, tree};
///
/// tree! {
///     tree Pause(_board: &mut Blackboard<()>) { Wait(20ms) }
/// }
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() {
/// let (start, remote) = (std::time::Instant::now(), LocalRemote::new());
/// let mut driver = LocalLoop::new(&remote, || start.elapsed(), tokio::time::sleep);
/// assert_eq!(driver.run(Pause::new(), &mut Blackboard::new(())).await, End::Success);
/// # }
/// ```
pub struct LocalLoop<'a, N, S> {
    remote: &'a LocalRemote,
    now: N,
    sleep: S,
    period: Duration,
    /// The time up to which the context's clock has been moved.
    last_tick: Option<Duration>,
}

impl<'a, N: FnMut() -> Duration, S: FnMut(Duration) -> F, F: Future> LocalLoop<'a, N, S> {
    /// `now` tells the time since any fixed moment, and `sleep` is the executor's timer.
    pub fn new(remote: &'a LocalRemote, now: N, sleep: S) -> Self {
        Self { remote, now, sleep, period: Duration::from_millis(10), last_tick: None }
    }

    /// Sets the time between the ticks of a tree that cannot sleep. The default is 10 ms.
    ///
    /// # Panics
    ///
    /// If `period` is zero.
    #[must_use]
    #[track_caller]
    pub fn poll_every(self, period: Duration) -> Self {
        assert!(!period.is_zero(), "a period of zero would spin: give a longer one, such as 10 ms");
        Self { period, ..self }
    }

    /// Runs `tree` until it finishes, or gives [`End::Halted`] if the remote stops it. Dropping the
    /// future, once it has been polled, halts the tree.
    pub fn run<C: Driven + ?Sized>(
        &mut self,
        tree: impl Action<C>,
        cx: &mut C,
    ) -> impl Future<Output = End> {
        self.run_with(tree, cx, |_, _| {})
    }

    /// As [`run`](Self::run), and calls `before_tick` each time, once the clock has been moved.
    ///
    /// The hook brings news into the context. It gets the task, so a channel or a signal that it
    /// polls brings the next tick.
    pub async fn run_with<C: Driven + ?Sized>(
        &mut self,
        tree: impl Action<C>,
        cx: &mut C,
        mut before_tick: impl FnMut(&mut C, &mut Context<'_>),
    ) -> End {
        let _in_progress = self.remote.begin_run();
        let mut run = Run::new(tree, cx);
        let mut alarm = Alarm::default();
        let mut timer = pin!(None);
        // Without an allocator there is only the task's own waker, so every poll must be a tick.
        poll_fn(|task| {
            self.remote.connect(task.waker());
            let now = (self.now)().max(self.last_tick.unwrap_or_default());
            run.cx.advance(now.saturating_sub(self.last_tick.replace(now).unwrap_or(now)));
            let before = run.cx.time();
            before_tick(run.cx, task);
            run.cx.take_changed();
            let stop = self.remote.stop();
            if let Some(end) = ambient::ticking(task.waker(), || run.step(stop)) {
                return Poll::Ready(end);
            }

            let after = (self.now)();
            let time = time_at_start(before, run.cx.time(), after.saturating_sub(now));
            let wake = ambient::asking(|| run.tree.wake());
            let next_round = now.saturating_add(self.period);
            let due = alarm.set(wake, run.cx.take_changed(), now, time, next_round);
            timer.set(due.map(|due| (self.sleep)(due.saturating_sub(after).min(LONGEST_SLEEP))));
            if timer.as_mut().as_pin_mut().is_some_and(|timer| timer.poll(task).is_ready()) {
                task.waker().wake_by_ref();
            }
            Poll::Pending
        })
        .await
    }
}

impl<N, S> fmt::Debug for LocalLoop<'_, N, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LocalLoop").field("period", &self.period).finish_non_exhaustive()
    }
}
