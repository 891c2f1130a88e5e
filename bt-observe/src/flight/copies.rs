//! When a heading is written again, since no tick can be shown without one.
//!
//! The second copy follows the first at once, for a short recording. After that the distance
//! doubles, so that a hole of any size leaves a copy, at little cost.

use alloc::collections::BTreeMap;

/// A disk's block.
const LEAST_DISTANCE: u64 = 4096;

/// Those in one file, for each part of the run.
#[derive(Default)]
pub(super) struct Copies {
    of_parts: BTreeMap<usize, Offsets>,
    has_no_spares: bool,
}

struct Offsets {
    first: u64,
    next: u64,
}

impl Copies {
    /// For a file so small that they would crowd out its ticks.
    pub(super) fn without_spares() -> Self {
        Self { has_no_spares: true, ..Self::default() }
    }

    pub(super) fn has(&self, part: usize) -> bool {
        self.of_parts.contains_key(&part)
    }

    /// The offset from which the next tick of this part takes a copy.
    pub(super) fn due(&self, part: usize) -> u64 {
        self.of_parts.get(&part).map_or(0, |it| if self.has_no_spares { u64::MAX } else { it.next })
    }

    /// A copy has been written, up to `end`.
    pub(super) fn count(&mut self, part: usize, end: u64) {
        (self.of_parts.entry(part))
            .and_modify(|it| it.next = end + LEAST_DISTANCE.max(end - it.first))
            .or_insert(Offsets { first: end, next: end });
    }
}
