//! The type of each key: what the macro declares, else its first port, else its first script.

use std::collections::BTreeMap;

use super::mention::Role;
use super::scopes::{Scope, Scopes, Slot};
use crate::literal::Plain;
use crate::script::{Binary, Expr, Form};
use crate::source::Place;

/// Each round follows assignments in the order in which keys are first named, so real files need one.
const ROUNDS: usize = 16;

/// Two of these may be one type, which only rustc can tell.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type<'a> {
    /// The source text of a type in the macro.
    Declared(&'a str),
    Port {
        node: &'a str,
        port: &'a str,
    },
    Plain(Plain),
    List(Plain),
    /// What `+` makes of that type: text of text, and else a real number.
    Sum(Box<Type<'a>>),
    /// What a script makes of the Rust constant of this name.
    Constant(&'a str),
}

#[derive(Clone)]
pub struct Typing<'a> {
    pub ty: Type<'a>,
    pub basis: Basis,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    Macro,
    File(Place),
    /// Scripts only read it, here first.
    Guess(Place),
}

/// `declared` and `parameters` have source text, by slot.
pub fn infer<'a>(
    scopes: &Scopes<'a>,
    declared: &BTreeMap<usize, &'a str>,
    parameters: &BTreeMap<usize, &'a str>,
) -> Vec<Typing<'a>> {
    let in_macro = |ty: &&'a str| Typing { ty: Type::Declared(ty), basis: Basis::Macro };
    let stated = scopes.slots.iter().enumerate().map(|(index, slot)| {
        let declared = declared.get(&index).map(in_macro);
        declared.or_else(|| by_port(slot)).or_else(|| parameters.get(&index).map(in_macro))
    });
    let mut inference = Inference { scopes, types: stated.collect() };
    inference.spread();
    for (slot, typing) in scopes.slots.iter().zip(&mut inference.types) {
        if typing.is_none() && !slot.roles().any(is_computed) {
            *typing = Some(by_use(slot));
        }
    }
    inference.spread();
    let types = scopes.slots.iter().zip(inference.types);
    types.map(|(slot, typing)| typing.unwrap_or_else(|| by_use(slot))).collect()
}

fn is_computed(role: Role<'_>) -> bool {
    matches!(role, Role::Assigned(_) | Role::CopyOf(_))
}

/// A loop takes any list, so it gives the type only if no other port does.
fn by_port<'a>(slot: &Slot<'a>) -> Option<Typing<'a>> {
    let typings = slot.mentions.iter().filter_map(|(_, mention)| {
        let ty = match mention.role {
            Role::Port { node, port } => Type::Port { node, port },
            Role::Input(plain) | Role::Output(plain) => Type::Plain(plain),
            Role::Queue(item) => Type::List(item),
            _ => return None,
        };
        Some(Typing { ty, basis: Basis::File(mention.place) })
    });
    typings.min_by_key(|typing| matches!(typing.ty, Type::List(_)))
}

/// The type that suits the scripts which read a key, and the constants that it is set to.
fn by_use<'a>(slot: &Slot<'a>) -> Typing<'a> {
    let hints = slot.roles().filter_map(|role| match role {
        Role::Read { hint, needs_number } => Some((needs_number, hint)),
        _ => None,
    });
    let (constants, hint) = (slot.constants(), hints.max());
    let fits = |ty: &Plain| constants.clone().all(|text| ty.reads(text));
    let has_constants = constants.clone().next().is_some();
    let candidates: &[Plain] = match hint.map(|(_, hint)| hint) {
        Some(Some(Plain::Bool)) => &[Plain::Bool, Plain::F64],
        Some(Some(Plain::F64) | None) if has_constants => &[Plain::I64, Plain::F64, Plain::Bool],
        Some(Some(Plain::F64)) => &[Plain::F64],
        _ => &[],
    };
    let ty = Type::Plain(candidates.iter().copied().find(fits).unwrap_or(Plain::String));
    let place = slot.mentions.first().map(|(_, mention)| mention.place);
    let is_given = |role| matches!(role, Role::Watched | Role::CopiedTo(_) | Role::CopyOf(_));
    let basis = match place {
        Some(place) if hint.is_some() && !has_constants && !slot.roles().any(is_given) => {
            Basis::Guess(place)
        }
        place => place.map_or(Basis::Macro, Basis::File),
    };
    Typing { ty, basis }
}

struct Inference<'a, 'b> {
    scopes: &'b Scopes<'a>,
    types: Vec<Option<Typing<'a>>>,
}

impl<'a> Inference<'a, '_> {
    fn spread(&mut self) {
        for _ in 0..ROUNDS {
            let mut is_settled = true;
            for (index, slot) in self.scopes.slots.iter().enumerate() {
                if self.types[index].is_none() {
                    self.types[index] = self.by_assignment(slot);
                    is_settled &= self.types[index].is_none();
                }
            }
            if is_settled {
                return;
            }
        }
    }

    fn by_assignment(&self, slot: &Slot<'a>) -> Option<Typing<'a>> {
        let typed = slot.mentions.iter().filter_map(|&(scope, mention)| {
            let (ty, is_update) = match mention.role {
                Role::Assigned(value) => (self.of(value, scope)?, reads(value, mention.key)),
                Role::CopyOf(other) | Role::CopiedTo(other) => (self.of_key(other, scope)?, false),
                _ => return None,
            };
            Some((is_update, Typing { ty, basis: Basis::File(mention.place) }))
        });
        // `n += 1` is not what first assigns `n`, wherever it is written.
        typed.min_by_key(|(is_update, _)| *is_update).map(|(_, typing)| typing)
    }

    fn of_key(&self, key: &'a str, scope: Scope) -> Option<Type<'a>> {
        Some(self.types[self.scopes.find(scope, key)?].as_ref()?.ty.clone())
    }

    fn of(&self, expr: &'a Expr, scope: Scope) -> Option<Type<'a>> {
        if let Some(plain) = expr.plain_type() {
            return Some(Type::Plain(plain));
        }
        let sum = |operands: &'a [Expr]| {
            Some(match operands.iter().find_map(|operand| self.of(operand, scope))? {
                ty @ (Type::Plain(Plain::String) | Type::Sum(_)) => ty,
                Type::Plain(_) | Type::List(_) => Type::Plain(Plain::F64),
                ty => Type::Sum(Box::new(ty)),
            })
        };
        match &expr.form {
            Form::Key(key) | Form::Assign { key, .. } => self.of_key(key, scope),
            Form::Constant(name) => Some(Type::Constant(name)),
            Form::Binary(Binary::Add, operands) => sum(&operands[..]),
            Form::Choose(operands) => {
                let [first, second] = [1, 2].map(|arm| self.of(&operands[arm], scope));
                match (&first, &second) {
                    (Some(Type::Constant(_)), Some(Type::Constant(_))) => first,
                    _ if first == second => first,
                    _ => sum(&operands[1..]),
                }
            }
            _ => Some(Type::Plain(Plain::F64)),
        }
    }
}

fn reads(expr: &Expr, key: &str) -> bool {
    matches!(&expr.form, Form::Key(read) if read == key)
        || expr.operands().iter().any(|operand| reads(operand, key))
}
