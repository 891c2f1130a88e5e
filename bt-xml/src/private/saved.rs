//! How keys, bound nodes and tallies are saved.

use alloc::vec::Vec;

use pleach_save::Afresh;
use pleach_save::private::{Cell, Plain, Words, is_afresh};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Bound, Holder, Tally};
use crate::Key;

impl<T> Cell for Key<T> {
    type Value = T;

    fn parts(&self) -> (u32, Option<&T>) {
        (self.writes, self.get())
    }

    fn parts_mut(&mut self) -> (Option<&mut u32>, Option<&mut Option<T>>) {
        (Some(&mut self.writes), Some(&mut self.value))
    }
}

impl<H: Holder<Node: Serialize>, const ID: usize, const KEYS: usize> Serialize
    for Bound<H, ID, KEYS>
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.holder.node().filter(|node| !is_afresh(node)) {
            Some(node) => (node, &self.seen[..], self.unfit).serialize(serializer),
            None => Afresh.serialize(serializer),
        }
    }
}

impl<'de, H: Holder<Node: Deserialize<'de>>, const ID: usize, const KEYS: usize> Deserialize<'de>
    for Bound<H, ID, KEYS>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (node, seen, unfit): (_, Vec<u32>, _) = Deserialize::deserialize(deserializer)?;
        // If its attributes have changed, its inputs are filled again.
        Ok(Self { holder: H::new(node), seen: seen.try_into().unwrap_or([0; KEYS]), unfit })
    }
}

impl<const N: usize> Plain for Tally<N> {
    fn write(&self, put: &mut dyn FnMut(u32)) {
        self.succeeded.iter().for_each(|result| result.write(put));
    }

    fn read(&mut self, words: Words<'_>) -> Option<()> {
        *self = Self::NEW;
        for child in 0..N {
            let mut result = None::<bool>;
            result.read(words)?;
            result.into_iter().for_each(|succeeded| self.note(child, succeeded));
        }
        Some(())
    }
}
