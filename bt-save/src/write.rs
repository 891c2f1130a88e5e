//! Writing format 3.

use core::fmt::{self, Display};

use serde::ser::{SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};

use super::frame::{is_framer, write_framed};
use super::loader::MachineOf;
use super::matching::write_outline;
use super::plain::Plain;
use super::point::Point;
use super::read::VERSION;
use super::saver::{Output, SaveKeys, SerializeTree, save};
use crate::layout::Layout;
use crate::node::Node;
use crate::purpose::Purpose;
use pleach_runtime::private::{Stamp, StampRoom};

pub fn save_tree<T: SerializeTree, S: Serializer>(
    machine: &MachineOf<T, impl StampRoom>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    save_tree_and_keys::<T, S>(machine, &(), serializer)
}

pub fn save_tree_and_keys<T: SerializeTree, S: Serializer>(
    machine: &MachineOf<T, impl StampRoom>,
    keys: &impl SaveKeys,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    write(Compiled::<T, _, _>(machine, keys), serializer)
}

/// A tree that is being saved.
pub(super) trait Walk {
    fn layout(&self) -> &'static Layout;
    fn parameters(&self) -> impl Serialize;
    fn walk(&self, output: &mut impl Output);
    fn stamp(&self) -> Option<Stamp>;
}

pub(super) fn write<S: Serializer>(tree: impl Walk, serializer: S) -> Result<S::Ok, S::Error> {
    let body = Body(tree);
    let mut fields = serializer.serialize_struct("Tree", 2)?;
    fields.serialize_field("format_version", &VERSION)?;
    fields.serialize_field("state", &body)?;
    fields.end()
}

struct Compiled<'a, T: SerializeTree, R, K>(&'a MachineOf<T, R>, &'a K);

impl<T: SerializeTree, R: StampRoom, K: SaveKeys> Walk for Compiled<'_, T, R, K> {
    fn layout(&self) -> &'static Layout {
        T::LAYOUT
    }

    fn parameters(&self) -> impl Serialize {
        T::parameters(&self.0.locals)
    }

    fn walk(&self, output: &mut impl Output) {
        save::<T>(self.0, self.1, output);
    }

    fn stamp(&self) -> Option<Stamp> {
        self.0.stamp.get()
    }
}

struct Body<W>(W);

impl<W: Walk> Body<W> {
    fn write<Q: SerializeSeq>(&self, elements: &mut Q) -> Result<(), Q::Error> {
        elements.serialize_element(&self.0.parameters())?;
        let mut entries = Entries { elements, heading: Some(Heading(&self.0)), outcome: Ok(()) };
        self.0.walk(&mut entries);
        if let Some(stamp) = self.0.stamp() {
            entries.put(Entry::new(self.0.layout().root(), Purpose::Stamp).numbers(&stamp));
        }
        entries.outcome
    }
}

impl<W: Walk> Serialize for Body<W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() && !is_framer::<S>() {
            return write_framed(serializer, &|framer| self.write(framer));
        }
        let mut elements = serializer.serialize_seq(None)?;
        elements.serialize_element(&false)?;
        self.write(&mut elements)?;
        elements.end()
    }
}

/// The outline and the points.
struct Heading<'a, W>(&'a W);

impl<W: Walk> Display for Heading<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_outline(self.0.layout(), f)?;
        let mut points = Points(f, Ok(()));
        self.0.walk(&mut points);
        points.1
    }
}

impl<W: Walk> Serialize for Heading<'_, W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

struct Points<'a, 'f>(&'a mut fmt::Formatter<'f>, fmt::Result);

impl Output for Points<'_, '_> {
    fn point(&mut self, point: Point) {
        self.1 = self.1.and_then(|()| point.fmt(self.0));
    }
}

struct Entries<'a, Q: SerializeSeq, H> {
    elements: &'a mut Q,
    /// It comes before the first entry. A tree that is as new has neither.
    heading: Option<H>,
    outcome: Result<(), Q::Error>,
}

impl<Q: SerializeSeq, H: Serialize> Output for Entries<'_, Q, H> {
    fn put(&mut self, entry: Entry<'_, impl Serialize + ?Sized>) {
        if let Some(heading) = self.heading.take() {
            self.outcome = self.elements.serialize_element(&heading);
        }
        if self.outcome.is_ok() {
            self.outcome = self.elements.serialize_element(&entry);
        }
    }
}

/// A tuple that is written as a sequence, since its length varies and RON tells the two apart.
pub struct Entry<'a, V: ?Sized> {
    node: Node,
    purpose: Purpose,
    name: Option<&'a str>,
    numbers: &'a dyn Plain,
    pub(super) value: Option<&'a V>,
}

impl<'a> Entry<'a, ()> {
    pub(super) fn new(node: Node, purpose: Purpose) -> Self {
        Self { node, purpose, name: None, numbers: &[0; 0], value: None }
    }

    pub(super) fn named(self, name: &'a str) -> Self {
        Self { name: Some(name), ..self }
    }

    pub(super) fn numbers(self, numbers: &'a dyn Plain) -> Self {
        Self { numbers, ..self }
    }
}

impl<'a, U: ?Sized> Entry<'a, U> {
    pub(super) fn with<V: ?Sized>(self, value: Option<&'a V>) -> Entry<'a, V> {
        Entry {
            node: self.node,
            purpose: self.purpose,
            name: self.name,
            numbers: self.numbers,
            value,
        }
    }
}

impl<V: Serialize + ?Sized> Serialize for Entry<'_, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entry = serializer.serialize_seq(None)?;
        entry.serialize_element(&self.node.number())?;
        entry.serialize_element(self.purpose.name())?;
        let mut outcome = self.name.map_or(Ok(()), |name| entry.serialize_element(name));
        self.numbers.write(&mut |word| {
            if outcome.is_ok() {
                outcome = entry.serialize_element(&word);
            }
        });
        outcome?;
        self.value.map_or(Ok(()), |value| entry.serialize_element(value))?;
        entry.end()
    }
}
