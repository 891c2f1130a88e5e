//! Reaching what has started and lies in a local, where no later halt would find it.

use core::mem;

/// Calls `rescue` if a panic passes before [`disarm`](Self::disarm).
///
/// It is never dropped otherwise, so what it has `lent` must be only references and plain values.
pub struct OnPanic<T, F: FnMut(&mut T)> {
    pub lent: T,
    rescue: F,
}

impl<T, F: FnMut(&mut T)> OnPanic<T, F> {
    #[inline(always)]
    pub fn new(lent: T, rescue: F) -> Self {
        Self { lent, rescue }
    }

    #[inline(always)]
    pub fn disarm(self) {
        mem::forget(self);
    }
}

impl<T, F: FnMut(&mut T)> Drop for OnPanic<T, F> {
    #[inline(always)]
    fn drop(&mut self) {
        halt_despite_panics(&mut || (self.rescue)(&mut self.lent));
    }
}

/// Repeats a `halt` until it gets through. Each one that panics has ended one action of a tree.
#[cfg(feature = "std")]
#[cold]
pub fn halt_despite_panics(halt: &mut dyn FnMut()) {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    /// An action that wraps another might panic for ever.
    const MOST_HALTS: usize = 1000;

    (0..MOST_HALTS).any(|_| catch_unwind(AssertUnwindSafe(&mut *halt)).is_ok());
}

/// Only `std` can catch a panic.
#[cfg(not(feature = "std"))]
#[inline]
pub fn halt_despite_panics(halt: &mut dyn FnMut()) {
    halt();
}
