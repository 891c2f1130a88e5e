//! Keys whose types are known only once a file is loaded.

use std::any::Any;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use pleach_runtime::observe::Description;
use pleach_xml::Key;
use pleach_xml::private::{
    Convert, Fault, Literal, Traits, Value, count, count_mut, next_item, show, show_key,
};

use crate::types::Data;

#[derive(Default)]
pub struct Keys {
    /// By slot.
    pub cells: Box<[Box<dyn AnyKey>]>,
    /// The counts of writes that `WasEntryUpdated` and its like have last seen.
    pub seen: Box<[u32]>,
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
        &mut *self.cells[key.slot]
    }
}

/// A [`Cell`]. A write gives `None` if the value does not fit, and then changes nothing.
pub trait AnyKey: Data {
    fn count(&self) -> u32;
    fn count_mut(&mut self) -> &mut u32;
    fn get(&self) -> Option<&dyn Any>;
    fn unset(&mut self);
    /// As a script reads it.
    fn value(&self) -> Option<Value<'_>>;
    fn set_value(&mut self, value: Value<'_>) -> Option<()>;
    fn parse(&mut self, literal: &Literal) -> Option<()>;
    fn copy_from(&mut self, source: &dyn AnyKey) -> Option<()>;
    /// Swaps values and counts with a key of its own type.
    fn swap(&mut self, other: &mut dyn AnyKey) -> Option<()>;
    fn equals(&self, other: &dyn Any) -> Option<bool>;
    fn next_item(&mut self, round: u32) -> Option<Value<'_>>;
    /// Under its own name, and under that of a port that has written it.
    fn show(&self, description: &mut Description<'_>, port: Option<&str>, name: &str);
}

impl dyn AnyKey {
    pub fn typed_mut<T: Any>(&mut self) -> Option<&mut Key<T>> {
        (self as &mut dyn Any).downcast_mut::<Cell<T>>().map(|cell| &mut cell.key)
    }
}

pub struct Cell<T> {
    pub key: Key<T>,
    pub traits: Arc<Traits<T>>,
}

impl<T> Cell<T> {
    pub fn new(traits: Arc<Traits<T>>) -> Self {
        Self { key: Key::new(), traits }
    }
}

impl<T: Data> AnyKey for Cell<T> {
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
        match source.get()?.downcast_ref() {
            Some(value) => self.traits.abilities.same.copy(value).map(|value| self.key.set(value)),
            None => self.set_value(source.value()?),
        }
    }

    fn swap(&mut self, other: &mut dyn AnyKey) -> Option<()> {
        other.typed_mut().map(|other| std::mem::swap(&mut self.key, other))
    }

    fn equals(&self, other: &dyn Any) -> Option<bool> {
        self.traits.equals?(self.key.get()?, other.downcast_ref()?).ok()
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
