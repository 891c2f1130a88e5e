//! Keys whose types are known only once a file is loaded.

use std::any::Any;
use std::mem;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use erased_serde::Deserializer;
use pleach_runtime::observe::Description;
use pleach_xml::Key;
use pleach_xml::private::{
    Convert, Fault, Literal, Traits, Value, count, count_mut, next_item, show, show_key,
};
use send_wrapper::SendWrapper;

use super::values::{Saved, decode};

pub type BoxedKey = Box<dyn AnyKey + Send + Sync>;

#[derive(Default)]
pub struct Keys {
    /// By slot.
    pub cells: Box<[BoxedKey]>,
    /// The counts of writes that `WasEntryUpdated` and its like have last seen.
    pub seen: Box<[u32]>,
    /// Goes up whenever a key may have been written, so that most ticks need not look at each.
    pub epoch: u64,
}

/// A key, with the name that it has where it is used.
#[derive(Clone, Copy)]
pub struct KeyRef {
    pub slot: usize,
    pub name: &'static str,
}

impl Keys {
    #[inline]
    pub fn read(&self, key: KeyRef) -> Result<Value<'_>, Fault> {
        self[key].value().ok_or(Fault::Unset(key.name))
    }

    #[inline]
    pub fn get(&self, key: KeyRef) -> Result<&dyn Any, Fault> {
        self[key].get().ok_or(Fault::Unset(key.name))
    }

    pub fn copy(&mut self, from: KeyRef, to: KeyRef) -> Result<(), Fault> {
        self.get(from)?;
        self.epoch += 1;
        let Ok([source, target]) = self.cells.get_disjoint_mut([from.slot, to.slot]) else {
            let count = self[to].count_mut();
            *count = count.wrapping_add(1);
            return Ok(());
        };
        target.copy_from(&**source).ok_or(Fault::Unfit(to.name))
    }
}

impl Index<KeyRef> for Keys {
    type Output = dyn AnyKey;

    #[inline]
    fn index(&self, key: KeyRef) -> &Self::Output {
        &*self.cells[key.slot]
    }
}

impl IndexMut<KeyRef> for Keys {
    #[inline]
    fn index_mut(&mut self, key: KeyRef) -> &mut Self::Output {
        self.epoch += 1;
        &mut *self.cells[key.slot]
    }
}

/// A [`Cell`]. A write gives `None` if the value does not fit, and then changes nothing.
pub trait AnyKey: Any {
    fn count(&self) -> u32;
    fn count_mut(&mut self) -> &mut u32;
    fn get(&self) -> Option<&dyn Any>;
    fn unset(&mut self);
    /// As a script reads it.
    fn value(&self) -> Option<Value<'_>>;
    fn set_value(&mut self, value: Value<'_>) -> Option<()>;
    fn parse(&mut self, literal: &Literal) -> Option<()>;
    fn copy_from(&mut self, source: &dyn AnyKey) -> Option<()>;
    /// Swaps values with a key of its own type. The counts stay.
    fn swap(&mut self, other: &mut dyn AnyKey) -> Option<()>;
    /// Its `Key`.
    fn as_any(&mut self) -> &mut dyn Any;
    fn save(&self) -> Option<Saved<'_>>;
    /// Leaves the count as it is.
    fn load(&mut self, from: &mut dyn Deserializer<'_>) -> erased_serde::Result<()>;
    fn equals(&self, other: &dyn Any) -> Option<bool>;
    fn next_item(&mut self, round: u32) -> Option<Value<'_>>;
    /// Under its own name, and under that of a port that has written it.
    fn show(&self, description: &mut Description<'_>, port: Option<&str>, name: &str);
}

impl dyn AnyKey {
    pub fn typed_mut<T: Any>(&mut self) -> Option<&mut Key<T>> {
        self.cell_mut().map(|cell| &mut cell.key)
    }

    #[inline]
    pub fn cell_mut<T: Any>(&mut self) -> Option<&mut Cell<T>> {
        let any = self as &mut dyn Any;
        match any.is::<Cell<T>>() {
            true => any.downcast_mut(),
            false => any.downcast_mut::<SendWrapper<Cell<T>>>().map(|cell| &mut **cell),
        }
    }
}

pub struct Cell<T> {
    pub key: Key<T>,
    pub traits: Arc<Traits<T>>,
}

impl<T: 'static> AnyKey for Cell<T> {
    fn count(&self) -> u32 {
        count(&self.key)
    }

    fn count_mut(&mut self) -> &mut u32 {
        count_mut(&mut self.key)
    }

    fn get(&self) -> Option<&dyn Any> {
        Some(self.key.get()?)
    }

    fn unset(&mut self) {
        self.key.take();
    }

    fn value(&self) -> Option<Value<'_>> {
        Some(self.traits.abilities.reads?(self.key.get()?))
    }

    fn set_value(&mut self, value: Value<'_>) -> Option<()> {
        self.traits.abilities.writes?(value).map(|value| self.key.set(value))
    }

    fn parse(&mut self, literal: &Literal) -> Option<()> {
        (self.traits.reader.read)(literal).map(|value| self.key.set(value))
    }

    fn copy_from(&mut self, source: &dyn AnyKey) -> Option<()> {
        let abilities = &self.traits.abilities;
        let copy = match source.get()?.downcast_ref() {
            Some(value) => abilities.same.copy(value),
            None => {
                let (value, read) = (source.value()?, abilities.reads?);
                abilities.writes?(value.clone()).filter(|copy| !value.is_rounded_to(&read(copy)))
            }
        };
        copy.map(|copy| self.key.set(copy))
    }

    fn swap(&mut self, other: &mut dyn AnyKey) -> Option<()> {
        let other = other.typed_mut()?;
        mem::swap(&mut self.key, other);
        mem::swap(count_mut(&mut self.key), count_mut(other));
        Some(())
    }

    fn as_any(&mut self) -> &mut dyn Any {
        &mut self.key
    }

    fn save(&self) -> Option<Saved<'_>> {
        Some((self.traits.codec?.save)(self.key.get()?))
    }

    fn load(&mut self, from: &mut dyn Deserializer<'_>) -> erased_serde::Result<()> {
        let (value, writes) = (decode(self.traits.codec, from)?, self.count());
        self.key.set(value);
        *self.count_mut() = writes;
        Ok(())
    }

    fn equals(&self, other: &dyn Any) -> Option<bool> {
        self.traits.equals?(self.key.get()?, other.downcast_ref()?, [&[]; 2]).ok()
    }

    fn next_item(&mut self, round: u32) -> Option<Value<'_>> {
        next_item(&mut self.key, round, self.traits.loops)
    }

    fn show(&self, description: &mut Description<'_>, port: Option<&str>, name: &str) {
        let shows = self.traits.abilities.shows;
        port.into_iter().for_each(|port| show(description, port, self.key.get(), shows));
        show_key(description, name, &self.key, shows);
    }
}
