//! Writing format 2.

use core::fmt::{self, Display};

use serde::ser::{SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};

use super::frame::{is_framer, write_framed};
use super::matching::write_outline;
use super::plain::Plain;
use super::point::{Holding, Point};
use super::saver::{Output, SaveKeys, SerializeTree, save};
use super::version::Version;
use crate::node::Node;
use pleach_runtime::private::Machine;

pub fn save_tree<T: SerializeTree, S: Serializer>(
    machine: &Machine<T::State, T::Locals, T::Memory>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    save_tree_and_keys::<T, S>(machine, &(), serializer)
}

pub fn save_tree_and_keys<T: SerializeTree, S: Serializer>(
    machine: &Machine<T::State, T::Locals, T::Memory>,
    keys: &impl SaveKeys,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let body = Body::<T, _>(machine, keys);
    let mut fields = serializer.serialize_struct("Tree", 2)?;
    fields.serialize_field("format_version", &Version::Two)?;
    fields.serialize_field("state", &body)?;
    fields.end()
}

struct Body<'a, T: SerializeTree, K>(&'a Machine<T::State, T::Locals, T::Memory>, &'a K);

impl<T: SerializeTree, K: SaveKeys> Body<'_, T, K> {
    fn walk(&self, output: &mut impl Output) {
        save::<T>((&self.0.state, &self.0.locals, &self.0.memory), self.1, output);
    }

    fn write<Q: SerializeSeq>(&self, elements: &mut Q) -> Result<(), Q::Error> {
        elements.serialize_element(&T::parameters(&self.0.locals))?;
        let mut entries = Entries { elements, heading: Some(Heading(self)), outcome: Ok(()) };
        self.walk(&mut entries);
        entries.outcome
    }
}

impl<T: SerializeTree, K: SaveKeys> Serialize for Body<'_, T, K> {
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
struct Heading<'a, T: SerializeTree, K>(&'a Body<'a, T, K>);

impl<T: SerializeTree, K: SaveKeys> Display for Heading<'_, T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_outline(T::LAYOUT, f)?;
        let mut points = Points(f, Ok(()));
        self.0.walk(&mut points);
        points.1
    }
}

impl<T: SerializeTree, K: SaveKeys> Serialize for Heading<'_, T, K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

struct Points<'a, 'f>(&'a mut fmt::Formatter<'f>, fmt::Result);

impl Output for Points<'_, '_> {
    fn point(&mut self, point: Point) {
        self.1 = self.1.and_then(|()| point.fmt(self.0));
    }

    fn entry(&mut self, _: Node, _: &str, _: &(impl Serialize + ?Sized)) {}

    fn state(&mut self, _: Node, _: &str, _: Option<&impl Serialize>) {}

    fn words(&mut self, _: Node, _: &str, _: &dyn Plain) {}
}

struct Entries<'a, Q: SerializeSeq, H> {
    elements: &'a mut Q,
    /// It comes before the first entry. A tree that is as new has neither.
    heading: Option<H>,
    outcome: Result<(), Q::Error>,
}

impl<Q: SerializeSeq, H: Serialize> Entries<'_, Q, H> {
    fn put(&mut self, entry: &impl Serialize) {
        if let Some(heading) = self.heading.take() {
            self.outcome = self.elements.serialize_element(&heading);
        }
        if self.outcome.is_ok() {
            self.outcome = self.elements.serialize_element(entry);
        }
    }
}

/// A tuple that is written as a sequence, since its length varies and RON tells the two apart.
struct Entry<'a, V> {
    node: Node,
    purpose: &'a str,
    name: Option<&'a str>,
    count: Option<u32>,
    value: Option<V>,
}

impl<V: Serialize> Serialize for Entry<'_, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entry = begin(serializer, self.node, self.purpose)?;
        self.name.map_or(Ok(()), |name| entry.serialize_element(name))?;
        self.count.map_or(Ok(()), |count| entry.serialize_element(&count))?;
        self.value.as_ref().map_or(Ok(()), |value| entry.serialize_element(value))?;
        entry.end()
    }
}

struct Words<'a>(Node, &'a str, &'a dyn Plain);

impl Serialize for Words<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut entry, mut outcome) = (begin(serializer, self.0, self.1)?, Ok(()));
        self.2.write(&mut |word| {
            if outcome.is_ok() {
                outcome = entry.serialize_element(&word);
            }
        });
        outcome.and_then(|()| entry.end())
    }
}

fn begin<S: Serializer>(
    serializer: S,
    node: Node,
    purpose: &str,
) -> Result<S::SerializeSeq, S::Error> {
    let mut entry = serializer.serialize_seq(None)?;
    entry.serialize_element(&node.number())?;
    entry.serialize_element(purpose)?;
    Ok(entry)
}

impl<Q: SerializeSeq, H: Serialize> Output for Entries<'_, Q, H> {
    fn entry(&mut self, node: Node, purpose: &str, value: &(impl Serialize + ?Sized)) {
        self.put(&Entry { node, purpose, name: None, count: None, value: Some(value) });
    }

    fn state(&mut self, node: Node, phase: &str, value: Option<&impl Serialize>) {
        self.put(&Entry { node, purpose: "state", name: Some(phase), count: None, value });
    }

    fn cell(
        &mut self,
        node: Node,
        holding: Holding,
        (name, count): (&str, u32),
        value: Option<&impl Serialize>,
    ) {
        self.put(&Entry {
            node,
            purpose: holding.purpose(),
            name: Some(name),
            count: Some(count),
            value,
        });
    }

    fn words(&mut self, node: Node, purpose: &str, value: &dyn Plain) {
        self.put(&Words(node, purpose, value));
    }
}
