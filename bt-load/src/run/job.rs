//! The reader's `Operation`s, with their keys found. That enum says what each replies.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::Arc;

use pleach_xml::private::{
    Fault, Literal, Operand, Scalar, Value, is_kept, is_same_as, is_updated,
};
use pleach_xml_reader::literal::Plain;
use pleach_xml_reader::script::Comparison;

use super::keys::{KeyRef, Keys};
use super::script::{Assignment, Term, Test, compare};
use crate::types::with_plain;

pub struct Task {
    pub job: Job,
    /// What an observer is shown afterwards.
    pub written: Box<[KeyRef]>,
}

pub enum Job {
    Script(Box<[Statement]>, Option<Truth>),
    /// The commonest script.
    Compare(KeyRef, Comparison, Value<'static>),
    Unset(KeyRef),
    /// With its position among the counts that were seen.
    WasUpdated(KeyRef, usize),
    Input {
        key: KeyRef,
        port: &'static str,
        ty: Plain,
    },
    Switch {
        variable: Side,
        cases: Box<[Case]>,
    },
    NextItem {
        queue: Queue,
        item: Plain,
        port: &'static str,
        value: Option<KeyRef>,
    },
    /// A key whose attribute is empty has no literal.
    Preset(Box<[(KeyRef, Option<Literal>)]>),
    UnlessKept {
        key: KeyRef,
        stage: u32,
        reply: bool,
        asked: Box<Self>,
    },
}

pub enum Statement {
    Assign(Assignment),
    /// Its value is dropped, but it can have a fault.
    Evaluate(Term),
}

/// The last statement of a condition.
pub struct Truth {
    pub test: Test,
    pub assigns: bool,
}

/// What a `Switch` compares.
pub enum Side {
    Text(&'static str),
    Key(KeyRef),
}

pub enum Case {
    Literal(Literal),
    /// A number, for text that may be one of these names.
    Number(Literal, Arc<[Literal]>),
    /// With the names that the variable and the case are numbered by.
    Given(Side, [Arc<[Literal]>; 2]),
    /// Both sides become this type first.
    As(Plain, Side),
}

pub enum Queue {
    Items(Box<[Literal]>),
    Key(KeyRef),
}

impl Job {
    pub fn script(statements: Box<[Statement]>, truth: Option<Truth>) -> Self {
        if let ([], Some(Truth { test: Test::Chain(Term::Key(key), links), .. })) =
            (&*statements, &truth)
            && let [(sign, Term::Value(value))] = &**links
        {
            return Self::Compare(*key, *sign, value.clone());
        }
        Self::Script(statements, truth)
    }

    #[inline]
    pub fn run(&self, keys: &mut Keys, round: u32) -> Result<i64, Fault> {
        match *self {
            Self::Compare(key, sign, ref right) => match (keys.read(key)?, right) {
                (Value::Whole(left), Value::Whole(right)) => {
                    Ok(orders(sign, left.cmp(right)).into())
                }
                (left, right) => compare(sign, &left, right).map(i64::from),
            },
            _ => self.run_other(keys, round),
        }
    }

    #[inline(never)]
    fn run_other(&self, keys: &mut Keys, round: u32) -> Result<i64, Fault> {
        match *self {
            Self::Script(ref statements, ref truth) => {
                for statement in statements {
                    match statement {
                        Statement::Assign(assignment) => assignment.run(keys)?,
                        Statement::Evaluate(term) => _ = term.value(keys)?,
                    }
                }
                match truth {
                    None => Ok(1),
                    Some(Truth { test, assigns: true }) => test.truth(keys).map(i64::from),
                    Some(Truth { test, assigns: false }) => test.truth(&mut &*keys).map(i64::from),
                }
            }
            _ => self.run_built_in(keys, round),
        }
    }

