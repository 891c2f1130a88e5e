//! Types for ports that nothing in the files contradicts.
//!
//! Numbers and text convert into each other, so only lists, arithmetic and constants bind a port
//! to the others that share its keys.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use pleach_xml_reader::keys::{Keys, Role, Scope};
use pleach_xml_reader::literal::{Plain, items};
use pleach_xml_reader::model::Given;
use pleach_xml_reader::read::DeclaredPort;
use pleach_xml_reader::script::{Binary, Expr, Form};

#[derive(Clone, Copy, PartialEq)]
pub enum PortType {
    Plain(Plain),
    List(Plain),
}

impl PortType {
    pub fn reads(self, text: &str) -> bool {
        match self {
            Self::Plain(plain) => text.is_empty() || plain.reads(text),
            Self::List(item) => items(text).all(|text| item.reads(text)),
        }
    }
}

impl Display for PortType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(plain) => f.write_str(plain.name()),
            Self::List(item) => write!(f, "Vec<{}>", item.name()),
        }
    }
}

/// What the keys of one port say of it.
#[derive(Default)]
struct Evidence<'a> {
    constants: Vec<&'a str>,
    hint: Option<Plain>,
    /// The slot that stands for all that have a port or a copy in common with these.
    group: Option<usize>,
}

pub struct Shared<'a> {
    ports: BTreeMap<(&'a str, &'a str), Evidence<'a>>,
    /// By group.
    lists: BTreeMap<usize, Plain>,
    /// By slot.
    numbers: Vec<bool>,
    numeric_ports: Vec<(&'a str, &'a str)>,
    /// Each group in which a built-in node has a port, with that port's type.
    pub built_in: Vec<(usize, Plain)>,
}

impl<'a> Shared<'a> {
    pub fn new(keys: &Keys<'a>) -> Self {
        let slots = &keys.scopes.slots;
        let mut groups = Groups((0..slots.len()).collect());
        let mut ports = BTreeMap::<_, Evidence<'_>>::new();
        let numbers = needed_numbers(keys);
        let mut numeric_ports = Vec::new();
        for (index, slot) in slots.iter().enumerate() {
            let hint = slot.roles().find_map(hint);
            let constants: Vec<_> =
                slot.constants().chain(slot.roles().filter_map(assigned_text)).collect();
            let mut named = BTreeMap::new();
            for &(scope, mention) in &slot.mentions {
                match mention.role {
                    Role::Port { node, port } => named.extend([((node, port), ())]),
                    Role::CopyOf(other) => groups.join(index, keys.scopes.find(scope, other)),
                    Role::Assigned(Expr { form: Form::Key(other), .. }) => {
                        groups.join(index, keys.scopes.find(scope, other));
                    }
                    _ => {}
                }
            }
            for port in named.into_keys() {
                let evidence = ports.entry(port).or_default();
                evidence.constants.extend(&constants);
                evidence.hint = evidence.hint.or(hint);
                groups.join(index, evidence.group.replace(index));
                numeric_ports.extend(numbers[index].then_some(port));
            }
        }
        let queues = slots.iter().enumerate().flat_map(|(index, slot)| {
            slot.roles().filter_map(move |role| match role {
                Role::Queue(item) => Some((index, item)),
                _ => None,
            })
        });
        let lists = queues.map(|(index, item)| (groups.find(index), item)).collect();
        let built_in = slots.iter().enumerate().flat_map(|(index, slot)| {
            slot.roles().filter_map(move |role| match role {
                Role::Input(plain) | Role::Output(plain) => Some((index, plain)),
                _ => None,
            })
        });
        let built_in = built_in.map(|(index, plain)| (groups.find(index), plain)).collect();
        ports.values_mut().for_each(|it| it.group = it.group.map(|slot| groups.find(slot)));
        numeric_ports.sort_unstable();
        Self { ports, lists, numbers, numeric_ports, built_in }
    }

    /// Ports of one group may share a key.
    pub fn group(&self, node: &'a str, port: &'a str) -> Option<usize> {
        self.ports.get(&(node, port))?.group
    }

    pub fn needs_number(&self, slot: usize) -> bool {
        self.numbers[slot]
    }

