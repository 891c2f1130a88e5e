//! Tasks on tokio, which a halt aborts.

use core::any::Any;
use core::fmt::{self, Display};
use core::pin::Pin;
use core::task::{Context, Poll};
use std::panic;

use tokio::task::JoinHandle;

use super::reason::{Reason, explain, judge};
use super::{Await, AwaitValue};
use crate::observe::Description;
use crate::{Action, End, IntoStatus, Produces, Status, Wake};

/// An action that runs until a task of tokio's has ended. Halting or dropping it aborts the task.
///
/// If the task panics, the panic goes on from the tick. If someone else aborts it, the action fails.
/// As with [`Await`], the type is `Spawned` for any context, or `Spawned<C>` to hand the output to a `C`.
///
/// ```
/// use pleach::drive::AsyncLoop;
/// use pleach::work::Spawned;
/// use pleach::{Blackboard, End, tree};
///
/// # async fn upload_logs() { std::future::pending().await }
/// tree! {
///     tree Upload(_board: &mut Blackboard<()>) {
///         Timeout(20ms) { run Spawned::new(tokio::spawn(upload_logs())) }
///     }
/// }
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() {
/// let mut board = Blackboard::new(());
/// let end = AsyncLoop::new(tokio::time::sleep).run(Upload::new(), &mut board).await;
/// assert_eq!(end, End::Failure);
/// # }
/// ```
pub struct Spawned<C: ?Sized = dyn Any>(Await<C>);

impl Spawned {
    /// Takes its status from the task's output, as [`Await::new`] does from a future's.
    pub fn new<T: IntoStatus + Send + 'static>(task: JoinHandle<T>) -> Self {
        Self(Await::boxed(AbortOnDrop(task), |_, output| judge(output?)))
    }

    /// As [`new`](Self::new), and an observer hears the text of an `Err`.
    pub fn explained<T: IntoStatus + Send + 'static, E: Display + Send + 'static>(
        task: JoinHandle<Result<T, E>>,
    ) -> Self {
        Self(Await::boxed(AbortOnDrop(task), |_, output| explain(output?)))
    }
}

impl<C> Spawned<C> {
    /// Calls `finish`, within the tick, with the context and the task's output, as
    /// [`Await::then`] does.
    pub fn then<T: Send + 'static, O: IntoStatus>(
        task: JoinHandle<T>,
        finish: impl FnOnce(&mut C, T) -> O + Send + 'static,
    ) -> Self {
        Self(Await::boxed(AbortOnDrop(task), |cx, output| judge(finish(cx, output?))))
    }

    /// As [`then`](Self::then), and an observer hears the text of an `Err` from `finish`.
    pub fn then_explained<T: Send + 'static, O: IntoStatus, E: Display>(
        task: JoinHandle<T>,
        finish: impl FnOnce(&mut C, T) -> Result<O, E> + Send + 'static,
    ) -> Self {
        Self(Await::boxed(AbortOnDrop(task), |cx, output| explain(finish(cx, output?))))
    }
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, Receiver: ?Sized> Action<C> for Spawned<Receiver>
where
    Await<Receiver>: Action<C>,
{
    fn tick(&mut self, cx: &mut C) -> Status {
        self.0.tick(cx)
    }

    fn end(&mut self, cx: &mut C, how: End) {
        self.0.end(cx, how);
    }

    fn wake(&self) -> Wake {
        self.0.wake()
    }

    fn describe(&self, description: &mut Description<'_>) {
        self.0.describe(description);
    }
}

impl<C: ?Sized> fmt::Debug for Spawned<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spawned").finish_non_exhaustive()
    }
}

/// A [`Spawned`] that [produces](Produces) the task's output, for
/// `let x: T = run SpawnedValue::<T>::new(task)`.
///
/// As with [`AwaitValue`], `new` succeeds with any output, even an `Err`, and `try_new` does not.
pub struct SpawnedValue<T>(AwaitValue<T>);

impl<T: Send + 'static> SpawnedValue<T> {
    /// Succeeds with the task's output, whatever that is.
    pub fn new(task: JoinHandle<T>) -> Self {
        Self(AwaitValue::keeping(AbortOnDrop(task), |output| output))
    }

    /// Succeeds with the value of an `Ok`, and fails on an `Err`.
    pub fn try_new<E: Send + 'static>(task: JoinHandle<Result<T, E>>) -> Self {
        Self(AwaitValue::keeping(AbortOnDrop(task), |output| output?.map_err(Reason::type_of)))
    }

    /// As [`try_new`](Self::try_new), and an observer hears the text of an `Err`.
    pub fn explained<E: Display + Send + 'static>(task: JoinHandle<Result<T, E>>) -> Self {
        Self(AwaitValue::keeping(AbortOnDrop(task), |output| output?.map_err(Reason::text_of)))
    }
}

impl<C: ?Sized, T> Action<C> for SpawnedValue<T> {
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

impl<T> Produces<T> for SpawnedValue<T> {
    fn take(&mut self) -> Option<T> {
        self.0.take()
    }
}

impl<T> fmt::Debug for SpawnedValue<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SpawnedValue").finish_non_exhaustive()
    }
}

struct AbortOnDrop<T>(JoinHandle<T>);

impl<T> Future for AbortOnDrop<T> {
    type Output = Result<T, Reason>;

    fn poll(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<Self::Output> {
        Pin::new(&mut self.0).poll(task).map_err(|error| match error.try_into_panic() {
            Ok(payload) => panic::resume_unwind(payload),
            Err(aborted) => Reason::text_of(aborted),
        })
    }
}

impl<T> Drop for AbortOnDrop<T> {
    fn drop(&mut self) {
        self.0.abort();
    }
}

#[cfg(feature = "serde")]
crate::save_afresh!(impl[C: ?Sized] Spawned<C>);
#[cfg(feature = "serde")]
crate::save_afresh!(impl[T] SpawnedValue<T>);
