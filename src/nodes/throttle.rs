use core::ops::RangeInclusive;
use core::time::Duration;

use crate::{Children, Clock, Control, Status, Wake};

/// After its one child has succeeded, succeeds without it for a period. Nav2 calls it
/// `RateController`.
///
/// At any other time it is its child, so a failure starts no rest. `Cooldown` differs in that it
/// *fails* while it rests.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Throttle {
    pub(crate) period: Duration,
    rests_until: Duration,
}

impl Throttle {
    /// What `@Throttle(period)` calls.
    pub const fn new(period: Duration) -> Self {
        Self { period, rests_until: Duration::ZERO }
    }
}

impl<C: Clock + ?Sized> Control<C> for Throttle {
    const CHILDREN: RangeInclusive<usize> = 1..=1;

    #[inline]
    fn renew(&mut self, new: impl FnOnce() -> Self) {
        self.period = new().period;
    }

    #[inline]
    fn tick(&mut self, cx: &mut C, child: &mut impl Children<C>) -> Status {
        // The clock may step back while the child runs.
        if !child.is_running(0) && !Wake::at(self.rests_until).is_due(cx.now(), false) {
            return Status::Success;
        }
        let status = child.tick(0, cx);
        if status == Status::Success {
            self.rests_until = cx.now().saturating_add(self.period);
        }
        status
    }

    #[inline]
    fn wake(&self) -> Option<Wake> {
        Some(Wake::NEVER)
    }
}
