//! How an async driver's waker reaches the futures in its tree.
//!
//! It cannot travel in the context, which is the user's and which `with` replaces on the way down.

use core::cell::RefCell;
use core::task::Waker;

enum Driver {
    Absent,
    Ticking(Waker),
    Asking,
}

std::thread_local! {
    static DRIVER: RefCell<Driver> = const { RefCell::new(Driver::Absent) };
}

/// Gives `waker` to each future that `tick` polls.
pub(crate) fn ticking<T>(waker: &Waker, tick: impl FnOnce() -> T) -> T {
    scoped(Driver::Ticking(waker.clone()), tick)
}

/// Lets the futures that have the driver's waker tell `ask` that they need no tick.
///
/// Nobody else may hear that. An action that ticks an inner tree only when due, for one, is not
/// who gets woken, and would never tick it again.
pub(crate) fn asking<T>(ask: impl FnOnce() -> T) -> T {
    scoped(Driver::Asking, ask)
}

/// Hides any outer driver from the futures that `tick` polls, for a loop that gives it no turn.
pub(crate) fn blocking<T>(tick: impl FnOnce() -> T) -> T {
    scoped(Driver::Absent, tick)
}

pub(crate) fn waker() -> Option<Waker> {
    DRIVER.with_borrow(|driver| match driver {
        Driver::Ticking(waker) => Some(waker.clone()),
        Driver::Absent | Driver::Asking => None,
    })
}

pub(crate) fn is_asking() -> bool {
    DRIVER.with_borrow(|driver| matches!(driver, Driver::Asking))
}

/// Drivers nest, since a future in a tree may be driving another tree.
fn scoped<T>(driver: Driver, body: impl FnOnce() -> T) -> T {
    struct Restore(Driver);

    impl Drop for Restore {
        fn drop(&mut self) {
            DRIVER.set(core::mem::replace(&mut self.0, Driver::Absent));
        }
    }

    let _outer = Restore(DRIVER.replace(driver));
    body()
}
