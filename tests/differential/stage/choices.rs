//! The world's answers to patterns, and to what stands before an arm.

use super::value::{Bound, Token};
use super::world::circle;
use super::{Call, World};

impl World {
    /// Shows what an expression sees of a binding.
    pub fn seeing(&self, number: u32) -> &Self {
        self.log(Call::Read(number));
        self
    }

    pub fn seeing_mut(&mut self, number: u32) -> &mut Self {
        self.seeing(number);
        self
    }

    pub fn token(&self, key: usize, number: u32) -> Token {
        Token::make(key, number)
    }

    /// The same until the next change. Often the same after it.
    pub fn peek<T: Bound>(&self, key: usize) -> Option<T> {
        self.check(key).then(|| T::make(key, self.steady(key) % 2))
    }

    /// As from a queue.
    pub fn take<T: Bound>(&mut self, key: usize) -> Option<T> {
        let number = self.number(key) % 5;
        self.log(Call::Choose(key, number));
        (number < 4).then(|| T::make(key, number))
    }

    /// From a queue that each change fills afresh with up to two events.
    pub fn event<T: Bound>(&mut self, key: usize) -> Option<T> {
        let (number, queued) = (self.steady(key), self.steady(key) as usize % 5);
        let taken = self.events_taken.entry((key, self.epoch)).or_default();
        if *taken + 2 >= queued {
            self.log(Call::Peek(key));
            return None;
        }
        *taken += 1;
        let number = ((number >> 8) + *taken as u32) % 4;
        self.log(Call::Choose(key, number));
        Some(T::make(key, number))
    }

    /// An arm, and a value for it. The same until the next change.
    pub fn pick<T: Bound>(&self, key: usize) -> (u32, T) {
        let number = self.steady(key);
        self.log(Call::Peek(key));
        (number % 3, T::make(key, (number >> 8) % 4))
    }

    pub fn items<T: Bound>(&self, key: usize) -> impl Iterator<Item = T> + use<T> {
        let number = self.steady(key);
        self.log(Call::Choose(key, number % 4));
        (0..number % 4).map(move |index| T::make(key, ((number >> 8) + index) % 4))
    }

    /// `key` is that of the arm's node, here and in the next two.
    pub fn when(&self, key: usize) -> bool {
        self.log(Call::Peek(key));
        self.arm(key) % 5 < 2
    }

    pub fn score(&self, key: usize) -> f32 {
        self.log(Call::Peek(key));
        circle(&[f32::NAN, -1.0, 0.0, 0.5, 0.5, 0.75, 1.0, 1.0, 1.25, f32::INFINITY], self.arm(key))
    }

    pub fn weight(&self, key: usize) -> u32 {
        self.reads.borrow_mut().push(key);
        circle(&[0, 0, 0, 1, 2, 3, u32::MAX], self.arm(key))
    }

    fn steady(&self, key: usize) -> u32 {
        circle(&self.scripts[key].numbers, self.epoch)
    }

    fn arm(&self, key: usize) -> usize {
        circle(&self.scripts[key].arms, self.epoch) as usize
    }
}
