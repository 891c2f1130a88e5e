use core::fmt::{self, Display};
use core::time::Duration;

use pleach_runtime::observe::{Cause, Event, Observer, Step};
use pleach_runtime::shape::NodeId;

use super::word::{self, STEPS, TAG_BITS, VALUE_BITS, Words};
use crate::mark::{CauseKind, Mark};
use crate::printable::map_chars;

/// A parameter is written in every tick, and may be a whole map.
const LONGEST_VALUE: usize = 200;

/// Turns what an observer hears into words. Its owner opens each tick.
pub(crate) struct Tape<W>(pub(crate) W);

impl<W: Words> Tape<W> {
    #[inline]
    pub(crate) fn tick(&mut self, step: Step) {
        self.push(word::TICK, STEPS.iter().position(|&known| known == step).unwrap_or(0));
    }

    /// Gives the next tick its number, where ticks before it may be lost.
    #[cfg(feature = "feed")]
    pub(crate) fn renumber(&mut self, number: u64) {
        self.number(word::NUMBER, number);
    }

    #[cfg(feature = "feed")]
    pub(crate) fn switch(&mut self, tree: usize) {
        self.push(word::SWITCH, tree);
    }

    pub(crate) fn annotation(&mut self, name: &dyn Display, value: &dyn Display) {
        self.text(name, usize::MAX, word::NAME, 0);
        self.text(value, usize::MAX, word::ANNOTATION, 0);
    }

    #[inline]
    fn push(&mut self, tag: u32, value: usize) {
        self.0.push((value as u32) << TAG_BITS | tag);
    }

    fn number(&mut self, tag: u32, number: u64) {
        for high in [number >> (2 * VALUE_BITS), number >> VALUE_BITS] {
            if high > 0 {
                self.push(word::HIGH_BITS, high as usize);
            }
        }
        self.push(tag, number as usize);
    }

    /// Apart, so that the usual event is small enough to inline.
    #[cold]
    fn stop(&mut self, node: NodeId, mark: Mark, by: NodeId) {
        self.push(word::BY, by.index());
        self.push(mark as u32, node.index());
    }

    fn text(&mut self, text: &dyn Display, longest: usize, tag: u32, value: usize) {
        let mut room = longest.min(self.0.longest_text());
        let written = map_chars(text, |c| {
            room = room.checked_sub(1).ok_or(fmt::Error)?;
            self.push(word::CHAR, c as usize);
            Ok(())
        });
        if written.is_err() {
            self.push(word::CHAR, '…' as usize);
        }
        self.push(tag, value);
    }
}

impl<W: Words> Observer for Tape<W> {
    fn time(&mut self, now: Duration) {
        self.number(word::NANOSECONDS, now.as_nanos().try_into().unwrap_or(u64::MAX));
    }

    #[inline]
    fn event(&mut self, node: NodeId, event: Event) {
        match Mark::of(event) {
            (mark, None) => self.push(mark as u32, node.index()),
            (mark, Some(by)) => self.stop(node, mark, by),
        }
    }

    fn label(&mut self, node: NodeId, text: &dyn Display) {
        self.text(text, usize::MAX, word::LABEL, node.index());
    }

    fn note(&mut self, node: NodeId, text: &dyn Display) {
        self.text(text, usize::MAX, word::NOTE, node.index());
    }

    fn reason(&mut self, node: NodeId, text: &dyn Display) {
        self.text(text, usize::MAX, word::REASON, node.index());
    }

    fn value(&mut self, node: NodeId, name: &str, value: &dyn Display) {
        self.text(&name, LONGEST_VALUE, word::NAME, 0);
        self.text(value, LONGEST_VALUE, word::VALUE, node.index());
    }

    fn cause(&mut self, node: NodeId, cause: Cause) {
        let (kind, other) = CauseKind::of(cause);
        self.push(word::BY, node.index());
        self.push(word::CAUSE + kind as u32, other.map_or(0, NodeId::index));
    }
}
