//! What `#[derive(XmlNode)]` says of a node's ports.

use super::message::same;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Input,
    Output,
    InOut,
}

pub struct Port {
    pub name: &'static str,
    pub direction: Direction,
    /// Whether the field is an `Option`.
    pub is_optional: bool,
    pub default: Option<&'static str>,
    /// As it is written.
    pub ty: &'static str,
    pub description: &'static str,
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

    /// `None` stands for a key that is not set, for which no default steps in.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stage(_: &mut Self::Staged, _: Option<Self::Value>) {}

    /// Renews an input.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put(&mut self, _: Self::Value) {}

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