    #[inline(never)]
    fn run_built_in(&self, keys: &mut Keys, round: u32) -> Result<i64, Fault> {
        Ok(match *self {
            Self::Script(..) | Self::Compare(..) => return self.run(keys, round),
            Self::Unset(key) => {
                keys[key].unset();
                1
            }
            Self::WasUpdated(key, seen) => {
                let writes = keys[key].get().map(|_| keys[key].count());
                is_updated(writes, &mut keys.seen[seen]).into()
            }
            Self::Input { key, port, ty } => match fit(ty, keys.read(key)?) {
                Some(Value::Whole(whole)) => whole as i64,
                _ => return Err(Fault::Unfit(port)),
            },
            Self::Switch { ref variable, ref cases } => {
                let position = variable
                    .value(keys)
                    .and_then(|value| cases.iter().position(|it| it.takes(&value, keys)));
                position.unwrap_or(cases.len()) as i64
            }
            Self::NextItem { ref queue, item, port, value } => {
                let next = match *queue {
                    Queue::Items(ref items) => items.get(round as usize).map(|it| parse(item, it)),
                    Queue::Key(key) => keys[key].next_item(round).map(|it| fit(item, it)),
                };
                let Some(next) = next else { return Ok(0) };
                let next = next.ok_or(Fault::Unfit(port))?;
                if let Some(key) = value {
                    keys[key].set_value(next).ok_or(Fault::Unfit(key.name))?;
                }
                1
            }
            Self::Preset(ref presets) => {
                for (key, literal) in presets {
                    match literal {
                        _ if keys[*key].count() > 0 => {}
                        Some(literal) => keys[*key].parse(literal).ok_or(Fault::Unfit(key.name))?,
                        None => keys[*key].unset(),
                    }
                }
                1
            }
            Self::UnlessKept { key, stage, reply, ref asked } => {
                if !keys[key].typed_mut().is_some_and(|stages| is_kept(stages, stage)) {
                    return asked.run(keys, round);
                }
                reply.into()
            }
        })
    }
}

#[inline]
fn orders(sign: Comparison, order: Ordering) -> bool {
    match sign {
        Comparison::Equal => order.is_eq(),
        Comparison::Unequal => order.is_ne(),
        Comparison::Less => order.is_lt(),
        Comparison::LessOrEqual => order.is_le(),
        Comparison::Greater => order.is_gt(),
        Comparison::GreaterOrEqual => order.is_ge(),
    }
}

impl Side {
    fn value<'k>(&self, keys: &'k Keys) -> Option<Value<'k>> {
        match *self {
            Self::Text(text) => Some(Value::text(text)),
            Self::Key(key) => keys[key].value(),
        }
    }
}

impl Case {
    fn takes(&self, value: &Value<'_>, keys: &Keys) -> bool {
        match self {
            Self::Literal(case) => case.is_case_of(value),
            Self::Number(case, names) => case.is_case_of(&Literal::numbered(names, value.clone())),
            Self::Given(case, [left, right]) => case.value(keys).is_some_and(|case| {
                Literal::numbered(left, value.clone()).is_case(&Literal::numbered(right, case))
            }),
            Self::As(ty, case) => case
                .value(keys)
                .is_some_and(|case| with_plain!(ty, T => is_same_as::<T>(value.clone(), case))),
        }
    }
}

/// The value, once it has been one of this type.
fn fit(ty: Plain, value: Value<'_>) -> Option<Value<'static>> {
    match ty {
        Plain::String => String::from_value(value).map(|text| Value::Text(Cow::Owned(text))),
        _ => with_plain!(ty, T => T::from_value(value).map(|it| it.value().owned())),
    }
}

fn parse(ty: Plain, literal: &Literal) -> Option<Value<'static>> {
    match ty {
        Plain::String => Some(Value::text(literal.text())),
        _ => {
            with_plain!(ty, T => (pleach_xml::private::reader!(T).read)(literal).map(|it| it.value().owned()))
        }
    }
}
