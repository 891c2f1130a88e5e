//! What the guards that watch later siblings have seen.
//!
//! Such a guard fires only if it has seen its condition false since it last let its child in. To follow
//! that doubles the states with each guard, and seldom matters, so a search first does without.

use pleach_runtime::private::Watch;
use pleach_runtime::shape::NodeId;

use super::explorer::{Explorer, Purpose};
use super::table::Bound;

/// When a search lets a guard fire, if its condition may be anything.
#[derive(Clone, Copy, PartialEq)]
pub enum Firing {
    Exact,
    /// Whenever it is true. This has every real run, since a guard that does not fire might as well
    /// be false, and some more.
    Eager,
    /// This has only real runs, since the condition can stay false.
    Never,
}

impl Explorer<'_> {
    /// What a guard keeps of a sighting. A model never sleeps, so that is only whether it may fire.
    pub fn kept_watch(&self, guard: NodeId, seen: Watch) -> Watch {
        let is_kept = !self.setting.is_loose(guard) || matches!(self.purpose, Purpose::Film(_));
        if is_kept && matches!(seen, Watch::True | Watch::WasTrue) {
            Watch::True
        } else {
            Watch::False
        }
    }

    /// Whether a guard fires whose condition is true.
    pub fn guard_fires(&self, guard: NodeId, seen: &mut Watch, is_ready: bool) -> bool {
        let really_fires = seen.fires(is_ready);
        *seen = self.kept_watch(guard, *seen);
        if !self.setting.is_loose(guard) {
            return really_fires;
        }
        if let Purpose::Film(film) = &self.purpose {
            film.is_real.set(film.is_real.get() && really_fires == is_ready);
        }
        let never = self.setting.firing.get() == Firing::Never || self.bound.get() == Bound::Lower;
        self.way.borrow_mut().is_dropped |= never;
        is_ready
    }
}
