use crate::{Children, Control, Status, Wake};

/// A sequence whose earlier stages go on being ticked beside the later ones, as a planner goes on
/// replanning while the robot follows its path. Nav2 calls it `PipelineSequence`.
///
/// Each tick begins at the first stage. A running stage ends the tick only if this run has not yet
/// reached a later one. The node fails when any stage does, and succeeds when the last does.
///
/// Each run meets its stages as new, so a [`Throttle`](super::Throttle), `Once` or `Cooldown` in one
/// remembers from tick to tick, but not from run to run.
///
/// A stage that has succeeded starts again in the next tick, so the tree can sleep only while every
/// stage that has been reached is running.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pipeline {
    /// How many stages this run has reached.
    reached: usize,
    /// A stage succeeded in the last tick.
    restarts: bool,
}

impl Pipeline {
    /// What `@Pipeline` calls.
    pub const fn new() -> Self {
        Self { reached: 0, restarts: false }
    }
}

impl<C: ?Sized> Control<C> for Pipeline {
    #[inline]
    fn start(&mut self, _: &mut C) {
        self.reached = 0;
    }

    #[inline]
    fn tick(&mut self, cx: &mut C, stages: &mut impl Children<C>) -> Status {
        self.restarts = false;
        for stage in 0..stages.len() {
            if stage == self.reached {
                self.reached += 1;
                stages.reset(stage, cx);
            }
            match stages.tick(stage, cx) {
                Status::Success => self.restarts = true,
                Status::Running if stage + 1 < self.reached => {}
                status => return status,
            }
        }
        Status::Success
    }

    #[inline]
    fn wind_down(&mut self, _: &mut C, _: &mut impl Children<C>) -> Status {
        self.restarts = false;
        Status::Running
    }

    #[inline]
    fn wake(&self) -> Option<Wake> {
        Some(if self.restarts { Wake::POLL } else { Wake::NEVER })
    }
}
