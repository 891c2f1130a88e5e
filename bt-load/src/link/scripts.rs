//! Checks a script's types, and resolves its names.

use std::any::Any;
use std::sync::Arc;

use pleach_xml::private::{Literal, Value};
use pleach_xml_reader::report::nearest;
use pleach_xml_reader::script::{Binary, Comparison, Expr, Form, Script, Unary};
use pleach_xml_reader::source::{Place, brief};

use super::Linker;
use super::keys::Mention;
use crate::Borrows;
use crate::run::job::{Job, Statement, Truth};
use crate::run::keys::KeyRef;
use crate::run::script::{Assignment, Source, Term, Test};
use crate::types::short;
use pleach_xml::private::AnyConstant as Constant;

const SCRIPT: &str = "a script";

/// Links both, so that the mistakes of each are found.
fn both<T>([first, second]: [Option<T>; 2]) -> Option<Box<[T; 2]>> {
    Some(Box::new([first?, second?]))
}

impl<'a, F: Borrows> Linker<'a, F> {
    pub(super) fn script(&mut self, script: &'a Script, is_condition: bool) -> Option<Job> {
        let (statements, last) =
            script.statements.split_at(script.statements.len() - usize::from(is_condition));
        let statements = Vec::from_iter(statements.iter().map(|statement| match &statement.form {
            Form::Assign { key, value, .. } => {
                self.assignment(key, statement.place, value).map(Statement::Assign)
            }
            _ => self.term(statement).map(Statement::Evaluate),
        }));
        let truth = match last {
            [last] => Some(Truth { test: self.test(last)?, assigns: last.assigns() }),
            _ => None,
        };
        Some(Job::script(statements.into_iter().collect::<Option<_>>()?, truth))
    }

    fn term(&mut self, expr: &'a Expr) -> Option<Term> {
        Some(match &expr.form {
            Form::Whole(whole) => Term::Value(Value::Whole(*whole)),
            Form::Real(real) => Term::Value(Value::Real(*real)),
            Form::Text(text) | Form::Name(text) => Term::Value(Value::text(self.text(text))),
            Form::Key(key) => Term::Key(self.read(self.key(key, expr.place)?, SCRIPT)),
            Form::Constant(name) => {
                let constant = self.registered(name, expr.place)?;
                let value = self.catalog.value_of(&**constant);
                if value.is_none() {
                    let (name, ty) = (brief(name), short(constant.type_name()));
                    let fix = "compare it with a key of its type, or assign it to one";
                    self.reports.error(
                        expr.place,
                        format!("a script cannot compute with `{name}`, a `{ty}`; {fix}"),
                    );
                }
                Term::Value(value?)
            }
            Form::Truth(_)
            | Form::Compare(..)
            | Form::Unary(Unary::Not, _)
            | Form::Binary(Binary::And | Binary::Or, _) => Term::Truth(Box::new(self.test(expr)?)),
            Form::Unary(Unary::Negate, operand) => Term::Negated(Box::new(self.number(operand)?)),
            Form::Unary(Unary::Complement, operand) => {
                Term::Complement(Box::new(self.number(operand)?))
            }
            Form::Binary(operator, operands) => {
                let is_numeric = operator.needs_numbers()
                    || (*operator == Binary::Add
                        && expr.plain_type().is_some_and(|ty| ty.is_number()));
                let operands = operands.each_ref().map(|operand| match operator {
                    Binary::Join => self.shown(operand),
                    _ if is_numeric => self.number(operand),
                    _ => self.term(operand),
                });
                Term::Binary(*operator, both(operands)?)
            }
            Form::Choose(operands) => {
                let [condition, first, second] = operands.each_ref().map(|it| self.term(it));
                Term::Choose(Box::new([condition?, first?, second?]))
            }
            Form::Assign { key, value, .. } => {
                self.read(self.key(key, expr.place)?, SCRIPT);
                Term::Assign(Box::new(self.assignment(key, expr.place, value)?))
            }
        })
    }

