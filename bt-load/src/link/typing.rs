//! The reader's types as Rust types, by the rules that a compiled tree applies in constants.

use std::any::Any;
use std::collections::BTreeMap;

use pleach_xml::private::{self, AnyConstant as Constant, Direction, Family, Flow, Port, Value};
use pleach_xml_reader::keys::{self, Claim, Keys, TypeId, Types};
use pleach_xml_reader::literal::Plain;

use crate::Borrows;
use crate::catalog::{Catalog, Meaning};
use crate::ports::PortType;
use crate::types::{Type, short};

#[derive(Clone)]
pub struct Typed {
    pub ty: Type,
    /// Empty for the type of a port that does not exist, which is reported elsewhere.
    pub name: String,
    family: Family,
    /// The position of the claim that has won, if there were several.
    pub winner: Option<usize>,
    /// Whether it would round what an output writes.
    pub rounds: bool,
}

/// By slot.
pub fn of_keys<F: Borrows>(catalog: &Catalog<F>, keys: &Keys<'_>) -> Vec<Typed> {
    let mut resolver = Resolver { catalog, table: &keys.table, resolved: BTreeMap::new() };
    // A type refers only to earlier ones.
    for id in keys.table.ids() {
        let typed = resolver.resolve(&keys.table[id]);
        resolver.resolved.insert(id, typed);
    }
    keys.types.iter().map(|typing| resolver.with_parser(typing.ty)).collect()
}

impl<F: Borrows> Catalog<F> {
    pub(super) fn port(&self, node: &str, name: &str) -> Option<(&'static Port, &PortType)> {
        let Meaning::Node(node) = self.nodes.get(node)? else { return None };
        node.ports.iter().zip(&node.types).find(|(port, _)| port.name == name)
    }

    /// What a script makes of a constant, if it can read it.
    pub(super) fn value_of(&self, constant: &dyn Constant) -> Option<Value<'static>> {
        let constant = constant as &dyn Any;
        Some(match self.known(constant.type_id())?.any.value_of(constant)? {
            Value::Text(text) => Value::text(crate::intern::text(&text)),
            other => other.owned(),
        })
    }

    pub(super) fn family_of(&self, name: &str) -> Family {
        let Some(constant) = self.constants.get(name) else { return Family::Own };
        match self.value_of(&**constant) {
            None => Family::Own,
            Some(_) if (&**constant as &dyn Any).is::<bool>() => Family::Truth,
            Some(Value::Whole(_) | Value::Variant(..)) => Family::Whole,
            Some(Value::Real(_) | Value::Single(_)) => Family::Real,
            Some(Value::Text(_)) => Family::Text,
        }
    }
}

struct Resolver<'a, F: Borrows> {
    catalog: &'a Catalog<F>,
    table: &'a Types<'a>,
    resolved: BTreeMap<TypeId, Typed>,
}

fn typed(ty: &Type, name: String) -> Typed {
    Typed { ty: ty.clone(), name, family: ty.class.family, winner: None, rounds: false }
}

fn plain(plain: Plain) -> Typed {
    typed(Type::plain(plain), plain.name().to_owned())
}

/// The type that a script gives a key.
fn picked(family: Family) -> Typed {
    let ty = match family {
        Family::Truth => Plain::Bool,
        Family::Whole | Family::Long | Family::Variant => Plain::I64,
        Family::Huge => Plain::I128,
        Family::Real => Plain::F64,
        Family::Text | Family::Own => Plain::String,
    };
    Typed { family, ..plain(ty) }
}

impl<F: Borrows> Resolver<'_, F> {
    fn resolve(&self, ty: &keys::Type<'_>) -> Typed {
        let families =
            |ids: &[TypeId]| Vec::from_iter(ids.iter().map(|id| self.resolved[id].family));
        let known = |ty: &Type, name| typed(self.catalog.known(ty.id).unwrap_or(ty), name);
        let unknown = || typed(Type::plain(Plain::String), String::new());
        match *ty {
            keys::Type::Declared(name) => {
                let declared = self.catalog.keys.values().find(|(it, _)| *it == name);
                declared.map_or_else(unknown, |(_, ty)| known(ty, short(name)))
            }
            keys::Type::Port { node, port } => self
                .catalog
                .port(node, port)
                .map_or_else(unknown, |(port, it)| known(&it.ty, port.ty.to_owned())),
            keys::Type::Plain(Plain::I64) => picked(Family::Whole),
            keys::Type::Plain(ty) => plain(ty),
            keys::Type::Long => plain(Plain::I64),
            keys::Type::List(item) => typed(Type::list(item), format!("Vec<{}>", item.name())),
            keys::Type::Constant(name) if !self.catalog.constants.contains_key(name) => unknown(),
            keys::Type::Constant(name) => picked(self.catalog.family_of(name)),
            keys::Type::Computed { joins, ref operands } => {
                picked(Family::computed(joins, &families(operands)))
            }
            keys::Type::Widened { first, ref others } => {
                let first = &self.resolved[&first];
                let wide = first.family.widened(&families(others));
                if wide == first.family {
                    Typed { winner: None, ..first.clone() }
                } else {
                    picked(wide)
                }
            }
            keys::Type::Strongest(ref claims) => {
                let ranked = Vec::from_iter(claims.iter().map(|it| {
                    let Typed { ty, family, .. } = &self.resolved[&it.ty];
                    private::Claim {
                        family: *family,
                        flow: self.flow(it),
                        numbers: ty.class.numbers(),
                    }
                }));
                let winner = Family::strongest(&ranked);
                let rounds = private::Claim::are_rounded(&ranked, ranked[winner].family);
                Typed { winner: Some(winner), rounds, ..self.resolved[&claims[winner].ty].clone() }
            }
        }
    }

    fn flow(&self, claim: &Claim) -> Flow {
        let is_written =
            || self.port(claim.ty).is_some_and(|(it, _)| it.direction != Direction::Input);
        match claim.flow {
            keys::Flow::OfPort if is_written() => Flow::Output,
            keys::Flow::Guess => Flow::Guess,
            keys::Flow::Input | keys::Flow::OfPort => Flow::Input,
            keys::Flow::Literal => Flow::Literal,
            keys::Flow::Assigned => Flow::Assigned,
            keys::Flow::Output => Flow::Output,
            keys::Flow::Copy => Flow::Copy,
            keys::Flow::Spare(keys::Numbers { least, most, precision }) => {
                Flow::Spare(private::Numbers { least, most, precision })
            }
        }
    }

    fn port(&self, id: TypeId) -> Option<(&'static Port, &PortType)> {
        let keys::Type::Port { node, port } = self.table[id] else { return None };
        self.catalog.port(node, port)
    }

    /// A key that has its type from a port also has that port's `parse = ..`.
    fn with_parser(&self, id: TypeId) -> Typed {
        let typed = self.resolved[&id].clone();
        let claims =
            if let keys::Type::Strongest(claims) = &self.table[id] { &claims[..] } else { &[] };
        let ports = claims.iter().map(|claim| claim.ty).chain([id]).filter_map(|id| self.port(id));
        let parsed = ports.filter_map(|(_, it)| it.parsed.as_ref());
        let mut parsers = parsed.filter(|it| it.id == typed.ty.id);
        let parsed =
            parsers.next().filter(|first| parsers.all(|it| it.class.parser == first.class.parser));
        Typed { ty: parsed.cloned().unwrap_or(typed.ty), ..typed }
    }
}
