//! What a word means: a tag of five bits under a value.

use pleach_runtime::observe::Step;

pub(super) const TAG_BITS: u32 = 5;
pub(super) const VALUE_BITS: u32 = u32::BITS - TAG_BITS;

// The tags below these are `Mark`s, over a node.
/// The node that stops the one in the next event, or to which the next cause belongs.
pub(super) const BY: u32 = 6;
/// Opens a tick, and holds its position in [`STEPS`].
pub(super) const TICK: u32 = 7;

pub(super) const CHAR: u32 = 8;
// These close the text before them and say what it is, so half a text is never read.
pub(super) const LABEL: u32 = 9;
pub(super) const NOTE: u32 = 10;
pub(super) const REASON: u32 = 11;
/// Names the value or annotation that follows.
pub(super) const NAME: u32 = 12;
pub(super) const VALUE: u32 = 13;
pub(super) const ANNOTATION: u32 = 14;

/// The high bits of a number, which one of the next two tags ends.
pub(super) const HIGH_BITS: u32 = 15;
pub(super) const NANOSECONDS: u32 = 16;
/// The number of the next tick.
pub(super) const NUMBER: u32 = 17;

/// The first of seven tags, one for each `CauseKind`, over the cause's node.
pub(super) const CAUSE: u32 = 18;

/// The rest of the tick did not fit.
pub(crate) const OVERFLOW: u32 = 25;
/// What follows is of the tree at this position, among those that a feed has been handed.
#[cfg(feature = "feed")]
pub(crate) const SWITCH: u32 = 26;
/// The step never ended.
pub(crate) const CRASH: u32 = 27;

pub(super) const STEPS: [Step; 3] = [Step::Tick, Step::WindDown, Step::Halt];

/// The tag and the value.
pub(crate) fn split(word: u32) -> (u32, u32) {
    (word & ((1 << TAG_BITS) - 1), word >> TAG_BITS)
}

/// Where a tape's words go.
pub(crate) trait Words {
    fn push(&mut self, word: u32);

    /// How many characters one text may take.
    fn longest_text(&self) -> usize;
}
