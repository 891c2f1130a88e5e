//! What `#[derive(XmlNode)]` says of a node's ports.

use core::ops::RangeInclusive;

use super::defaults::{Abilities, NamedKey};
use super::fault::Fault;
use super::literal::Reader;
use super::loading::Traits;
use super::names::same;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Input,
    Output,
    InOut,
}

#[derive(Clone, Copy)]
pub struct Port {
    pub name: &'static str,
    pub direction: Direction,
    /// Whether the field is an `Option`.
    pub is_optional: bool,
    pub default: Option<&'static str>,
    /// The key that the default names, with the port's type.
    pub default_key: Option<NamedKey>,
    /// As it is written.
    pub ty: &'static str,
    pub description: &'static str,
}

impl Port {
    pub const fn is_internal(&self) -> bool {
        is_internal(self.name)
    }
}

/// Whether only pleach can give a port of this name anything. No attribute has a space in its name.
pub const fn is_internal(name: &str) -> bool {
    let mut letters = name.as_bytes();
    while let [letter, rest @ ..] = letters {
        if *letter == b' ' {
            return true;
        }
        letters = rest;
    }
    false
}

/// A node's own ports, and those of its groups.
pub const fn joined<const N: usize>(mut lists: &[&[Port]]) -> [Port; N] {
    const BLANK: Port = Port {
        name: "",
        direction: Direction::Input,
        is_optional: true,
        default: None,
        default_key: None,
        ty: "",
        description: "",
    };

    let (mut ports, mut len) = ([BLANK; N], 0);
    while let [list, others @ ..] = lists {
        let mut rest = *list;
        while let [port, later @ ..] = rest {
            if find_port(&ports, port.name) != NO_PORT {
                const_panic::concat_panic!("two ports are called `", display: port.name, "`; rename one");
            }
            (ports[len], len, rest) = (*port, len + 1, later);
        }
        lists = others;
    }
    ports
}

/// The tag of a node that has children in a `TreeNodesModel`.
pub const fn category(allowed: Option<RangeInclusive<usize>>, most_seen: usize) -> &'static str {
    let most = if let Some(allowed) = allowed { *allowed.end() } else { most_seen };
    if most == 1 { "Decorator" } else { "Control" }
}

/// One node of a `TreeNodesModel`.
pub struct Entry {
    pub category: &'static str,
    pub id: &'static str,
    pub ports: &'static [Port],
}

/// The port at `INDEX` of a node.
pub trait HasPort<const INDEX: usize> {
    type Value;
    /// The node's `Inputs`.
    type Staged;

    /// For a port with `parse = ..`.
    const PARSER: Option<Reader<Self::Value>> = None;
    /// For one whose default names a key.
    const ABILITIES: Option<Abilities<Self::Value>> = None;
    /// With the feature `load`.
    const TRAITS: Option<Traits<Self::Value>> = None;

    /// `None` stands for a key that is not set, for which no default steps in.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stage(_: &mut Self::Staged, _: Option<Self::Value>) {}

    /// Renews an input.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put(&mut self, _: Self::Value) {}

    /// Gives an input what it would have on entry, for what was staged, since a reload has edited it.
    fn restage(&mut self, _: Option<Option<Self::Value>>) -> Result<(), Fault> {
        Ok(())
    }

    /// The field of an output or an inout.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field(&mut self) -> Option<&mut Option<Self::Value>> {
        None
    }
}

/// The index of a port that does not exist. Each node has a dummy there, so that the mistake draws
/// no error from the type checker on top of its own.
pub const NO_PORT: usize = usize::MAX;

pub const fn find_port(ports: &[Port], name: &str) -> usize {
    let mut index = 0;
    while index < ports.len() {
        if same(ports[index].name, name) {
            return index;
        }
        index += 1;
    }
    NO_PORT
}
