//! Trees so wide that the compiler has to split their enums and their functions.

use super::Grower;
use crate::trees::{Kind, Node, Pace, Run, Time, With};

/// Each is the seed of one wide tree.
pub const WIDE_SEEDS: [u64; 2] = [u64::MAX - 1, u64::MAX];

impl Grower {
    /// A `Fallback` with 104 watching guards, and 208 places to stop at in all.
    pub(super) fn wide_fallback(&mut self) -> Node {
        let mut children = Vec::new();
        for index in 0..208 {
            let mut child = self.stopping_place(index);
            if index < 104 {
                if index % 26 == 25 {
                    child = self.finish(Kind::Cooldown(Time::Millis(200)), vec![child]);
                }
                let guard = self.guard(true);
                child = self.finish(guard, vec![child]);
            }
            children.push(child);
        }
        let fallback = self.finish(Kind::Fallback, children);
        self.finish(Kind::Timeout(Time::Millis(600)), vec![fallback])
    }

    /// A `ReactiveSequence` of 132 children.
    pub(super) fn wide_reactive(&mut self) -> Node {
        let child = |index: usize| match index % 4 {
            3 => self.stopping_place(index / 4),
            _ => self.finish(Kind::If, Vec::new()),
        };
        let children = (0..132).map(child).collect();
        self.finish(Kind::ReactiveSequence, children)
    }

    /// Mostly a `do`, which is the quickest to build.
    fn stopping_place(&mut self, index: usize) -> Node {
        let action = Kind::Run(Run { pace: Pace::Ticks, with: With::Nothing });
        self.finish(if index % 8 == 7 { action } else { Kind::Do }, Vec::new())
    }
}
