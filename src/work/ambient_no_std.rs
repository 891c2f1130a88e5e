//! What is left of the ambient driver where threads have no storage of their own. The waker travels
//! through a `LocalRemote` instead.
//!
//! A driver that pre-empts another clears the flag, which costs the other one a tick at most.

use core::sync::atomic::{AtomicBool, Ordering};
use core::task::Waker;

static IS_ASKING: AtomicBool = AtomicBool::new(false);

pub(crate) fn ticking<T>(_: &Waker, tick: impl FnOnce() -> T) -> T {
    IS_ASKING.store(false, Ordering::Relaxed);
    tick()
}

/// Lets the futures that have the driver's waker tell `ask` that they need no tick.
pub(crate) fn asking<T>(ask: impl FnOnce() -> T) -> T {
    IS_ASKING.store(true, Ordering::Relaxed);
    let answer = ask();
    IS_ASKING.store(false, Ordering::Relaxed);
    answer
}

pub(crate) fn is_asking() -> bool {
    IS_ASKING.load(Ordering::Relaxed)
}
