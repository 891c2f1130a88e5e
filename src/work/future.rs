use alloc::boxed::Box;
use core::any::Any;
use core::fmt::{self, Display};
use core::task::Poll;

use super::job::Job;
use super::reason::{Reason, explain, judge};
use crate::observe::Description;
use crate::{Action, End, IntoStatus, Status, Wake};

type Finish<C> = Box<dyn FnOnce(&mut C) -> Result<(), Reason>>;

/// An action that runs until a future is ready. Halting it drops the future, which cancels it.
///
/// Each tick polls the future once, on the ticking thread, so a future that needs a runtime needs
/// the tree to be ticked inside it. An [`AsyncLoop`](crate::drive::AsyncLoop) sleeps until the
/// future wakes it; for every other driver the action asks for [`Wake::POLL`].
///
/// **Inside a tokio runtime, a loop that blocks needs this crate's feature `tokio`.** Without it,
/// tokio's channels, timers and sockets stay pending for good after 128 operations.
///
/// The future is boxed, so that a `run` leaf can name the type: `Await` for any context, or
/// `Await<C>` to hand the output to a `C`. It runs once, and fails if it is ticked after its end.
///
/// ```
/// use pleach::work::Await;
/// use pleach::{Status, tree};
///
/// # async fn switch_on_lamp() -> bool { true }
/// # async fn measure() -> std::io::Result<f32> { Ok(0.4) }
/// struct Robot { distance: f32 }
///
/// tree! {
///     tree Look(robot: &mut Robot) {
///         Sequence {
///             run Await::new(switch_on_lamp()),
///             run Await::<Robot>::then(measure(), |robot, read| read.map(|it| robot.distance = it)),
///         }
///     }
/// }
///
/// let mut robot = Robot { distance: 0.0 };
/// assert_eq!(Look::new().tick(&mut robot), Status::Success);
/// assert_eq!(robot.distance, 0.4);
/// ```
pub struct Await<C: ?Sized = dyn Any> {
    job: Job<Finish<C>>,
    reason: Reason,
}

impl Await {
    /// Takes its status from the future's output.
    ///
    /// That is what `do` accepts: `Status`, `bool`, `()`, or an `Option` or `Result` of those.
    /// `Running` counts as a failure, since nothing is left to run.
    pub fn new<F>(future: F) -> Self
    where
        F: IntoFuture<Output: IntoStatus, IntoFuture: Send + 'static>,
    {
        Self::boxed(future.into_future(), |_, output| judge(output))
    }

    /// As [`new`](Self::new), and an observer hears the text of an `Err`.
    pub fn explained<F, T: IntoStatus, E: Display>(future: F) -> Self
    where
        F: IntoFuture<Output = Result<T, E>, IntoFuture: Send + 'static>,
    {
        Self::boxed(future.into_future(), |_, output| explain(output))
    }
}

impl<C> Await<C> {
    /// Calls `finish` with the context and the future's output, and takes its status from that, as
    /// [`new`](Await::new) would. After a halt, `finish` is never called.
    pub fn then<F, O: IntoStatus>(
        future: F,
        finish: impl FnOnce(&mut C, F::Output) -> O + Send + 'static,
    ) -> Self
    where
        F: IntoFuture<IntoFuture: Send + 'static>,
    {
        Self::boxed(future.into_future(), |cx, output| judge(finish(cx, output)))
    }

    /// As [`then`](Self::then), and an observer hears the text of an `Err` from `finish`.
    pub fn then_explained<F, T: IntoStatus, E: Display>(
        future: F,
        finish: impl FnOnce(&mut C, F::Output) -> Result<T, E> + Send + 'static,
    ) -> Self
    where
        F: IntoFuture<IntoFuture: Send + 'static>,
    {
        Self::boxed(future.into_future(), |cx, output| explain(finish(cx, output)))
    }
}

impl<C: ?Sized> Await<C> {
    pub(super) fn boxed<F: Future + Send + 'static>(
        future: F,
        finish: impl FnOnce(&mut C, F::Output) -> Result<(), Reason> + Send + 'static,
    ) -> Self {
        let work = async move {
            let output = future.await;
            Box::new(move |cx: &mut C| finish(cx, output)) as Finish<C>
        };
        Self { job: Job::new(work), reason: Reason::default() }
    }

    fn poll(&mut self, cx: &mut C) -> Status {
        let Poll::Ready(finish) = self.job.poll() else { return Status::Running };
        finish.is_some_and(|finish| finish(cx).map_err(|why| self.reason = why).is_ok()).into()
    }
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized> Action<C> for Await {
    fn tick(&mut self, _: &mut C) -> Status {
        self.poll(&mut ())
    }

    fn end(&mut self, _: &mut C, _: End) {
        self.job.cancel();
    }

    fn wake(&self) -> Wake {
        self.job.wake()
    }

    fn describe(&self, description: &mut Description<'_>) {
        self.reason.describe(description);
    }
}

// `C` is sized and `dyn Any` is not, which keeps the two impls apart.
#[diagnostic::do_not_recommend]
impl<C> Action<C> for Await<C> {
    fn tick(&mut self, cx: &mut C) -> Status {
        self.poll(cx)
    }

    fn end(&mut self, _: &mut C, _: End) {
        self.job.cancel();
    }

    fn wake(&self) -> Wake {
        self.job.wake()
    }

    fn describe(&self, description: &mut Description<'_>) {
        self.reason.describe(description);
    }
}

impl<C: ?Sized> fmt::Debug for Await<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Await").finish_non_exhaustive()
    }
}

#[cfg(feature = "serde")]
crate::save_afresh!(impl[C: ?Sized] Await<C>);
