//! Work whose result the tree keeps in a binding.

use core::fmt::{self, Display};
use core::task::Poll;

use super::job::Job;
use super::reason::Reason;
use super::thread::{Cancellation, result_of};
use crate::observe::Description;
use crate::{Action, End, Produces, Status, Wake};

/// An [`Await`](super::Await) that [produces](Produces) the future's output, for
/// `let x: T = run AwaitValue::<T>::new(future)`.
///
/// | Future's output | Written | When it is ready |
/// | --- | --- | --- |
/// | `T` | `AwaitValue::<T>::new(future)` | Succeeds with the value, **even if that is `false`, `None` or an `Err`** |
/// | `Result<T, E>` | `AwaitValue::<T>::try_new(future)` | Succeeds with what is in an `Ok`, and fails on an `Err` |
///
/// ```
/// use pleach::work::AwaitValue;
/// use pleach::{Action, Produces, Status};
///
/// let mut read = AwaitValue::<u32>::try_new(async { "12".parse() });
/// assert_eq!((read.tick(&mut ()), read.take()), (Status::Success, Some(12)));
///
/// let mut read = AwaitValue::<u32>::try_new(async { "a dozen".parse() });
/// assert_eq!((read.tick(&mut ()), read.take()), (Status::Failure, None));
/// ```
pub struct AwaitValue<T> {
    job: Job<Result<T, Reason>>,
    value: Option<T>,
    reason: Reason,
}

impl<T: 'static> AwaitValue<T> {
    /// Succeeds with the future's output, whatever that is.
    pub fn new<F>(future: F) -> Self
    where
        F: IntoFuture<Output = T, IntoFuture: Send + 'static>,
    {
        Self::keeping(future.into_future(), Ok)
    }

    /// Succeeds with the value of an `Ok`, and fails on an `Err`.
    pub fn try_new<F, E: 'static>(future: F) -> Self
    where
        F: IntoFuture<Output = Result<T, E>, IntoFuture: Send + 'static>,
    {
        Self::keeping(future.into_future(), |output| output.map_err(Reason::type_of))
    }

    /// As [`try_new`](Self::try_new), and an observer hears the text of an `Err`.
    pub fn explained<F, E: Display + 'static>(future: F) -> Self
    where
        F: IntoFuture<Output = Result<T, E>, IntoFuture: Send + 'static>,
    {
        Self::keeping(future.into_future(), |output| output.map_err(Reason::text_of))
    }

    pub(super) fn keeping<F: Future + Send + 'static>(
        future: F,
        keep: impl FnOnce(F::Output) -> Result<T, Reason> + Send + 'static,
    ) -> Self {
        let job = Job::new(async move { keep(future.await) });
        Self { job, value: None, reason: Reason::default() }
    }
}

impl<C: ?Sized, T> Action<C> for AwaitValue<T> {
    fn tick(&mut self, _: &mut C) -> Status {
        let Poll::Ready(output) = self.job.poll() else { return Status::Running };
        self.value = output.and_then(|output| output.map_err(|why| self.reason = why).ok());
        self.value.is_some().into()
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

impl<T> Produces<T> for AwaitValue<T> {
    fn take(&mut self) -> Option<T> {
        self.value.take()
    }
}

impl<T> fmt::Debug for AwaitValue<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AwaitValue").finish_non_exhaustive()
    }
}

/// An [`OnThread`](super::OnThread) that [produces](Produces) the closure's result, for
/// `let x: T = run ThreadValue::<T>::new(closure)`.
///
/// As with [`AwaitValue`], `new` succeeds with any result, even an `Err`, and `try_new` does not.
///
/// ```
/// use pleach::work::ThreadValue;
/// use pleach::{Action, Produces, Status};
///
/// let mut sum = ThreadValue::<u32>::new(|_| (1..=100).sum());
/// while sum.tick(&mut ()) == Status::Running {}
/// assert_eq!(sum.take(), Some(5050));
/// ```
///
/// # Panics
///
/// The first tick panics if the system cannot start a thread.
pub struct ThreadValue<T>(AwaitValue<T>);

impl<T: Send + 'static> ThreadValue<T> {
    /// Succeeds with the closure's result, whatever that is.
    pub fn new(work: impl FnOnce(&Cancellation) -> T + Send + 'static) -> Self {
        Self(AwaitValue::new(result_of(work)))
    }

    /// Succeeds with the value of an `Ok`, and fails on an `Err`.
    pub fn try_new<E: Send + 'static>(
        work: impl FnOnce(&Cancellation) -> Result<T, E> + Send + 'static,
    ) -> Self {
        Self(AwaitValue::try_new(result_of(work)))
    }

    /// As [`try_new`](Self::try_new), and an observer hears the text of an `Err`.
    pub fn explained<E: Display + Send + 'static>(
        work: impl FnOnce(&Cancellation) -> Result<T, E> + Send + 'static,
    ) -> Self {
        Self(AwaitValue::explained(result_of(work)))
    }
}

impl<C: ?Sized, T> Action<C> for ThreadValue<T> {
    fn tick(&mut self, cx: &mut C) -> Status {
        self.0.tick(cx)
    }

    fn end(&mut self, cx: &mut C, how: End) {
        self.0.end(cx, how);
    }

    fn wake(&self) -> Wake {
        Action::<C>::wake(&self.0)
    }

    fn describe(&self, description: &mut Description<'_>) {
        Action::<C>::describe(&self.0, description);
    }
}

impl<T> Produces<T> for ThreadValue<T> {
    fn take(&mut self) -> Option<T> {
        self.0.take()
    }
}

impl<T> fmt::Debug for ThreadValue<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ThreadValue").finish_non_exhaustive()
    }
}
