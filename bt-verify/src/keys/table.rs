//! What each node does with keys.

use std::cmp::Ordering;

use pleach_runtime::shape::NodeId;
use pleach_xml::private::{Class, Direction, Family, Port};
use rustc_hash::FxHashMap;

use super::types::{self, Fit};

/// The port by which a Nav2 pipeline tells its stages which of them are kept.
pub const KEPT_STAGES: &str = "kept stages";

/// What is known of a key, or of an expression.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Known {
    /// Only a rehearsal is sure of this.
    Unset,
    MaybeUnset,
    /// It has some value.
    Set,
    Truth(bool),
    Number(i64),
    Text(&'static str),
    Variant(&'static str),
    /// A Rust constant, which may equal one of another name.
    Name(&'static str),
}

/// A script, or what a built-in node does with keys. A number is a position among its tree's keys.
pub enum Term {
    Constant(Known),
    /// The text of an attribute, or a name such as `Dock`. The key that it meets gives it its type.
    Literal(&'static str),
    Key(u32),
    /// The key, as a number or a truth for the port of a built-in node.
    Input(u32),
    /// Reads these, and may give anything.
    Unknown(&'static [Term]),
    Not(&'static Term),
    /// `&&` or `||`. It evaluates all its operands, and has this truth if one of them has.
    Logic(bool, &'static [Term]),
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
    pub class: Class,
    /// As it is written.
    pub ty: &'static str,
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
    Preset(&'static str),
    /// The macro lists it.
    Listed,
    Parameter,
}

/// A node of the user's.
pub struct Ports {
    pub node: u32,
    pub ports: &'static [Port],
    /// What its attributes give them, and their types.
    pub given: &'static [(&'static str, Term, Class)],
    /// Whether a port cannot read the literal that an attribute gives it.
    pub refuses_attribute: fn() -> bool,
    /// The same for the default of the port with this name.
    pub refuses_default: fn(&str) -> bool,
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
    /// Whether any part of it has a table, even an empty one.
    pub is_from_xml: bool,
}

/// What one node does with keys.
#[derive(Default)]
pub struct Uses {
    /// The position among all keys of the first of its tree's.
    pub base: usize,
    pub terms: Vec<(Option<u8>, &'static Term)>,
    pub links: Vec<Link>,
    pub literals: Vec<(&'static str, Known)>,
    /// Then the node never starts.
    pub refuses_a_literal: bool,
}

/// A port that names a key.
#[derive(Clone, Copy)]
pub struct Link {
    pub port: &'static Port,
    pub key: usize,
    pub passage: Passage,
}

/// What becomes of a key's value on its way to a port.
#[derive(Clone, Copy)]
pub enum Passage {
    /// Each value fits.
    Free,
    Narrow(Class),
    Unknown,
}

impl Link {
    /// Whether its node fails without starting if the key is not set.
    pub fn is_required(self) -> bool {
        self.port.direction == Direction::Input && !self.port.is_optional
    }

    pub fn fit(self, known: Known) -> Fit {
        match self.passage {
            Passage::Free => Fit::Fits(known),
            Passage::Narrow(class) => types::convert(class, known),
            Passage::Unknown => Fit::Doubtful(Known::Set),
        }
    }
}

impl Keys {
    pub fn is_inout(&self, node: NodeId, key: usize) -> bool {
        let mut links = self.by_node.get(&node).into_iter().flat_map(|uses| &uses.links);
        links.any(|link| link.key == key && link.port.direction == Direction::InOut)
    }

    pub fn add(&mut self, root: NodeId, table: KeyTable) {
        let (base, id) = (self.all.len(), |node| NodeId::new(root.index() as u32 + node));
        self.all.extend(table.keys.iter().map(|&key| (key, root)));
        self.is_from_xml = true;
        let unused = || Uses { base, ..Uses::default() };
        for (node, hook, term) in table.terms {
            self.by_node.entry(id(*node)).or_insert_with(unused).terms.push((*hook, term));
        }
        for Ports { node, ports, given, refuses_attribute, refuses_default, scope } in table.nodes {
            let uses = self.by_node.entry(id(*node)).or_insert_with(unused);
            let mut defaulted = ports.iter().filter(|it| given.iter().all(|to| to.0 != it.name));
            uses.refuses_a_literal =
                refuses_attribute() || defaulted.any(|port| refuses_default(port.name));
            for port in *ports {
                let link = match given.iter().find(|it| it.0 == port.name) {
                    Some(&(_, Term::Key(key), class)) => {
                        let is_free = types::holds_all(class, table.keys[key as usize].class);
                        Some((key, if is_free { Passage::Free } else { Passage::Narrow(class) }))
                    }
                    Some(&(_, Term::Literal(text), class)) => {
                        uses.literals.push((port.name, types::read(class, text).known()));
                        None
                    }
                    _ => port.default_key.as_ref().and_then(|default| {
                        let global = default.name.strip_prefix('@').map(|name| (0, name));
                        let (scope, name) = global.unwrap_or((*scope, default.name));
                        let key = table.scopes[scope].iter().find(|it| it.0 == name)?.1;
                        let is_free = matches!(default.family, Family::Own | Family::Text)
                            || default.ty == table.keys[key as usize].ty;
                        Some((key, if is_free { Passage::Free } else { Passage::Unknown }))
                    }),
                };
                uses.links.extend(link.map(|(key, passage)| Link {
                    port,
                    key: base + key as usize,
                    passage,
                }));
            }
        }
    }
}

impl Known {
    pub fn truth(self) -> Option<bool> {
        match self {
            Self::Truth(truth) => Some(truth),
            Self::Number(number) => Some(number != 0),
            _ => None,
        }
    }

    pub fn number(self) -> Option<i64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub fn is_value(self) -> bool {
        self.is_set() && self != Self::Set
    }

    pub fn is_set(self) -> bool {
        !matches!(self, Self::Unset | Self::MaybeUnset)
    }
}
