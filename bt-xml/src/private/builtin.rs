//! The arithmetic of built-in nodes.

use core::time::Duration;

use super::fault::Fault;

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn millis(length: u32) -> Duration {
    Duration::from_millis(length.into())
}

/// A `Timeout` of 0 never passes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn time_limit(length: u32) -> Duration {
    if length == 0 { Duration::MAX } else { millis(length) }
}

/// How each of a parallel's `N` children has finished, if it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tally<const N: usize> {
    pub(crate) succeeded: [Option<bool>; N],
    successes: u16,
    failures: u16,
}

impl<const N: usize> Tally<N> {
    pub const NEW: Self = Self { succeeded: [None; N], successes: 0, failures: 0 };

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn has_finished(&self, child: usize) -> bool {
        matches!(self.succeeded.get(child), Some(Some(_)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn note(&mut self, child: usize, succeeded: bool) {
        if let Some(result @ None) = self.succeeded.get_mut(child) {
            *result = Some(succeeded);
            *if succeeded { &mut self.successes } else { &mut self.failures } += 1;
        }
    }
}

/// How many of a parallel's children have succeeded, and how many have failed.
pub trait Counts {
    fn counts(&self) -> [u16; 2];
}

impl<const N: usize> Counts for Tally<N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn counts(&self) -> [u16; 2] {
        [self.successes, self.failures]
    }
}

/// The thresholds of a parallel, and how many children this tick has skipped.
pub struct Quorum {
    children: u16,
    successes: u16,
    failures: u16,
    /// A negative threshold counts back from all, and takes a skip for a success.
    counts_skips: bool,
    skipped: u16,
}

impl Quorum {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(children: u16, successes: i32, failures: i32) -> Result<Self, Fault> {
        let threshold = |count: i32| {
            let count = if count < 0 { (count + 1 + i32::from(children)).max(0) } else { count };
            u16::try_from(count).ok().filter(|&count| count <= children).ok_or(Fault::Threshold)
        };
        let counts_skips = successes < 0;
        let (successes, failures) = (threshold(successes)?, threshold(failures)?);
        Ok(Self { children, successes, failures, counts_skips, skipped: 0 })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn skip(&mut self) {
        self.skipped += 1;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_skipped(&self) -> bool {
        self.skipped == self.children
    }

    /// Whether a `Parallel` has succeeded, once that is decided.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn verdict(&self, tally: &impl Counts) -> Option<bool> {
        let [successes, failures] = tally.counts();
        let skipped = if self.counts_skips { self.skipped } else { 0 };
        if successes.saturating_add(skipped) >= self.successes {
            return Some(true);
        }
        (failures == self.failures || failures > self.children - self.successes).then_some(false)
    }

    /// The same for a `ParallelAll`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn verdict_of_all(&self, tally: &impl Counts) -> Option<bool> {
        let [successes, failures] = tally.counts();
        let is_over = successes.saturating_add(failures) >= self.children - self.skipped;
        is_over.then_some(failures < self.failures)
    }
}
