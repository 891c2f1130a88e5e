use core::ops::RangeInclusive;
use core::sync::atomic::{Ordering, compiler_fence};

use crate::observe::Description;
use crate::{Children, Control, Status, Wake};

const TASK: usize = 0;
const RECOVERY: usize = 1;

/// Runs its first child, the task. Each time that fails, up to `retries` times, runs the second, the
/// recovery, and then the task again. Nav2 calls it `RecoveryNode`.
///
/// It succeeds when the task does. It fails when the recovery does, or the task with no retry left.
/// One child follows the other within a tick, so two that never run use up all retries in one tick.
///
/// Each run meets the recovery as new, so a [`RoundRobin`](super::RoundRobin) there starts over.
///
/// It takes exactly two children:
///
/// ```compile_fail,E0080
/// use pleach::nodes::Recovery;
///
/// pleach::tree! {
///     tree Three(ok: &mut bool) { @Recovery(1) { if *ok, do *ok = true, do *ok = false } }
/// }
///
/// Three::new().tick(&mut true);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Recovery {
    pub(super) retries: u32,
    /// How many recoveries have succeeded in this run.
    pub(super) used: u32,
}

impl Recovery {
    /// What `@Recovery(retries)` calls. With 0, the node is just its task.
    pub const fn new(retries: u32) -> Self {
        Self { retries, used: 0 }
    }
}

impl<C: ?Sized> Control<C> for Recovery {
    const CHILDREN: RangeInclusive<usize> = 2..=2;

    #[inline]
    fn renew(&mut self, new: impl FnOnce() -> Self) {
        self.retries = new().retries;
    }

    #[inline]
    fn start(&mut self, _: &mut C) {
        self.used = 0;
    }

    #[inline]
    fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        loop {
            if !children.is_running(RECOVERY) {
                match children.tick(TASK, cx) {
                    Status::Failure if self.used < self.retries => {}
                    status => return status,
                }
                if self.used == 0 {
                    children.reset(RECOVERY, cx);
                }
            }
            match children.tick(RECOVERY, cx) {
                Status::Success => self.used = self.used.saturating_add(1),
                status => return status,
            }
            // No instruction. It keeps the optimiser from loading, on every tick, all that a retry needs.
            compiler_fence(Ordering::SeqCst);
        }
    }

    #[inline]
    fn wake(&self) -> Option<Wake> {
        Some(Wake::NEVER)
    }

    fn describe(&self, description: &mut Description<'_>) {
        if self.used > 0 {
            description.note(TASK, format_args!("retry {} of {}", self.used, self.retries));
        }
    }
}
