//! A script whose names are resolved and whose types are checked. `Value` has the arithmetic.

use std::cmp::Ordering;
use std::sync::Arc;

use pleach_xml::private::{AnyConstant as Constant, Fault, Literal, Value};
use pleach_xml_reader::script::{Binary, Comparison};

use super::keys::{KeyRef, Keys};

/// What gives a `Value`.
pub enum Term {
    Value(Value<'static>),
    Key(KeyRef),
    /// Text that is compared with a number, and may be one of these names.
    Numbered(KeyRef, Arc<[Literal]>),
    Truth(Box<Test>),
    Negated(Box<Self>),
    Complement(Box<Self>),
    /// The result of arithmetic, on its way to text.
    Computed(Box<Self>),
    Binary(Binary, Box<[Self; 2]>),
    Choose(Box<[Self; 3]>),
    Assign(Box<Assignment>),
}

/// What gives a truth.
pub enum Test {
    Always(bool),
    IsTrue(Term),
    Not(Box<Self>),
    /// As in BehaviorTree.CPP, these two evaluate both sides.
    And(Box<[Self; 2]>),
    Or(Box<[Self; 2]>),
    Chain(Term, Box<[(Comparison, Term)]>),
    /// These two are for a type of the user's.
    SameKeys([KeyRef; 2]),
    IsConstant(KeyRef, Arc<dyn Constant>),
    IsCase(KeyRef, Literal),
}

pub struct Assignment {
    pub key: KeyRef,
    pub source: Source,
    /// Whether there is another within it.
    pub nests: bool,
}

/// What gives a value of a key's own type.
pub enum Source {
    Term(Term),
    Key(KeyRef),
    Literal(Literal),
    Constant(Arc<dyn Constant>),
    Choose(Term, Box<[Self; 2]>),
}

/// The keys, shared or exclusive. Text can be borrowed from them only if nothing assigns meanwhile.
pub trait Access<'v> {
    fn keys(&self) -> &Keys;
    fn read(&self, key: KeyRef) -> Result<Value<'v>, Fault>;
    fn exclusive(&mut self) -> Option<&mut Keys>;
}

impl<'v> Access<'v> for &'v Keys {
    #[inline]
    fn keys(&self) -> &Keys {
        self
    }

    #[inline]
    fn read(&self, key: KeyRef) -> Result<Value<'v>, Fault> {
        Keys::read(self, key)
    }

    fn exclusive(&mut self) -> Option<&mut Keys> {
        None
    }
}

impl Access<'static> for Keys {
    fn keys(&self) -> &Keys {
        self
    }

    fn read(&self, key: KeyRef) -> Result<Value<'static>, Fault> {
        Keys::read(self, key).map(Value::owned)
    }

    fn exclusive(&mut self) -> Option<&mut Keys> {
        Some(self)
    }
}

impl Term {
    /// Most are a key or a value, which take no call.
    #[inline]
    pub fn value<'v>(&self, keys: &mut impl Access<'v>) -> Result<Value<'v>, Fault> {
        match self {
            Self::Key(key) => keys.read(*key),
            _ => self.computed(keys),
        }
    }

    fn computed<'v>(&self, keys: &mut impl Access<'v>) -> Result<Value<'v>, Fault> {
        match self {
            Self::Value(value) => Ok(value.clone()),
            Self::Key(key) => keys.read(*key),
            Self::Numbered(key, names) => Ok(Literal::numbered(names, keys.read(*key)?)),
            Self::Truth(test) => test.truth(keys).map(Value::truth),
            Self::Negated(operand) => operand.value(keys)?.negated(),
            Self::Complement(operand) => operand.value(keys)?.complement(),
            Self::Computed(operand) => operand.value(keys).map(Value::computed),
            Self::Binary(operator, operands) => {
                apply(*operator, operands[0].value(keys)?, operands[1].value(keys)?)
            }
            Self::Choose(operands) => {
                let is_first = operands[0].value(keys)?.chooses_first()?;
                operands[2 - usize::from(is_first)].value(keys)
            }
            Self::Assign(assignment) => {
                assignment.run(keys.exclusive().ok_or(Fault::Operand)?)?;
                keys.read(assignment.key)
            }
        }
    }
}

fn apply(operator: Binary, left: Value<'_>, right: Value<'_>) -> Result<Value<'static>, Fault> {
    match operator {
        Binary::Add => left.plus(right),
        Binary::Subtract => left.minus(right),
        Binary::Multiply => left.times(right),
        Binary::Divide => left.over(right),
        Binary::Join => left.join(right),
        Binary::BitAnd | Binary::And => left.bit_and(right),
        Binary::BitOr | Binary::Or => left.bit_or(right),
        Binary::BitXor => left.bit_xor(right),
    }
}

impl Test {
    pub fn truth<'v>(&self, keys: &mut impl Access<'v>) -> Result<bool, Fault> {
        match self {
            Self::Always(truth) => Ok(*truth),
            Self::IsTrue(term) => term.value(keys)?.is_true(),
            Self::Not(test) => Ok(!test.truth(keys)?),
            Self::And(tests) => Ok(tests[0].truth(keys)? & tests[1].truth(keys)?),
            Self::Or(tests) => Ok(tests[0].truth(keys)? | tests[1].truth(keys)?),
            Self::Chain(first, links) => {
                let mut left = first.value(keys)?;
                for (sign, term) in links {
                    let right = term.value(keys)?;
                    if !compare(*sign, &left, &right)? {
                        return Ok(false);
                    }
                    left = right;
                }
                Ok(true)
            }
            &Self::SameKeys([first, second]) => {
                let keys = keys.keys();
                keys.get(first)?;
                keys[first].equals(keys.get(second)?).ok_or(Fault::Operand)
            }
            Self::IsConstant(key, constant) => {
                keys.keys().get(*key).map(|value| constant.equals(value))
            }
            Self::IsCase(key, case) => Ok(case.is_case_of(&keys.keys().read(*key)?)),
        }
    }
}

pub fn compare(sign: Comparison, left: &Value<'_>, right: &Value<'_>) -> Result<bool, Fault> {
    match sign {
        Comparison::Equal => left.equals(right),
        Comparison::Unequal => Ok(!left.equals(right)?),
        Comparison::Less => left.is(Ordering::is_lt, right),
        Comparison::LessOrEqual => left.is(Ordering::is_le, right),
        Comparison::Greater => left.is(Ordering::is_gt, right),
        Comparison::GreaterOrEqual => left.is(Ordering::is_ge, right),
    }
}

impl Assignment {
    pub fn run(&self, keys: &mut Keys) -> Result<(), Fault> {
        let mut source = &self.source;
        let written = loop {
            match source {
                Source::Choose(condition, arms) => {
                    let is_first = match self.nests {
                        true => condition.value(keys)?.chooses_first()?,
                        false => condition.value(&mut &*keys)?.chooses_first()?,
                    };
                    source = &arms[usize::from(!is_first)];
                }
                Source::Term(term) => {
                    let value = if self.nests {
                        term.value(keys)?
                    } else {
                        term.value(&mut &*keys)?.owned()
                    };
                    break keys[self.key].set_value(value);
                }
                Source::Key(from) => return keys.copy(*from, self.key),
                Source::Literal(literal) => break keys[self.key].parse(literal),
                Source::Constant(constant) => break constant.set(keys[self.key].as_any()),
            }
        };
        written.ok_or(Fault::Unfit(self.key.name))
    }
}
