use alloc::boxed::Box;
use core::any::Any;
use core::fmt;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};
use std::sync::{Mutex, PoisonError};

use super::ambient;
use crate::IntoStatus;
use crate::{Action, End, Status, Wake};

type Finish<C> = Box<dyn FnOnce(&mut C) -> Status>;
type Work<C> = Pin<Box<dyn Future<Output = Finish<C>> + Send>>;

/// An action that runs until a future is ready. Halting it drops the future, which cancels it.
///
/// Each tick polls the future once, on the ticking thread, so a future that needs a runtime needs
/// the tree to be ticked inside it. An [`AsyncLoop`](crate::drive::AsyncLoop) sleeps until the
/// future wakes it; for every other driver the action asks for [`Wake::POLL`].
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
    /// Never locked. The mutex makes the tree `Sync`, which few futures are.
    work: Mutex<Option<Work<C>>>,
    wakes_driver: bool,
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
        Self::boxed(future.into_future(), |_, output| output)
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
        Self::boxed(future.into_future(), finish)
    }
}

impl<C: ?Sized> Await<C> {
    fn boxed<F: Future + Send + 'static, O: IntoStatus>(
        future: F,
        finish: impl FnOnce(&mut C, F::Output) -> O + Send + 'static,
    ) -> Self {
        let work = async move {
            let output = future.await;
            Box::new(move |cx: &mut C| finish(cx, output).into_status()) as Finish<C>
        };
        Self { work: Mutex::new(Some(Box::pin(work))), wakes_driver: false }
    }

    fn work(&mut self) -> &mut Option<Work<C>> {
        self.work.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn poll(&mut self, cx: &mut C) -> Status {
        let waker = ambient::waker();
        self.wakes_driver = waker.is_some();
        let Some(work) = self.work() else { return Status::Failure };
        let mut task = Context::from_waker(waker.as_ref().unwrap_or(Waker::noop()));
        let Poll::Ready(finish) = work.as_mut().poll(&mut task) else { return Status::Running };
        self.cancel();
        Status::from(finish(cx) == Status::Success)
    }

    fn cancel(&mut self) {
        *self.work() = None;
    }

    fn need(&self) -> Wake {
        if self.wakes_driver && ambient::is_asking() { Wake::NEVER } else { Wake::POLL }
    }
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized> Action<C> for Await {
    fn tick(&mut self, _: &mut C) -> Status {
        self.poll(&mut ())
    }

    fn end(&mut self, _: &mut C, _: End) {
        self.cancel();
    }

    fn wake(&self) -> Wake {
        self.need()
    }
}

// `C` is sized and `dyn Any` is not, which keeps the two impls apart.
#[diagnostic::do_not_recommend]
impl<C> Action<C> for Await<C> {
    fn tick(&mut self, cx: &mut C) -> Status {
        self.poll(cx)
    }

    fn end(&mut self, _: &mut C, _: End) {
        self.cancel();
    }

    fn wake(&self) -> Wake {
        self.need()
    }
}

impl<C: ?Sized> fmt::Debug for Await<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Await").finish_non_exhaustive()
    }
}
