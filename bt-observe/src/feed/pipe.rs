//! A ring of words with one writer and one reader, and no lock.
//!
//! Positions count words from the start, and wrap only with their type.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::iter;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU32, AtomicUsize};
use std::sync::OnceLock;

use crate::tape::word::{OVERFLOW, Words};

struct Pipe {
    /// A power of two of them.
    words: Box<[AtomicU32]>,
    written: AtomicUsize,
    read: AtomicUsize,
    /// How far the writer has come, when it last said. It may be ahead of `written`.
    progress: AtomicUsize,
    ending: OnceLock<Ending>,
}

/// How a feed ended.
#[derive(Clone)]
pub struct Ending {
    /// For each tree, the number of its last tick, which may have been dropped.
    pub last_ticks: Vec<u64>,
    /// Its thread was panicking.
    pub panicked: bool,
}

impl Pipe {
    #[inline]
    fn at(&self, position: usize) -> &AtomicU32 {
        &self.words[position & (self.words.len() - 1)]
    }
}

pub(super) fn new(words: usize) -> (Inlet, Outlet) {
    let words = iter::repeat_with(AtomicU32::default).take(words.max(64).next_power_of_two());
    let (written, read, progress, ending) = Default::default();
    let pipe = Arc::new(Pipe { words: words.collect(), written, read, progress, ending });
    (Inlet { pipe: pipe.clone(), published: 0, next: 0, limit: 0, overflowed: false }, Outlet(pipe))
}

/// The writing end. The reader sees words only once they are published.
pub(super) struct Inlet {
    pipe: Arc<Pipe>,
    published: usize,
    next: usize,
    limit: usize,
    overflowed: bool,
}

impl Inlet {
    /// Takes all the room there is, but for one word in which to say that it was not enough.
    #[inline]
    pub(super) fn take_room(&mut self) {
        let used = self.next.wrapping_sub(self.pipe.read.load(Acquire));
        self.limit = self.next.wrapping_add((self.pipe.words.len() - used).saturating_sub(1));
    }

    pub(super) fn has_room(&self) -> bool {
        self.next != self.limit
    }

    pub(super) fn unpublished(&self) -> usize {
        self.next.wrapping_sub(self.published)
    }

    /// Publishes the new words if all of them fitted, and else discards them.
    #[inline]
    pub(super) fn publish(&mut self) -> bool {
        if self.overflowed {
            self.discard();
            return false;
        }
        self.published = self.next;
        self.pipe.written.store(self.next, Release);
        true
    }

    /// Forgets the new words, and takes no more until room is taken again.
    pub(super) fn discard(&mut self) {
        (self.next, self.limit, self.overflowed) = (self.published, self.published, false);
    }

    /// Follows words that were published, in the same room, before others were discarded.
    pub(super) fn publish_overflow(&mut self) {
        self.limit = self.next.wrapping_add(1);
        self.push(OVERFLOW);
        self.publish();
    }

    #[inline]
    pub(super) fn show_progress(&self) {
        self.pipe.progress.store(self.next, Release);
    }

    pub(super) fn close(&self, ending: Ending) {
        _ = self.pipe.ending.set(ending);
    }
}

impl Words for Inlet {
    #[inline]
    fn push(&mut self, word: u32) {
        if self.next == self.limit {
            self.overflowed = true;
        } else {
            self.pipe.at(self.next).store(word, Relaxed);
            self.next = self.next.wrapping_add(1);
        }
    }

    fn longest_text(&self) -> usize {
        self.pipe.words.len() / 4
    }
}

/// The reading end.
pub(super) struct Outlet(Arc<Pipe>);

impl Outlet {
    /// Hands over the published words until `take` refuses one, which stays for the next time.
    pub(super) fn read(&mut self, mut take: impl FnMut(u32) -> bool) {
        let pipe = &*self.0;
        let (mut next, written) = (pipe.read.load(Relaxed), pipe.written.load(Acquire));
        while next != written && take(pipe.at(next).load(Relaxed)) {
            next = next.wrapping_add(1);
        }
        pipe.read.store(next, Release);
    }

    /// The words that have been shown and not read. They are sound only while the writer stands still.
    pub(super) fn peek(&self) -> impl ExactSizeIterator<Item = u32> {
        let read = self.0.read.load(Relaxed);
        let ahead = self.0.progress.load(Acquire).wrapping_sub(read);
        let ahead = if ahead > self.0.words.len() { 0 } else { ahead };
        (0..ahead).map(move |offset| self.0.at(read.wrapping_add(offset)).load(Relaxed))
    }

    pub(super) fn is_drained(&self) -> bool {
        self.0.read.load(Relaxed) == self.0.written.load(Acquire)
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        self.0.ending.get().cloned()
    }
}
