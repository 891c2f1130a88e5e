//! The type of a key, as far as the files tell it.
//!
//! Only Rust knows the types of ports and constants, so a [`Type`] may be a rule for choosing one.
//! The rules themselves are in `pleach-xml`'s `Family`.

use std::collections::BTreeMap;
use std::ops::Index;

use super::numbers::Numbers;
use crate::literal::Plain;
use crate::source::Place;

/// An index of [`Types`]. A type refers only to earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TypeId(usize);

/// Two of these may be one type, which only Rust can tell.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type<'a> {
    /// The source text of a type in the macro.
    Declared(&'a str),
    Port {
        node: &'a str,
        port: &'a str,
    },
    Plain(Plain),
    /// An `i64` from a literal so large that an `f64` might round a sum with it.
    Long,
    List(Plain),
    /// What a script makes of the Rust constant of this name.
    Constant(&'a str),
    /// What arithmetic makes of these: a whole number if one has 64 bits and none is real, and else a
    /// real one. If it `joins`, as `+` does, it makes text of text.
    Computed {
        joins: bool,
        operands: Vec<TypeId>,
    },
    /// `first`, unless that is a number and one of `others` is a wider one.
    Widened {
        first: TypeId,
        others: Vec<TypeId>,
    },
    /// That of the first of the strongest claims.
    Strongest(Vec<Claim>),
}

/// A type that something in the files would give a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim {
    pub ty: TypeId,
    pub flow: Flow,
}

/// How that thing meets the key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flow {
    /// A script reads it.
    Guess,
    Input,
    /// The files set it to numbers, of which this is the text.
    Literal,
    /// A script, a copy or a parameter writes it.
    Assigned,
    Output,
    /// The type is a port's, which is an input or an output.
    OfPort,
    /// The type is that of another key, which is copied into it.
    Copy,
    /// The type is in reserve, in case no output's holds all that is written. These are the files' numbers.
    Spare(Numbers),
}

#[derive(Clone)]
pub struct Typing {
    pub ty: TypeId,
    pub basis: Basis,
    /// If the type is a `Strongest` of this key's own, where each claim is made.
    pub claims: Vec<Basis>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    Macro,
    File(Place),
    /// Scripts only read it, here first.
    Guess(Place),
}

/// Holds each type once.
#[derive(Default)]
pub struct Types<'a> {
    types: Vec<Type<'a>>,
    ids: BTreeMap<Type<'a>, TypeId>,
}

impl<'a> Types<'a> {
    pub fn add(&mut self, ty: Type<'a>) -> TypeId {
        *self.ids.entry(ty).or_insert_with_key(|ty| {
            self.types.push(ty.clone());
            TypeId(self.types.len() - 1)
        })
    }

    pub fn ids(&self) -> impl Iterator<Item = TypeId> {
        (0..self.types.len()).map(TypeId)
    }

    pub fn plain(&mut self, plain: Plain) -> TypeId {
        self.add(Type::Plain(plain))
    }

    pub fn whole(&mut self, whole: i128) -> TypeId {
        self.add(match i64::try_from(whole) {
            Ok(whole) if whole.unsigned_abs() < 1 << (f64::MANTISSA_DIGITS - 1) => {
                Type::Plain(Plain::I64)
            }
            Ok(_) => Type::Long,
            Err(_) => Type::Plain(Plain::I128),
        })
    }

    /// Leaves to Rust only what depends on it.
    pub fn computed(&mut self, joins: bool, all: Vec<TypeId>) -> TypeId {
        let mut operands = Vec::new();
        for id in all {
            match &self[id] {
                Type::Plain(Plain::String) if joins => return id,
                Type::Plain(Plain::F64 | Plain::String) => return self.plain(Plain::F64),
                Type::Plain(Plain::Bool | Plain::I32 | Plain::U32 | Plain::I64) => {}
                Type::Computed { operands: inner, .. } => operands.extend(inner),
                _ => operands.push(id),
            }
        }
        operands.sort();
        operands.dedup();
        if operands.is_empty() {
            self.plain(Plain::F64)
        } else {
            self.add(Type::Computed { joins, operands })
        }
    }

    /// Like `computed`.
    pub fn widened(&mut self, first: TypeId, mut others: Vec<TypeId>) -> TypeId {
        let is_narrow = |ty: &Type<'_>| {
            matches!(
                ty,
                Type::Plain(Plain::Bool | Plain::I32 | Plain::U32 | Plain::I64 | Plain::String)
                    | Type::List(_)
            )
        };
        others.retain(|&other| other != first && !is_narrow(&self[other]));
        let real = others.iter().copied().find(|&other| self[other] == Type::Plain(Plain::F64));
        match (&self[first], real) {
            (Type::Plain(Plain::Bool | Plain::F64 | Plain::String), _) => first,
            (Type::Plain(_) | Type::Long, Some(real)) => real,
            _ if others.is_empty() => first,
            _ => self.add(Type::Widened { first, others }),
        }
    }
}

impl<'a> Index<TypeId> for Types<'a> {
    type Output = Type<'a>;

    fn index(&self, id: TypeId) -> &Type<'a> {
        &self.types[id.0]
    }
}
