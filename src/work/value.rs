use core::fmt::{self, Display};
use core::task::Poll;

use super::job::Job;
use super::reason::Reason;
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

#[cfg(feature = "serde")]
crate::save_afresh!(impl[T] AwaitValue<T>);
