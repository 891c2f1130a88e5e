#[cfg(feature = "serde")]
mod saved;

use core::mem;
use core::ops::{Deref, DerefMut};
use core::time::Duration;

use crate::rng::SplitMix;
use crate::{Clock, Rng};

/// A ready-made context: your data, a clock that you set, a seeded generator and a change mark.
///
/// Keys are the fields of `T`, so a wrong key or type is a compile error. Nothing here reads the
/// system's clock or entropy: equal inputs give equal runs, on every platform.
///
/// ```
/// # use core::time::Duration;
/// # use pleach_runtime::Blackboard;
/// struct Npc { health: u8 }
///
/// let mut board = Blackboard::new(Npc { health: 100 }).with_seed(7);
/// board.advance(Duration::from_millis(16));
/// board.edit().health -= 10;
///
/// assert_eq!(board.health, 90);
/// assert!(board.take_changed());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Blackboard<T> {
    /// Your data, which `Deref` and `DerefMut` reach too. Neither way marks a change.
    pub data: T,
    now: Duration,
    rng: SplitMix,
    changed: bool,
}

impl<T> Blackboard<T> {
    /// A blackboard at time zero, with seed 0 and no change marked.
    pub const fn new(data: T) -> Self {
        Self { data, now: Duration::ZERO, rng: SplitMix(0), changed: false }
    }

    /// Restarts the generator from `seed`. Every seed is as good as any other.
    #[must_use]
    pub const fn with_seed(mut self, seed: u64) -> Self {
        self.rng = SplitMix(seed);
        self
    }

    /// The time on the clock.
    pub const fn now(&self) -> Duration {
        self.now
    }

    /// Moves the clock on by `dt`, stopping at `Duration::MAX`.
    pub const fn advance(&mut self, dt: Duration) {
        self.now = self.now.saturating_add(dt);
    }

    /// Sets the clock.
    pub const fn set_now(&mut self, now: Duration) {
        self.now = now;
    }

    /// The data, for a change that should wake a tree waiting for
    /// [`Wake::ON_CHANGE`](crate::Wake::ON_CHANGE).
    pub const fn edit(&mut self) -> &mut T {
        self.mark_changed();
        &mut self.data
    }

    /// Marks a change, as [`edit`](Self::edit) does.
    pub const fn mark_changed(&mut self) {
        self.changed = true;
    }

    /// Whether a change is marked.
    pub const fn is_changed(&self) -> bool {
        self.changed
    }

    /// Clears the change mark, and says whether it was set.
    ///
    /// A driver calls this *before* a tick, so that a change made by a leaf counts in the next round.
    pub const fn take_changed(&mut self) -> bool {
        mem::replace(&mut self.changed, false)
    }
}

impl<T> Deref for Blackboard<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.data
    }
}

impl<T> DerefMut for Blackboard<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.data
    }
}

#[diagnostic::do_not_recommend]
impl<T> Clock for Blackboard<T> {
    #[inline]
    fn now(&self) -> Duration {
        self.now
    }
}

#[diagnostic::do_not_recommend]
impl<T> Rng for Blackboard<T> {
    #[inline]
    fn next_u32(&mut self) -> u32 {
        self.rng.next_u32()
    }
}
