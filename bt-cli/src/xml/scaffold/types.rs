//! Types for ports that nothing in the files contradicts.
//!
//! Numbers and text convert into each other, so only lists, arithmetic and constants bind a port
//! to the others that share its keys.

use std::collections::{BTreeMap, BTreeSet};

pub use pleach_xml_reader::cpp::PortType;
use pleach_xml_reader::cpp::Scalar;
use pleach_xml_reader::keys::{Flow, Keys, Need, Role, Scope, Type};
use pleach_xml_reader::literal::Plain;
use pleach_xml_reader::model::Given;
use pleach_xml_reader::read::{DeclaredPort, Palette};
use pleach_xml_reader::script::{Binary, Expr, Form};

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
    /// By group, the type that the model gives those of its ports for which it gives one.
    declared: BTreeMap<usize, Option<PortType>>,
    /// The ports to which the model gives a type other than text.
    non_texts: BTreeSet<(&'a str, &'a str)>,
    /// The groups that anything but ports has to do with.
    computed: BTreeSet<usize>,
    numeric_ports: Vec<(&'a str, &'a str)>,
    /// Each group in which a built-in node has a port, with that port's type.
    pub built_in: Vec<(usize, Plain)>,
}

impl<'a> Shared<'a> {
    pub fn new(keys: &Keys<'a>, palette: &Palette) -> Self {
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
                    role => {
                        groups.join(
                            index,
                            role.copied_key().and_then(|it| keys.scopes.find(scope, it)),
                        );
                    }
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
        let is_port = |role| matches!(role, Role::Port { .. });
        let computed = (0..slots.len())
            .filter(|&it| !slots[it].roles().all(is_port) || slots[it].constant.is_some());
        let computed = computed.map(|slot| groups.find(slot)).collect();
        let (mut declared, mut non_texts) = (BTreeMap::new(), BTreeSet::new());
        for (&(node, port), evidence) in &ports {
            let ty = palette.port(node, port).and_then(|it| PortType::parse(it.ty.as_deref()?));
            let plain =
                if let Some(PortType::Scalar(scalar)) = ty { Some(scalar.plain) } else { None };
            if plain.into_iter().chain(evidence.hint).any(|plain| plain != Plain::String) {
                non_texts.insert((node, port));
            }
            if let Some((group, ty)) = evidence.group.zip(ty) {
                let common = declared.entry(group).or_insert(Some(ty.clone()));
                common.take_if(|common| *common != ty);
            }
        }
        Self { ports, lists, declared, non_texts, computed, numeric_ports, built_in }
    }

    /// Ports of one group may share a key.
    pub fn group(&self, node: &'a str, port: &'a str) -> Option<usize> {
        self.ports.get(&(node, port))?.group
    }

    pub fn may_be_number(&self, keys: &Keys<'a>, slot: usize) -> bool {
        let mut pending = vec![keys.types[slot].ty];
        while let Some(ty) = pending.pop() {
            match &keys.table[ty] {
                Type::Strongest(claims) => {
                    let made =
                        claims.iter().filter(|it| !matches!(it.flow, Flow::Copy | Flow::Spare(_)));
                    pending.extend(made.map(|claim| claim.ty));
                }
                Type::Widened { first, .. } => pending.push(*first),
                &Type::Port { node, port } if !self.non_texts.contains(&(node, port)) => {}
                Type::Plain(Plain::String) => {}
                _ => return true,
            }
        }
        false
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
            return PortType::List(Scalar::of(item));
        }
        let needs_number = self.numeric_ports.binary_search(&(node, port)).is_ok();
        // A port that the model leaves out takes the type of those with which it shares keys.
        let common = evidence.and_then(|it| self.declared.get(&it.group?)?.clone());
        let declared =
            declared.and_then(|it| PortType::parse(it.ty.as_deref()?)).or(common.clone());
        let declared = declared.filter(|ty| match ty {
            PortType::List(_) | PortType::Time(_) => evidence.is_none_or(|it| {
                common.is_some() && it.group.is_some_and(|it| !self.computed.contains(&it))
            }),
            PortType::Scalar(scalar) => scalar.plain.is_number() || !needs_number,
            PortType::Named(_) => !needs_number,
        });
        let hint = if needs_number { Some(Plain::F64) } else { evidence.and_then(|it| it.hint) };
        let texts = givens.iter().filter_map(|given| given.literal());
        let texts = texts.chain(evidence.iter().flat_map(|it| it.constants.iter().copied()));
        let mut candidates = declared.into_iter().chain(hint.map(Scalar::of).map(PortType::Scalar));
        let found = candidates.find(|ty| texts.clone().all(|text| ty.reads(text)));
        found.unwrap_or(PortType::Scalar(Scalar::of(Plain::String)))
    }
}

fn hint(role: Role<'_>) -> Option<Plain> {
    match role {
        Role::Input(plain) | Role::Output(plain) => Some(plain),
        Role::Read(need) => need.hint(),
        Role::Assigned { value, .. } => value.plain_type(),
        _ => None,
    }
}

/// A literal that a script assigns, or one that fits the same types.
fn assigned_text(role: Role<'_>) -> Option<&str> {
    let Role::Assigned { value, .. } = role else { return None };
    match &value.form {
        Form::Text(text) => Some(text),
        Form::Real(_) => Some("0.5"),
        Form::Whole(..0) => Some("-1"),
        Form::Whole(2..) => Some("2"),
        _ => None,
    }
}

/// The slots that arithmetic reads, and those that are copied or added into them.
pub fn needed_numbers(keys: &Keys<'_>) -> Vec<bool> {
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
    let is_needy = |role| matches!(role, Role::Read(Need::Number));
    let mut pending: Vec<_> =
        (0..slots.len()).filter(|&it| slots[it].roles().any(is_needy)).collect();
    let mut needed = vec![false; slots.len()];
    while let Some(slot) = pending.pop() {
        if std::mem::replace(&mut needed[slot], true) {
            continue;
        }
        for &(scope, mention) in &slots[slot].mentions {
            match mention.role {
                Role::Assigned { value, .. } => sources(value, scope, keys, &mut pending),
                Role::CopyOf(other) => pending.extend(keys.scopes.find(scope, other)),
                _ => {}
            }
        }
    }
    needed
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