    fn registered(&mut self, name: &str, place: Place) -> Option<&'a Arc<dyn Constant>> {
        let constants = &self.catalog.constants;
        constants.get(name).or_else(|| {
            let fix = match nearest(name, constants.keys().map(String::as_str)) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => {
                    "register it with `constant`, or put a variant or text in quotes".to_owned()
                }
            };
            self.reports.error(place, format!("there is no constant `{}`; {fix}", brief(name)));
            None
        })
    }

    /// One that cannot be text.
    fn number(&mut self, expr: &'a Expr) -> Option<Term> {
        if let Form::Key(key) = &expr.form {
            let key = self.key(key, expr.place)?;
            let need =
                || "a script needs a number, which `key` on the registry can make it".to_owned();
            self.require(key, !self.ty(key).class.is_text(), need);
        }
        self.term(expr)
    }

    /// One that is about to become text.
    fn shown(&mut self, expr: &'a Expr) -> Option<Term> {
        let is_computed =
            matches!(expr.form, Form::Unary(..) | Form::Binary(..) | Form::Compare(..));
        self.term(expr).map(|term| if is_computed { Term::Computed(Box::new(term)) } else { term })
    }

    fn test(&mut self, expr: &'a Expr) -> Option<Test> {
        let is_name = |it: &Expr| {
            matches!(it.form, Form::Key(_) | Form::Constant(_) | Form::Name(_) | Form::Text(_))
        };
        Some(match &expr.form {
            Form::Truth(truth) => Test::Always(*truth),
            Form::Unary(Unary::Not, operand) => Test::Not(Box::new(self.test(operand)?)),
            Form::Binary(Binary::And, operands) => {
                Test::And(both(operands.each_ref().map(|it| self.test(it)))?)
            }
            Form::Binary(Binary::Or, operands) => {
                Test::Or(both(operands.each_ref().map(|it| self.test(it)))?)
            }
            Form::Compare(signs, operands) => match (&signs[..], &operands[..]) {
                ([Comparison::Equal], [a, b]) if is_name(a) && is_name(b) => {
                    self.equals(operands)?
                }
                ([Comparison::Unequal], [a, b]) if is_name(a) && is_name(b) => {
                    Test::Not(Box::new(self.equals(operands)?))
                }
                _ => self.chain(signs, operands)?,
            },
            _ => Test::IsTrue(self.term(expr)?),
        })
    }

    fn chain(&mut self, signs: &[Comparison], sides: &'a [Expr]) -> Option<Test> {
        let mut terms = Vec::from_iter(sides.iter().map(|it| self.compared(it, sides))).into_iter();
        let first = terms.next()??;
        Some(Test::Chain(
            first,
            signs.iter().zip(terms).map(|(&sign, it)| Some((sign, it?))).collect::<Option<_>>()?,
        ))
    }

    /// One of the `sides` of a comparison. What a name means depends on the others.
    fn compared(&mut self, side: &'a Expr, sides: &'a [Expr]) -> Option<Term> {
        let peer = side.peer_key(sides).and_then(|peer| self.key(peer, side.place));
        match (&side.form, peer) {
            (Form::Key(name), _) => {
                let mention = self.key(name, side.place)?;
                let key = self.read(mention, SCRIPT);
                peer.inspect(|&peer| self.refuse_variant(mention, peer));
                let names = match sides.iter().any(Expr::is_numeric) {
                    true => self.names_in(key),
                    false => peer.and_then(|peer| self.names_beside(mention, peer)),
                };
                Some(names.map_or(Term::Key(key), |names| Term::Numbered(key, names)))
            }
            (Form::Name(name) | Form::Text(name), Some(peer)) => {
                let is_quoted = side.text().is_some();
                let check = if is_quoted { Self::case } else { Self::name };
                let name = check(self, peer, name, side.place);
                Some(Term::Value(self.ty(peer).any.beside(&name, is_quoted)))
            }
            _ => self.term(side),
        }
    }

    /// The names that the files set the key to, if it is text and any of them is a constant.
    pub(super) fn names_in(&self, key: KeyRef) -> Option<Arc<[Literal]>> {
        let class = self.types[key.slot].ty.class;
        if !class.is_text() {
            return None;
        }
        let names = self
            .catalog
            .constants
            .keys()
            .filter(|it| self.keys.names[key.slot].contains(it.as_str()));
        Some(Arc::from_iter(names.map(|name| self.literal(name, class))))
            .filter(|it: &Arc<[_]>| !it.is_empty())
    }

    /// The same, if the `peer` that it is compared with is a number.
    pub(super) fn names_beside(
        &self,
        key: Mention<'_>,
        peer: Mention<'_>,
    ) -> Option<Arc<[Literal]>> {
        self.names_in(key.key).filter(|_| self.ty(peer).class.family.is_number())
    }

    /// Keys and constants of the user's own types can be compared too.
    fn equals(&mut self, sides: &'a [Expr]) -> Option<Test> {
        let [a, b] = sides else { return None };
        let (key, other) = match (&a.form, &b.form) {
            (Form::Key(key), _) => (self.key(key, a.place)?, b),
            (_, Form::Key(key)) => (self.key(key, b.place)?, a),
            _ => return self.chain(&[Comparison::Equal], sides),
        };
        match &other.form {
            Form::Key(second) => {
                let second = self.key(second, other.place)?;
                let (own, theirs, name) = (self.ty(key), self.ty(second), self.type_name(second));
                if !(own.is_operand && theirs.is_operand) {
                    let fits = (own.id == theirs.id && own.equals) || name.is_empty();
                    self.require(key, fits, || {
                        format!("a script needs `==` with `{}`, a `{name}`", brief(second.name))
                    });
                    return Some(Test::SameKeys([key.key, second.key]));
                }
            }
            Form::Constant(name) => {
                let constant = self.registered(name, other.place)?;
                if !self.ty(key).is_operand || self.catalog.value_of(&**constant).is_none() {
                    self.require_type_of(key, name, &**constant);
                    return Some(Test::IsConstant(key.key, constant.clone()));
                } else if let Some(text @ Value::Text(_)) = self.catalog.value_of(&**constant) {
                    let equals = [(Comparison::Equal, Term::Value(text))];
                    return Some(Test::Chain(Term::Key(key.key), equals.into()));
                }
            }
            Form::Name(name) => {
                return Some(Test::IsCase(
                    self.read(key, SCRIPT),
                    self.name(key, name, other.place),
                ));
            }
            _ => {}
        }
        self.chain(&[Comparison::Equal], sides)
    }

    fn require_type_of(&mut self, key: Mention<'_>, name: &str, constant: &dyn Constant) {
        let fits = self.ty(key).id == (constant as &dyn Any).type_id();
        self.require(key, fits, || {
            format!("it meets `{}`, a `{}`", brief(name), short(constant.type_name()))
        });
    }

    fn assignment(&mut self, key: &'a str, place: Place, value: &'a Expr) -> Option<Assignment> {
        let key = self.key(key, place)?;
        Some(Assignment { key: key.key, source: self.source(value, key)?, nests: value.assigns() })
    }

    fn source(&mut self, expr: &'a Expr, key: Mention<'_>) -> Option<Source> {
        Some(match &expr.form {
            Form::Key(source) => Source::Key(self.copied(self.key(source, expr.place)?, key)),
            Form::Text(text) => Source::Literal(self.constant(key, text, expr.place)),
            Form::Name(name) => Source::Literal(self.name(key, name, expr.place)),
            Form::Constant(name) => {
                let constant = self.registered(name, expr.place)?;
                match self.catalog.value_of(&**constant).filter(|_| self.ty(key).is_scalar) {
                    Some(value) => Source::Term(Term::Value(value)),
                    None => {
                        self.require_type_of(key, name, &**constant);
                        Source::Constant(constant.clone())
                    }
                }
            }
            Form::Choose(operands) => {
                let (condition, arms) =
                    (self.term(&operands[0]), [1, 2].map(|arm| self.source(&operands[arm], key)));
                Source::Choose(condition?, both(arms)?)
            }
            _ => {
                self.require(key, self.ty(key).is_scalar, || {
                    format!("{SCRIPT} gives it a truth, a number or text")
                });
                Source::Term(self.term(expr)?)
            }
        })
    }
}
