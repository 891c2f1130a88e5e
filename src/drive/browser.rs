//! On `wasm32-unknown-unknown` the standard library can neither tell the time nor sleep. A driver
//! that would need it to has a type that cannot run.

use core::time::Duration;

use super::time::Rate;
use super::{Remote, TickLoop};

/// A driver that cannot run on this target until it is given a clock.
#[derive(Debug)]
pub struct NeedsClock<D>(D);

/// Nothing implements this. It carries the error's text.
#[diagnostic::on_unimplemented(
    message = "this driver has no clock on wasm32-unknown-unknown",
    label = "the standard library cannot tell the time or sleep here",
    note = "in a browser, use `AsyncLoop` and turn on pleach's feature `web`",
    note = "elsewhere, give the driver a clock with `.with_clock(..)`"
)]
pub trait HasClock {}

#[doc(hidden)]
impl<D> NeedsClock<D> {
    pub fn run<C: HasClock + ?Sized, R>(&mut self, _: impl Sized, _: &mut C) -> R {
        unreachable!()
    }

    pub fn run_with<C: HasClock + ?Sized, R>(
        &mut self,
        _: impl Sized,
        _: &mut C,
        _: impl Sized,
    ) -> R {
        unreachable!()
    }

    pub fn run_with_tree<C: HasClock + ?Sized, R>(
        &mut self,
        _: impl Sized,
        _: &mut C,
        _: impl Sized,
    ) -> R {
        unreachable!()
    }

    pub fn remote(&self) -> Remote
    where
        D: HasClock,
    {
        unreachable!()
    }
}

impl TickLoop {
    /// A loop that ticks `rate` times a second, once it has a clock. Panics if `rate` is zero.
    #[track_caller]
    pub fn hz(rate: u32) -> NeedsClock<Self> {
        NeedsClock(Self::new(Rate::hz(rate)))
    }

    /// A loop that ticks once in each `period`, once it has a clock. Panics if `period` is zero.
    #[track_caller]
    pub fn every(period: Duration) -> NeedsClock<Self> {
        NeedsClock(Self::new(Rate::every(period)))
    }
}

impl NeedsClock<TickLoop> {
    /// See [`TickLoop::with_clock`].
    pub fn with_clock(
        self,
        now: impl Fn() -> Duration + Send + Sync + 'static,
        sleep: impl FnMut(Duration) + Send + 'static,
    ) -> TickLoop {
        self.0.with_clock(now, sleep)
    }

    /// See [`TickLoop::simulated`].
    pub fn simulated(self) -> TickLoop {
        self.0.simulated()
    }
}

#[cfg(not(feature = "web"))]
mod without_web {
    use core::time::Duration;

    use super::NeedsClock;
    use crate::drive::AsyncLoop;

    impl<S: FnMut(Duration) -> F, F: Future> AsyncLoop<S> {
        /// A driver that sleeps with the executor's own function, once it has a clock.
        pub fn new(sleep: S) -> NeedsClock<Self> {
            NeedsClock(Self::on_system_clock(sleep))
        }
    }

    impl<S: FnMut(Duration) -> F, F: Future> NeedsClock<AsyncLoop<S>> {
        /// See [`AsyncLoop::poll_every`].
        #[must_use]
        #[track_caller]
        pub fn poll_every(self, period: Duration) -> Self {
            Self(self.0.poll_every(period))
        }

        /// See [`AsyncLoop::with_clock`].
        pub fn with_clock(
            self,
            now: impl Fn() -> Duration + Send + Sync + 'static,
        ) -> AsyncLoop<S> {
            self.0.with_clock(now)
        }
    }
}