    pub fn port_type(
        &self,
        node: &'a str,
        port: &'a str,
        givens: &[&Given],
        declared: Option<&DeclaredPort>,
    ) -> PortType {
        let evidence = self.ports.get(&(node, port));
        if let Some(&item) = evidence.and_then(|evidence| self.lists.get(&evidence.group?)) {
            return PortType::List(item);
        }
        let needs_number = self.numeric_ports.binary_search(&(node, port)).is_ok();
        let declared = declared.and_then(|declared| from_cpp(declared.ty.as_deref()?));
        let declared = declared.filter(|&ty| match ty {
            PortType::List(_) => evidence.is_none(),
            PortType::Plain(plain) => plain.is_number() || !needs_number,
        });
        let hint = if needs_number { Some(Plain::F64) } else { evidence.and_then(|it| it.hint) };
        let texts = givens.iter().filter_map(|given| given.literal());
        let texts = texts.chain(evidence.iter().flat_map(|it| it.constants.iter().copied()));
        let mut candidates = declared.into_iter().chain(hint.map(PortType::Plain));
        let found = candidates.find(|ty| texts.clone().all(|text| ty.reads(text)));
        found.unwrap_or(PortType::Plain(Plain::String))
    }
}

fn hint(role: Role<'_>) -> Option<Plain> {
    match role {
        Role::Input(plain) | Role::Output(plain) => Some(plain),
        Role::Read { hint, .. } => hint,
        Role::Assigned(value) => value.plain_type(),
        _ => None,
    }
}

/// A literal that a script assigns, or one that fits the same types.
fn assigned_text(role: Role<'_>) -> Option<&str> {
    let Role::Assigned(value) = role else { return None };
    match &value.form {
        Form::Text(text) => Some(text),
        Form::Real(_) => Some("0.5"),
        Form::Whole(..0) => Some("-1"),
        Form::Whole(2..) => Some("2"),
        _ => None,
    }
}

/// The slots that arithmetic reads, and those that are copied or added into them.
fn needed_numbers(keys: &Keys<'_>) -> Vec<bool> {
    fn sources<'a>(expr: &'a Expr, scope: Scope, keys: &Keys<'a>, into: &mut Vec<usize>) {
        match &expr.form {
            Form::Key(key) => into.extend(keys.scopes.find(scope, key)),
            Form::Binary(Binary::Add, both) => {
                both.iter().for_each(|it| sources(it, scope, keys, into))
            }
            Form::Choose(all) => all[1..].iter().for_each(|it| sources(it, scope, keys, into)),
            _ => {}
        }
    }

    let slots = &keys.scopes.slots;
    let is_needy = |role| matches!(role, Role::Read { needs_number: true, .. });
    let mut pending: Vec<_> =
        (0..slots.len()).filter(|&it| slots[it].roles().any(is_needy)).collect();
    let mut needed = vec![false; slots.len()];
    while let Some(slot) = pending.pop() {
        if std::mem::replace(&mut needed[slot], true) {
            continue;
        }
        for &(scope, mention) in &slots[slot].mentions {
            match mention.role {
                Role::Assigned(value) => sources(value, scope, keys, &mut pending),
                Role::CopyOf(other) => pending.extend(keys.scopes.find(scope, other)),
                _ => {}
            }
        }
    }
    needed
}

fn from_cpp(ty: &str) -> Option<PortType> {
    let ty = ty.replace("std::", "");
    let plain = |name: &str| match name.trim().trim_end_matches("_t") {
        "bool" => Some(Plain::Bool),
        "int" | "short" | "char" | "int8" | "int16" | "int32" => Some(Plain::I32),
        "unsigned" | "unsigned int" | "unsigned short" | "unsigned char" | "uint8" | "uint16"
        | "uint32" => Some(Plain::U32),
        "long" | "long long" | "unsigned long" | "size" | "int64" | "uint64" => Some(Plain::I64),
        "float" | "double" => Some(Plain::F64),
        "string" => Some(Plain::String),
        _ => None,
    };
    match ty.strip_prefix("vector<") {
        Some(items) => plain(items.split([',', '>']).next()?).map(PortType::List),
        None => plain(&ty).map(PortType::Plain),
    }
}

/// Disjoint sets of slots.
struct Groups(Vec<usize>);

impl Groups {
    fn find(&mut self, mut slot: usize) -> usize {
        while self.0[slot] != slot {
            self.0[slot] = self.0[self.0[slot]];
            slot = self.0[slot];
        }
        slot
    }

    fn join(&mut self, slot: usize, other: Option<usize>) {
        let (group, other) = (self.find(slot), self.find(other.unwrap_or(slot)));
        self.0[group] = other;
    }
}
