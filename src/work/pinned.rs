//! An `async fn` that stays outside the tree, since a tree may move and a future may not.
//!
//! The function is called from an endless future, which is what gets pinned. That lets each call
//! borrow from the function, as one that owns a peripheral must.

use core::cell::Cell;
use core::convert::Infallible;
use core::future::poll_fn;
use core::pin::{Pin, pin};
use core::task::{Context, Poll, Waker};
use core::{fmt, mem};

use crate::drive::LocalRemote;

/// Pins `async fn`s or async closures where they stand, and makes each name a [`PinnedFn`].
///
/// Each takes one argument, which may be `()` or a tuple. The first argument of the macro is the
/// driver's [`LocalRemote`]. [`Call`](crate::work::Call) has an example.
#[macro_export]
macro_rules! pin_async {
    ($remote:expr, $($function:ident),+ $(,)?) => {$(
        let mailbox = $crate::work::__Mailbox::new($remote);
        let server = ::core::pin::pin!(mailbox.serve($function));
        let $function = mailbox.with(server);
    )+};
}

/// An `async fn` from `A` to `T`, which [`pin_async!`](crate::pin_async) has pinned. Keep it in the
/// context, and hand it to a [`Call`](super::Call) with `with`.
pub struct PinnedFn<'a, A = (), T = ()> {
    mailbox: &'a Mailbox<'a, A, T>,
    server: Pin<&'a mut dyn Future<Output = Infallible>>,
    /// The number of the latest call.
    call: u32,
    is_pending: bool,
}

impl<A, T> PinnedFn<'_, A, T> {
    /// Drops any earlier call, and gives the number of the new one.
    pub(super) fn begin(&mut self, argument: A) -> u32 {
        // The leaf of that call may be asleep, and has to learn that it has failed.
        if self.is_pending
            && let Some(waker) = self.waker()
        {
            waker.wake();
        }
        self.cancel(self.call);
        self.mailbox.argument.set(Some(argument));
        self.mailbox.is_wanted.set(true);
        self.call = self.call.wrapping_add(1);
        self.call
    }

    pub(super) fn is_latest(&self, call: u32) -> bool {
        self.call == call
    }

    pub(super) fn waker(&self) -> Option<Waker> {
        self.mailbox.remote.waker()
    }

    pub(super) fn poll(&mut self, waker: &Waker) -> Option<T> {
        // A server that has panicked must not be polled again by the halt that follows.
        self.is_pending = false;
        _ = self.server.as_mut().poll(&mut Context::from_waker(waker));
        let output = self.mailbox.output.take();
        self.is_pending = output.is_none();
        output
    }

    /// The future is dropped before this returns, so its guards act before any other leaf does.
    pub(super) fn cancel(&mut self, call: u32) {
        if self.is_latest(call) && mem::take(&mut self.is_pending) {
            self.mailbox.is_wanted.set(false);
            _ = self.server.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        }
    }
}

impl<A, T> fmt::Debug for PinnedFn<'_, A, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PinnedFn").field("is_pending", &self.is_pending).finish_non_exhaustive()
    }
}

/// What passes between a [`PinnedFn`] and its server.
#[doc(hidden)]
pub struct Mailbox<'a, A, T> {
    remote: &'a LocalRemote,
    argument: Cell<Option<A>>,
    is_wanted: Cell<bool>,
    output: Cell<Option<T>>,
}

impl<'a, A, T> Mailbox<'a, A, T> {
    pub fn new(remote: &'a LocalRemote) -> Self {
        let (argument, output) = (Cell::new(None), Cell::new(None));
        Self { remote, argument, is_wanted: Cell::new(false), output }
    }

    pub async fn serve(&self, mut function: impl AsyncFnMut(A) -> T) -> Infallible {
        loop {
            // No waker is needed: whoever leaves an argument polls next.
            let next = poll_fn(|_| self.argument.take().map_or(Poll::Pending, Poll::Ready));
            let mut call = pin!(function(next.await));
            poll_fn(|task| match self.is_wanted.get() {
                true => call.as_mut().poll(task).map(|output| self.output.set(Some(output))),
                false => Poll::Ready(()),
            })
            .await;
        }
    }

    pub fn with(
        &'a self,
        server: Pin<&'a mut impl Future<Output = Infallible>>,
    ) -> PinnedFn<'a, A, T> {
        PinnedFn { mailbox: self, server, call: 0, is_pending: false }
    }
}
