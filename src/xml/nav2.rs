//! The nodes of [`nodes`], under the names and with the ports that Nav2 gives them.

use core::ops::RangeInclusive;
use core::time::Duration;

use pleach_macros::XmlNode;

use crate::nodes::{self, Pipeline, Recovery, Throttle};
use crate::observe::Description;
use crate::{Children, Clock, Control, Status, Wake};

/// [`Recovery`]: runs its first child, and after each failure its second and then the first again.
#[derive(XmlNode, Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[xml(crate = crate)]
pub struct RecoveryNode {
    /// How often the first child is tried again.
    #[input(default = "1")]
    number_of_retries: u32,
    run: Option<Recovery>,
}

impl<C: ?Sized> Control<C> for RecoveryNode {
    const CHILDREN: RangeInclusive<usize> = <Recovery as Control<C>>::CHILDREN;

    #[inline]
    fn start(&mut self, _: &mut C) {
        self.run = Some(Recovery::new(self.number_of_retries));
    }

    #[inline]
    fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        self.run.as_mut().map_or(Status::Failure, |run| run.tick(cx, children))
    }

    #[inline]
    fn wake(&self) -> Option<Wake> {
        Control::<C>::wake(self.run.as_ref()?)
    }

    fn describe(&self, description: &mut Description<'_>) {
        if let Some(run) = &self.run {
            Control::<C>::describe(run, description);
        }
    }
}

/// [`Pipeline`]: a sequence whose earlier stages go on being ticked beside the later ones.
#[derive(XmlNode, Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[xml(crate = crate)]
pub struct PipelineSequence(Pipeline);

impl<C: ?Sized> Control<C> for PipelineSequence {
    #[inline]
    fn start(&mut self, cx: &mut C) {
        self.0.start(cx);
    }

    #[inline]
    fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        self.0.tick(cx, children)
    }

    #[inline]
    fn wind_down(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        self.0.wind_down(cx, children)
    }

    #[inline]
    fn wake(&self) -> Option<Wake> {
        Control::<C>::wake(&self.0)
    }
}

/// [`nodes::RoundRobin`]: a fallback that begins each run after the child that finished last.
#[derive(XmlNode, Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[xml(crate = crate)]
pub struct RoundRobin {
    /// Whether the first child follows the last, so that only a failure of all in a row fails the node.
    #[input(default = "false")]
    wrap_around: bool,
    turns: nodes::RoundRobin,
    failures: usize,
}

impl<C: ?Sized> Control<C> for RoundRobin {
    #[inline]
    fn start(&mut self, _: &mut C) {
        self.failures = 0;
    }

    #[inline]
    fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        if !self.wrap_around {
            return self.turns.tick(cx, children);
        }
        while self.failures < children.len() {
            self.turns.next %= children.len();
            let status = children.tick(self.turns.next, cx);
            self.turns.next += usize::from(status != Status::Running);
            if status != Status::Failure {
                return status;
            }
            self.failures += 1;
        }
        self.turns = nodes::RoundRobin::new();
        Status::Failure
    }

    #[inline]
    fn wake(&self) -> Option<Wake> {
        Control::<C>::wake(&self.turns)
    }
}

/// [`Throttle`]: after its child has succeeded, succeeds without it for one period.
#[derive(XmlNode, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[xml(crate = crate)]
pub struct RateController {
    /// How many periods there are in a second.
    #[input(default = "10.0")]
    hz: f64,
    throttle: Option<Throttle>,
}

impl<C: Clock + ?Sized> Control<C> for RateController {
    const CHILDREN: RangeInclusive<usize> = <Throttle as Control<C>>::CHILDREN;

    #[inline]
    fn start(&mut self, _: &mut C) {
        let period = Duration::try_from_secs_f64(self.hz.recip()).unwrap_or(Duration::MAX);
        self.throttle.get_or_insert(Throttle::new(period)).period = period;
    }

    #[inline]
    fn tick(&mut self, cx: &mut C, child: &mut impl Children<C>) -> Status {
        self.throttle.as_mut().map_or(Status::Failure, |throttle| throttle.tick(cx, child))
    }

    #[inline]
    fn wake(&self) -> Option<Wake> {
        Control::<C>::wake(self.throttle.as_ref()?)
    }
}
