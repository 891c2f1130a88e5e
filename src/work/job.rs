use alloc::boxed::Box;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};
use std::sync::{Mutex, PoisonError};

use super::ambient;
use crate::Wake;

type Boxed<T> = Pin<Box<dyn Future<Output = T> + Send>>;

/// A future that ticks poll.
pub(super) struct Job<T> {
    /// Never locked. The mutex makes the tree `Sync`, which few futures are.
    future: Mutex<Option<Boxed<T>>>,
    wakes_driver: bool,
}

impl<T> Job<T> {
    pub(super) fn new(future: impl Future<Output = T> + Send + 'static) -> Self {
        Self { future: Mutex::new(Some(Box::pin(future))), wakes_driver: false }
    }

    /// Gives `None` once the output has been given, or the job cancelled.
    pub(super) fn poll(&mut self) -> Poll<Option<T>> {
        let waker = ambient::waker();
        self.wakes_driver = waker.is_some();
        let Some(future) = self.future() else { return Poll::Ready(None) };
        let poll = match &waker {
            Some(waker) => future.as_mut().poll(&mut Context::from_waker(waker)),
            None => poll_without_driver(future),
        };
        if poll.is_ready() {
            self.cancel();
        }
        poll.map(Some)
    }

    pub(super) fn cancel(&mut self) {
        *self.future() = None;
    }

    pub(super) fn wake(&self) -> Wake {
        if self.wakes_driver && ambient::is_asking() { Wake::NEVER } else { Wake::POLL }
    }

    fn future(&mut self) -> &mut Option<Boxed<T>> {
        self.future.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

fn poll_without_driver<T>(future: &mut Boxed<T>) -> Poll<T> {
    // tokio refills a task's budget when the task yields, which a blocking loop never does.
    #[cfg(feature = "tokio")]
    let future = &mut tokio::task::unconstrained(future);
    Pin::new(future).poll(&mut Context::from_waker(Waker::noop()))
}
