use core::ops::RangeInclusive;

use pleach_macros::XmlNode;

use crate::{Children, Control, Status, Wake};

/// Each has a bit in the key that tells them whether they are kept.
const STAGES: RangeInclusive<usize> = 0..=u64::BITS as usize;

/// A sequence whose earlier stages go on being ticked beside the later ones.
///
/// Each tick begins at the first child. A running one ends the tick, unless a later one has been
/// reached in this run. The node fails when a child fails, and is skipped if all are.
#[derive(XmlNode, Clone, Debug, PartialEq, Eq, Hash)]
#[xml(crate = crate)]
pub struct PipelineSequence {
    /// How many stages this run has reached.
    reached: usize,
    /// A stage has finished in the last tick, and starts again in the next.
    restarts: bool,
    #[output(name = "kept stages")]
    pub(super) kept: Option<u64>,
    #[xml(skipped)]
    is_skipped: bool,
}

/// It is saved as a newtype, which RON tells from the struct within.
#[cfg(feature = "serde")]
mod saved {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    struct PipelineSequence(Pipeline);

    #[derive(Serialize, Deserialize)]
    struct Pipeline {
        reached: usize,
        restarts: bool,
    }

    impl Serialize for super::PipelineSequence {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let Self { reached, restarts, .. } = *self;
            PipelineSequence(Pipeline { reached, restarts }).serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for super::PipelineSequence {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Pipeline { reached, restarts } = PipelineSequence::deserialize(deserializer)?.0;
            Ok(Self { reached, restarts, kept: None, is_skipped: false })
        }
    }
}

impl<C: ?Sized> Control<C> for PipelineSequence {
    const CHILDREN: RangeInclusive<usize> = STAGES;

    #[inline]
    fn start(&mut self, _: &mut C) {
        (self.reached, self.kept) = (0, Some(0));
    }

    #[inline]
    fn tick(&mut self, cx: &mut C, stages: &mut impl Children<C>) -> Status {
        let (kept, mut skips) = (self.kept.insert(0), 0);
        self.restarts = false;
        for stage in 0..stages.len() {
            self.reached = self.reached.max(stage + 1);
            match stages.tick(stage, cx) {
                Status::Success if stages.was_skipped(stage) => skips += 1,
                Status::Success => *kept |= 1 << stage,
                Status::Running if stage + 1 < self.reached => continue,
                status => return status,
            }
            self.restarts = true;
        }
        self.is_skipped = skips == stages.len();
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

/// Ticks every child on every tick, also those that have finished. It fails at once when one fails,
/// and succeeds in a tick in which all succeed or are skipped.
#[derive(XmlNode, Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[xml(crate = crate)]
pub struct NonblockingSequence {
    #[output(name = "kept stages")]
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) kept: Option<u64>,
}

impl<C: ?Sized> Control<C> for NonblockingSequence {
    const CHILDREN: RangeInclusive<usize> = STAGES;

    #[inline]
    fn start(&mut self, _: &mut C) {
        self.kept = Some(0);
    }

    #[inline]
    fn tick(&mut self, cx: &mut C, stages: &mut impl Children<C>) -> Status {
        let (kept, mut result) = (self.kept.insert(0), Status::Success);
        for stage in 0..stages.len() {
            match stages.tick(stage, cx) {
                Status::Success => *kept |= u64::from(!stages.was_skipped(stage)) << stage,
                Status::Running => result = Status::Running,
                Status::Failure => return Status::Failure,
            }
        }
        result
    }
}

/// A sequence whose position is a key. It writes the key as it goes, and 0 when it finishes. A halt
/// leaves the key as it is, and a skipped child counts as a success.
#[derive(XmlNode, Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[xml(crate = crate)]
pub struct PersistentSequence {
    /// The child to tick next.
    #[input]
    pub(super) current_child_idx: i32,
    /// Goes to the same key, which so stays set while the children run.
    #[output(name = "next child")]
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) next: Option<i32>,
}

impl<C: ?Sized> Control<C> for PersistentSequence {
    #[inline]
    fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        let result = loop {
            let Ok(index) = usize::try_from(self.current_child_idx) else { break Status::Failure };
            if index >= children.len() {
                break Status::Success;
            }
            match children.tick(index, cx) {
                Status::Success => self.current_child_idx += 1,
                Status::Failure => break Status::Failure,
                Status::Running => return Status::Running,
            }
            self.next = Some(self.current_child_idx);
            children.exchange(self);
        };
        self.next = Some(0);
        result
    }

    /// The program may move the key at any time.
    #[inline]
    fn wake(&self) -> Option<Wake> {
        Some(Wake::POLL)
    }
}
