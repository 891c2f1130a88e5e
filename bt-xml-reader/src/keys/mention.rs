//! Each place at which a tree names a key, and what it does with it.

use crate::literal::Plain;
use crate::model::{Argument, Given, KeyName, Tree};
use crate::operation::Operation;
use crate::script::{Binary, Expr, Form, Unary};
use crate::source::Place;

#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub key: &'a str,
    pub role: Role<'a>,
    pub place: Place,
}

#[derive(Clone, Copy)]
pub enum Role<'a> {
    /// A port of the user's. Only rustc knows its type and its direction.
    Port {
        node: &'a str,
        port: &'a str,
    },
    /// Ports of built-in nodes.
    Input(Plain),
    Output(Plain),
    Queue(Plain),
    /// A built-in node that reads a key of any type.
    Watched,
    Unset,
    /// A script reads it.
    Read(Need),
    Assigned {
        value: &'a Expr,
        /// Whether its sign is `=`, which in BehaviorTree.CPP needs a key that exists.
        is_plain: bool,
    },
    /// A `SetBlackboard` gives it this text.
    Constant(&'a str),
    /// The two sides of a `SetBlackboard` that copies.
    CopyOf(&'a str),
    CopiedTo(&'a str),
}

/// What a script needs of a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// Nothing, though a type may suit it best.
    Like(Option<Plain>),
    /// That it can be compared with a number.
    Comparable,
    Number,
}

impl Need {
    pub fn hint(self) -> Option<Plain> {
        if let Self::Like(hint) = self { hint } else { Some(Plain::F64) }
    }
}

const ANY: Need = Need::Like(None);
const TRUTH: Need = Need::Like(Some(Plain::Bool));

impl Mention<'_> {
    /// Whether it assigns to the key what it computes from that, as `+=` does.
    pub fn updates(&self) -> bool {
        let is_key = |expr: &Expr| matches!(&expr.form, Form::Key(key) if key == self.key);
        matches!(self.role, Role::Assigned { value, .. } if value.descendants().any(is_key))
    }
}

impl<'a> Role<'a> {
    /// The key whose value it gives as it is.
    pub fn copied_key(self) -> Option<&'a str> {
        match self {
            Self::CopyOf(key) => Some(key),
            Self::Assigned { value: Expr { form: Form::Key(key), .. }, .. } => Some(key),
            _ => None,
        }
    }

    pub fn reads(self) -> bool {
        use Role::*;
        matches!(self, Input(_) | Queue(_) | Watched | Read(_) | CopiedTo(_))
    }

    pub fn writes(self) -> bool {
        matches!(
            self,
            Self::Output(_) | Self::Assigned { .. } | Self::Constant(_) | Self::CopyOf(_)
        )
    }
}

pub fn mentions(tree: &Tree) -> Vec<Mention<'_>> {
    let mut found = Found(Vec::new());
    for node in tree.root.descendants() {
        for given in node.ports() {
            found.given(given, Role::Port { node: &node.id, port: &given.port });
        }
        node.operations().for_each(|operation| found.operation(operation));
    }
    found.0
}

pub fn mentions_in(operation: &Operation) -> Vec<Mention<'_>> {
    let mut found = Found(Vec::new());
    found.operation(operation);
    found.0
}

struct Found<'a>(Vec<Mention<'a>>);

impl<'a> Found<'a> {
    fn given(&mut self, given: &'a Given, role: Role<'a>) {
        self.0.extend(given.key().map(|key| Mention { key, role, place: given.place }));
    }

    fn named(&mut self, key: &'a KeyName, role: Role<'a>) {
        self.0.push(Mention { key: &key.name, role, place: key.place });
    }

    fn operation(&mut self, operation: &'a Operation) {
        match operation {
            Operation::Script(script) => {
                script.statements.iter().for_each(|it| self.expression(it, ANY));
            }
            Operation::Condition(script) => {
                script.statements.iter().for_each(|it| self.expression(it, TRUTH));
            }
            Operation::Set { key, value } => match &value.argument {
                Argument::Literal(text) => self.named(key, Role::Constant(text)),
                Argument::Key(source) => {
                    self.named(key, Role::CopyOf(source));
                    self.given(value, Role::CopiedTo(&key.name));
                }
            },
            Operation::Unset(key) => self.named(key, Role::Unset),
            Operation::WasUpdated(key) => self.named(key, Role::Watched),
            Operation::Input { key, ty, .. } => self.named(key, Role::Input(*ty)),
            Operation::Switch { variable, cases, ty } => {
                let role = ty.map_or(Role::Watched, Role::Input);
                cases.iter().chain([variable]).for_each(|given| self.given(given, role));
            }
            Operation::UnlessKept { key, asked, .. } => {
                self.named(key, Role::Input(Plain::U64));
                self.operation(asked);
            }
            Operation::NextItem { item, queue, value } => {
                self.given(queue, Role::Queue(*item));
                value.iter().for_each(|value| self.named(value, Role::Output(*item)));
            }
            // A slot has its constant from its scope.
            Operation::Preset(_) => {}
        }
    }

    fn expression(&mut self, expr: &'a Expr, need: Need) {
        let place = expr.place;
        let beside = |peer: &Expr| match peer.plain_type() {
            _ if peer.is_numeric() => Some(Need::Comparable),
            ty => ty.map(|ty| Need::Like(Some(ty))),
        };
        let need = match &expr.form {
            Form::Key(key) => return self.0.push(Mention { key, role: Role::Read(need), place }),
            Form::Assign { key, value, is_plain } => {
                let role = Role::Assigned { value, is_plain: *is_plain };
                self.0.push(Mention { key, role, place });
                ANY
            }
            Form::Choose(operands) => {
                self.expression(&operands[0], TRUTH);
                return operands[1..].iter().for_each(|arm| self.expression(arm, need));
            }
            Form::Unary(Unary::Not, _) | Form::Binary(Binary::And | Binary::Or, _) => TRUTH,
            Form::Binary(Binary::Join, _) => Need::Like(Some(Plain::String)),
            Form::Binary(Binary::Add, _) => match expr.plain_type() {
                Some(Plain::F64) => Need::Number,
                _ if need == Need::Number => need,
                ty => Need::Like(ty.or(need.hint().filter(|&hint| hint != Plain::Bool))),
            },
            Form::Unary(..) | Form::Binary(..) => Need::Number,
            Form::Compare(_, operands) => match operands.iter().find_map(beside).unwrap_or(ANY) {
                // In `0 < a < b`, two texts would be compared as texts.
                need if operands.len() > 2 => Need::Like(need.hint()),
                need => need,
            },
            Form::Truth(_)
            | Form::Whole(_)
            | Form::Real(_)
            | Form::Text(_)
            | Form::Constant(_)
            | Form::Name(_) => return,
        };
        expr.operands().iter().for_each(|operand| self.expression(operand, need));
    }
}
