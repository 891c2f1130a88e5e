//! What each node does with keys.

use std::cmp::Ordering;

use pleach_runtime::shape::NodeId;
use pleach_xml::private::{Direction, Port};
use rustc_hash::FxHashMap;

/// What is known of a key, or of an expression.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Known {
    MaybeUnset,
    /// It has some value.
    Set,
    Truth(bool),
    Number(i64),
    Text(&'static str),
    /// A variant or a Rust constant, which may equal one of another name.
    Name(&'static str),
}

/// A script, or what a built-in node does with keys. A number is a position among its tree's keys.
pub enum Term {
    Constant(Known),
    Key(u32),
    /// Reads these, and may give anything.
    Unknown(&'static [Term]),
    Not(&'static Term),
    /// `&&` or `||`, which stops at the first operand that has this truth.
    Until(bool, &'static [Term]),
    /// True if the order of the two is one of these.
    Compare(&'static [Term; 2], &'static [Ordering]),
    Choose(&'static [Term; 3]),
    /// The position of the first of the others that equals the first. A key here may be unset.
    Switch(&'static [Term]),
    /// The truth if this bit of the key is set, and otherwise the term.
    UnlessKept(u32, u32, bool, &'static Term),
    /// Statements, of which the last gives the value.
    Block(&'static [Term]),
    Assign(u32, &'static Term),
    Unset(u32),
}

#[derive(Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    pub is_root: bool,
    pub source: Source,
    /// Whether a script writes it in a way that is not followed.
    pub is_opaque: bool,
}

/// Who may set a key, beside the nodes.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Nobody,
    /// The `SubTree` gives it a constant.
    Preset(Known),
    /// The macro lists it.
    Listed,
    Parameter,
}

/// A node of the user's.
pub struct Ports {
    pub node: u32,
    pub ports: &'static [Port],
    /// What its attributes give them.
    pub given: &'static [(&'static str, Term)],
    /// The position of the use of its tree.
    pub scope: usize,
}

/// That of one `xml_tree!`. Nodes are counted from its root.
#[derive(Clone, Copy)]
pub struct KeyTable {
    pub keys: &'static [Key],
    /// Each with its node, and the hook if it is one.
    pub terms: &'static [(u32, Option<u8>, Term)],
    pub nodes: &'static [Ports],
    /// For each use of each tree, the keys that a port's default can name.
    pub scopes: &'static [&'static [(&'static str, u32)]],
}

/// Those of a whole model.
#[derive(Default)]
pub struct Keys {
    /// Each with the root of its tree.
    pub all: Vec<(Key, NodeId)>,
    pub by_node: FxHashMap<NodeId, Uses>,
}

/// What one node does with keys.
#[derive(Default)]
pub struct Uses {
    /// The position among all keys of the first of its tree's.
    pub base: usize,
    pub terms: Vec<(Option<u8>, &'static Term)>,
    pub links: Vec<Link>,
    pub literals: Vec<(&'static str, Known)>,
}

/// A port that names a key.
#[derive(Clone, Copy)]
pub struct Link {
    pub port: &'static Port,
    pub key: usize,
}

impl Link {
    /// Whether its node fails without starting if the key is not set.
    pub fn is_required(self) -> bool {
        self.port.direction == Direction::Input && !self.port.is_optional
    }
}

impl Keys {
    pub fn add(&mut self, root: NodeId, table: KeyTable) {
        let (base, id) = (self.all.len(), |node| NodeId::new(root.index() as u32 + node));
        self.all.extend(table.keys.iter().map(|&key| (key, root)));
        let unused = || Uses { base, ..Uses::default() };
        for (node, hook, term) in table.terms {
            self.by_node.entry(id(*node)).or_insert_with(unused).terms.push((*hook, term));
        }
        for Ports { node, ports, given, scope } in table.nodes {
            let uses = self.by_node.entry(id(*node)).or_insert_with(unused);
            for port in *ports {
                let key = match given.iter().find(|it| it.0 == port.name).map(|it| &it.1) {
                    Some(&Term::Key(key)) => Some(key),
                    Some(&Term::Constant(known)) => {
                        uses.literals.push((port.name, known));
                        None
                    }
                    _ => port.default_key.as_ref().and_then(|default| {
                        let global = default.name.strip_prefix('@').map(|name| (0, name));
                        let (scope, name) = global.unwrap_or((*scope, default.name));
                        table.scopes[scope].iter().find(|it| it.0 == name).map(|it| it.1)
                    }),
                };
                uses.links.extend(key.map(|key| Link { port, key: base + key as usize }));
            }
        }
    }
}

impl Known {
    pub fn truth(self) -> Option<bool> {
        match self {
            Self::Truth(truth) => Some(truth),
            Self::Number(number) => Some(number != 0),
            Self::MaybeUnset | Self::Set | Self::Text(_) | Self::Name(_) => None,
        }
    }

    pub fn number(self) -> Option<i64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub fn is_value(self) -> bool {
        !matches!(self, Self::MaybeUnset | Self::Set)
    }
}
