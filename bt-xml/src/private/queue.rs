use alloc::collections::VecDeque;
use alloc::string::String;
use alloc::vec::Vec;

use super::scalar::Operand;
use super::value::Value;

/// What `LoopInt` and its like go through.
pub trait Queue {
    /// The item for this round of a run.
    fn next(&mut self, round: u32) -> Option<Value<'_>>;
}

impl<T: Operand> Queue for Vec<T> {
    #[inline]
    fn next(&mut self, round: u32) -> Option<Value<'_>> {
        self.get(round as usize).map(T::value)
    }
}

/// Is used up, as BehaviorTree.CPP's `SharedQueue` is.
impl<T: Operand> Queue for VecDeque<T> {
    #[inline]
    fn next(&mut self, _: u32) -> Option<Value<'_>> {
        self.pop_front().map(|item| item.value().owned())
    }
}

impl Queue for String {
    fn next(&mut self, round: u32) -> Option<Value<'_>> {
        self.split_terminator(';').nth(round as usize).map(Value::text)
    }
}
