use alloc::vec::Vec;

use super::word::{OVERFLOW, Words};

/// A list of words that grows until it is given a size, and then overwrites its oldest words.
pub(crate) struct Ring {
    words: Vec<u32>,
    size: Option<usize>,
    next: usize,
    /// Where room runs out: the end of `words`, or the protected words once `next` has come round.
    stop: usize,
    /// How many words at the front can be overwritten before the protected ones are reached.
    spare: usize,
    wrapped: bool,
}

impl Ring {
    pub(crate) const fn new() -> Self {
        Self { words: Vec::new(), size: None, next: 0, stop: 0, spare: 0, wrapped: false }
    }

    /// How many words have been written, before the ring has a size.
    pub(crate) fn written(&self) -> usize {
        self.next
    }

    /// Allocates for the last time.
    pub(crate) fn fix_size(&mut self, size: usize) {
        let size = size.max(self.words.len());
        self.words.reserve_exact(size - self.words.len());
        self.size = Some(size);
    }

    /// Gives up the words so far to be overwritten, and protects those that follow.
    #[inline]
    pub(crate) fn keep_from_here(&mut self) {
        self.spare = self.next;
        self.stop = self.words.len();
    }

    #[cold]
    fn make_room_and_push(&mut self, word: u32) {
        // A page at a time, so that no one tick pays for touching all the memory.
        const GROWTH: usize = 1024;

        let (len, size) = (self.words.len(), self.size.unwrap_or(usize::MAX));
        if len < size {
            self.stop = size.min(len + GROWTH);
            self.words.resize(self.stop, 0);
        } else if self.spare > 0 {
            (self.next, self.stop, self.spare, self.wrapped) = (0, self.spare, 0, true);
        } else {
            self.words[self.next - 1] = OVERFLOW;
            return;
        }
        self.push(word);
    }

    /// From the oldest word to the newest.
    pub(crate) fn iter(&self) -> impl Iterator<Item = u32> + Clone {
        let (newer, older) = self.words.split_at(self.next);
        let older = if self.wrapped { older } else { &[] };
        older.iter().chain(newer).copied()
    }
}

impl Words for Ring {
    /// Where the protected words fill the ring, their last becomes [`OVERFLOW`] instead.
    #[inline]
    fn push(&mut self, word: u32) {
        let next = self.next;
        match self.words.get_mut(next) {
            Some(slot) if next != self.stop => (*slot, self.next) = (word, next + 1),
            _ => self.make_room_and_push(word),
        }
    }

    fn longest_text(&self) -> usize {
        self.size.map_or(usize::MAX, |size| size / 2)
    }
}
