use alloc::sync::Arc;
use core::any::Any;
use core::fmt::{self, Display};
use core::future::poll_fn;
use core::panic::AssertUnwindSafe;
use core::sync::atomic::{AtomicBool, Ordering};
use core::task::Poll;
use std::sync::mpsc;
use std::{panic, thread};

use super::{Await, AwaitValue};
use crate::bell::Bell;
use crate::observe::Description;
use crate::{Action, End, IntoStatus, Produces, Status, Wake};

/// An action that calls a closure on a new thread, and runs until it has returned.
///
/// The thread starts on the first tick. Halting or dropping the action never waits for it: the
/// thread is detached, its [`Cancellation`] is requested, and its result is thrown away. If the
/// closure panics before that, the panic goes on from the tick that would have had its result.
///
/// As with [`Await`], the type is `OnThread` for any context, or `OnThread<C>` to hand the result to
/// a `C`, and an [`AsyncLoop`](crate::drive::AsyncLoop) sleeps until the result is there.
///
/// ```
/// use pleach::work::{Cancellation, OnThread};
/// use pleach::{Status, tree};
///
/// fn factor(number: u64, cancellation: &Cancellation) -> Option<u64> {
///     (2..number).take_while(|_| !cancellation.is_requested()).find(|it| number % it == 0)
/// }
///
/// tree! {
///     tree Factor(found: &mut u64, number: u64) {
///         run OnThread::<u64>::then(
///             move |cancellation| factor(number, cancellation),
///             |found, factor| factor.map(|it| *found = it),
///         )
///     }
/// }
///
/// let (mut tree, mut found) = (Factor::new(10_403), 0);
/// while tree.tick(&mut found) == Status::Running {}
/// assert_eq!(found, 101);
/// ```
///
/// # Panics
///
/// The first tick panics if the system cannot start a thread, as [`thread::spawn`] does.
pub struct OnThread<C: ?Sized = dyn Any>(Await<C>);

impl OnThread {
    /// Takes its status from the closure's result, as [`Await::new`] does from a future's output.
    pub fn new<T: IntoStatus + Send + 'static>(
        work: impl FnOnce(&Cancellation) -> T + Send + 'static,
    ) -> Self {
        Self(Await::new(result_of(work)))
    }

    /// As [`new`](Self::new), and an observer hears the text of an `Err`.
    pub fn explained<T: IntoStatus + Send + 'static, E: Display + Send + 'static>(
        work: impl FnOnce(&Cancellation) -> Result<T, E> + Send + 'static,
    ) -> Self {
        Self(Await::explained(result_of(work)))
    }
}

impl<C> OnThread<C> {
    /// Calls `finish`, on the ticking thread, with the context and the closure's result, as
    /// [`Await::then`] does.
    pub fn then<T: Send + 'static, O: IntoStatus>(
        work: impl FnOnce(&Cancellation) -> T + Send + 'static,
        finish: impl FnOnce(&mut C, T) -> O + Send + 'static,
    ) -> Self {
        Self(Await::then(result_of(work), finish))
    }

    /// As [`then`](Self::then), and an observer hears the text of an `Err` from `finish`.
    pub fn then_explained<T: Send + 'static, O: IntoStatus, E: Display>(
        work: impl FnOnce(&Cancellation) -> T + Send + 'static,
        finish: impl FnOnce(&mut C, T) -> Result<O, E> + Send + 'static,
    ) -> Self {
        Self(Await::then_explained(result_of(work), finish))
    }
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, Receiver: ?Sized> Action<C> for OnThread<Receiver>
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

impl<C: ?Sized> fmt::Debug for OnThread<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OnThread").finish_non_exhaustive()
    }
}

/// An [`OnThread`] that [produces](Produces) the closure's result, for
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

/// Tells the closure of an [`OnThread`] that its result is no longer wanted.
///
/// The default is one that is never requested, for calling the same function directly.
#[derive(Debug, Default)]
pub struct Cancellation {
    requested: AtomicBool,
}

impl Cancellation {
    /// Whether the action has been halted or dropped. Long work should look now and then.
    pub fn is_requested(&self) -> bool {
        self.requested.load(Ordering::Acquire)
    }
}

#[derive(Default)]
struct Link {
    cancellation: Cancellation,
    done: Bell,
}

/// The tree's end of a [`Link`].
struct Waiting(Arc<Link>);

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.done.disconnect();
        self.0.cancellation.requested.store(true, Ordering::Release);
    }
}

async fn result_of<T: Send + 'static>(work: impl FnOnce(&Cancellation) -> T + Send + 'static) -> T {
    let waiting = Waiting(Arc::default());
    let link = Arc::clone(&waiting.0);
    let (sender, receiver) = mpsc::sync_channel(1);
    thread::spawn(move || {
        let result = panic::catch_unwind(AssertUnwindSafe(|| work(&link.cancellation)));
        if sender.send(result).is_ok() {
            link.done.ring();
        }
    });
    poll_fn(move |task| {
        // Connecting first means that a result which this look misses still rings.
        waiting.0.done.connect(task.waker());
        match receiver.try_recv() {
            Ok(Ok(result)) => Poll::Ready(result),
            Ok(Err(payload)) => panic::resume_unwind(payload),
            Err(_) => Poll::Pending,
        }
    })
    .await
}

#[cfg(feature = "serde")]
crate::save_afresh!(impl[C: ?Sized] OnThread<C>);
#[cfg(feature = "serde")]
crate::save_afresh!(impl[T] ThreadValue<T>);
