use core::hash::{Hash, Hasher};
use core::ops::RangeInclusive;
use core::time::Duration;

use pleach_macros::XmlNode;

use crate::{Children, Clock, Control, Status, Wake};

/// What a `PipelineSequence` or a `NonblockingSequence` tells its child. It is filled on each entry.
#[derive(XmlNode, Clone, Debug, Default, Eq)]
#[xml(crate = crate)]
pub struct Stage {
    #[input(name = "kept stages")]
    pub(super) kept: Option<u64>,
    #[input(name = "own stage")]
    pub(super) position: Option<u32>,
}

impl Stage {
    #[inline]
    fn is_kept(&self) -> bool {
        self.kept.zip(self.position).is_some_and(|(kept, position)| kept >> position & 1 == 1)
    }
}

/// It is no part of its node's state.
impl PartialEq for Stage {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Stage {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// Ticks its child and gives its result. As a [kept stage](super) it rests first: it is running,
/// without its child, until one period after the child's last success.
#[derive(XmlNode, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[xml(crate = crate)]
pub struct RateController {
    /// How many periods there are in a second.
    #[input(default = "10.0")]
    pub(super) hz: f64,
    pub(super) throttle: Option<Rest>,
    #[ports]
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) stage: Stage,
    #[xml(skipped)]
    #[cfg_attr(feature = "serde", serde(skip))]
    is_skipped: bool,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "Throttle"))]
pub(super) struct Rest {
    period: Duration,
    /// Zero while the child runs.
    pub(super) rests_until: Duration,
}

/// As in Nav2, a negative period has always passed. Out of line, this costs other ticks nothing.
#[inline(never)]
pub(super) fn period(hz: f64) -> Duration {
    let out_of_range = if hz < 0.0 { Duration::ZERO } else { Duration::MAX };
    Duration::try_from_secs_f64(hz.recip()).unwrap_or(out_of_range)
}

impl<C: Clock + ?Sized> Control<C> for RateController {
    const CHILDREN: RangeInclusive<usize> = 1..=1;

    #[inline]
    fn start(&mut self, _: &mut C) {
        // A pipeline that was saved in format 2 has not said which stages are kept, and its rests go on.
        let is_untold = self.stage.position.is_some() && self.stage.kept.is_none();
        if !self.stage.is_kept() && !is_untold {
            self.throttle = None;
        }
    }

    #[inline]
    fn tick(&mut self, cx: &mut C, child: &mut impl Children<C>) -> Status {
        let rest = self
            .throttle
            .get_or_insert_with(|| Rest { period: period(self.hz), rests_until: Duration::ZERO });
        if !child.is_running(0) && !Wake::at(rest.rests_until).is_due(cx.now(), false) {
            return Status::Running;
        }
        let status = child.tick(0, cx);
        self.is_skipped = child.was_skipped(0);
        rest.rests_until = match status {
            Status::Success => cx.now().saturating_add(rest.period),
            Status::Failure | Status::Running => Duration::ZERO,
        };
        status
    }

    #[inline]
    fn wake(&self) -> Option<Wake> {
        let until =
            self.throttle.as_ref().map(|rest| rest.rests_until).filter(|until| !until.is_zero());
        Some(until.map_or(Wake::NEVER, Wake::at))
    }
}

/// Ticks its child and gives its result. As a [kept stage](super) whose child has finished, it fails.
#[derive(XmlNode, Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[xml(crate = crate)]
pub struct SingleTrigger {
    has_fired: bool,
    #[ports]
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) stage: Stage,
    #[xml(skipped)]
    #[cfg_attr(feature = "serde", serde(skip))]
    is_skipped: bool,
}

impl<C: ?Sized> Control<C> for SingleTrigger {
    const CHILDREN: RangeInclusive<usize> = 1..=1;

    #[inline]
    fn start(&mut self, _: &mut C) {
        self.has_fired &= self.stage.is_kept();
    }

    #[inline]
    fn tick(&mut self, cx: &mut C, child: &mut impl Children<C>) -> Status {
        if self.has_fired {
            return Status::Failure;
        }
        let status = child.tick(0, cx);
        (self.has_fired, self.is_skipped) = (status != Status::Running, child.was_skipped(0));
        status
    }

    #[inline]
    fn wake(&self) -> Option<Wake> {
        Some(Wake::NEVER)
    }
}
