use core::ops::RangeInclusive;

use pleach_macros::XmlNode;

use crate::observe::Description;
use crate::{Children, Control, Status, Wake};

const TASK: usize = 0;
const RECOVERY: usize = 1;

/// Gives the result of its first child, a skip too. After a failure it runs the second child and then
/// the first again, within the tick. It fails if the second fails or is skipped.
///
/// Each run meets the second child as new, so that recoveries start over for a new goal.
#[derive(XmlNode, Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[xml(crate = crate)]
pub struct RecoveryNode {
    /// How often the first child is tried again.
    #[input(default = "1")]
    pub(super) number_of_retries: u32,
    pub(super) run: Option<Run>,
    #[xml(skipped)]
    #[cfg_attr(feature = "serde", serde(skip))]
    is_skipped: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "Recovery"))]
pub(super) struct Run {
    retries: u32,
    pub(super) used: u32,
}

impl<C: ?Sized> Control<C> for RecoveryNode {
    const CHILDREN: RangeInclusive<usize> = 2..=2;

    #[inline]
    fn start(&mut self, _: &mut C) {
        self.run = None;
    }

    #[inline]
    fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        let run = self.run.get_or_insert_default();
        run.retries = self.number_of_retries;
        loop {
            if !children.is_running(RECOVERY) {
                let status = children.tick(TASK, cx);
                if status != Status::Failure || run.used >= run.retries {
                    self.is_skipped = children.was_skipped(TASK);
                    return status;
                } else if run.used == 0 {
                    children.reset(RECOVERY, cx);
                }
            }
            match children.tick(RECOVERY, cx) {
                Status::Success if children.was_skipped(RECOVERY) => return Status::Failure,
                Status::Success => run.used = run.used.saturating_add(1),
                status => return status,
            }
        }
    }

    #[inline]
    fn wake(&self) -> Option<Wake> {
        Some(Wake::NEVER)
    }

    fn describe(&self, description: &mut Description<'_>) {
        if let Some(Run { retries, used: used @ 1.. }) = self.run {
            description.note(TASK, format_args!("retry {used} of {retries}"));
        }
    }
}
