//! Shorthand for writing code.

use std::ops::Not;

use super::code::{Block, Call, Exit, Pattern, Status, Step, Type, Value};
use super::ids::{FunctionId, LocalId, Row};
use crate::syntax::Outcome;

/// A list of values, each converted with `Into`.
macro_rules! values {
    ($($value:expr),* $(,)?) => { vec![$(Into::<$crate::plan::Value>::into($value)),*] };
}
pub(crate) use values;

pub fn variable(name: &str) -> Value {
    Value::Variable(name.to_owned())
}

/// Calls a function of the runtime's, or builds one of its variants.
pub fn runtime(path: &'static str, arguments: Vec<Value>) -> Value {
    Value::Runtime(path).apply(arguments)
}

pub fn some(value: impl Into<Value>) -> Value {
    runtime("Some", vec![value.into()])
}

pub fn probe(method: &'static str, arguments: Vec<Value>) -> Step {
    Value::Probe.method(method, arguments).into()
}

pub fn state(method: &'static str, arguments: Vec<Value>) -> Value {
    Value::State.method(method, arguments)
}

/// Joins `values` pairwise, so that thousands of them do not nest thousands deep.
pub fn joined(mut values: Vec<Value>, join: &impl Fn(Value, Value) -> Value) -> Option<Value> {
    if values.len() <= 8 {
        return values.into_iter().reduce(join);
    }
    let later = values.split_off(values.len() / 2);
    Some(join(joined(values, join)?, joined(later, join)?))
}

pub fn all(values: impl IntoIterator<Item = Value>) -> Value {
    joined(values.into_iter().collect(), &Value::and).unwrap_or(Value::Bool(true))
}

pub fn any(values: impl IntoIterator<Item = Value>) -> Value {
    joined(values.into_iter().collect(), &Value::or).unwrap_or(Value::Bool(false))
}

pub fn branch(condition: Value, yes: impl Into<Block>, no: impl Into<Block>) -> Block {
    Exit::If(condition, Box::new(yes.into()), Box::new(no.into())).into()
}

pub fn select(value: Value, arms: impl IntoIterator<Item = (Pattern, Block)>) -> Block {
    Exit::Match(value, arms.into_iter().collect()).into()
}

/// An `if` without an `else`.
pub fn when(condition: Value, block: impl Into<Block>) -> Step {
    Step::Nested(branch(condition, block, Block::default()))
}

/// An `if let Some(name)`, with its `else`.
pub fn if_some(name: &'static str, value: Value, yes: Block, no: Block) -> Block {
    select(value, [(Pattern::some(name), yes), (Pattern::Any, no)])
}

pub fn assign(name: &'static str, value: Value) -> Step {
    Step::Let(Pattern::Variable(name), value)
}

pub fn set(place: impl Into<Value>, value: impl Into<Value>) -> Step {
    Step::Set(place.into(), value.into())
}

pub fn give(value: impl Into<Value>) -> Block {
    Exit::Give(value.into()).into()
}

pub fn returning(value: impl Into<Value>) -> Block {
    Exit::Return(value.into()).into()
}

impl Block {
    /// This block, with `steps` before it.
    #[must_use]
    pub fn after(mut self, steps: impl IntoIterator<Item = Step>) -> Self {
        self.steps.splice(..0, steps);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.exit == Exit::Next
    }
}

impl From<Exit> for Block {
    fn from(exit: Exit) -> Self {
        Self { steps: Vec::new(), exit }
    }
}

impl From<Vec<Step>> for Block {
    fn from(steps: Vec<Step>) -> Self {
        Self { steps, exit: Exit::Next }
    }
}

impl From<Step> for Block {
    fn from(step: Step) -> Self {
        vec![step].into()
    }
}

impl From<Value> for Block {
    fn from(value: Value) -> Self {
        Step::Do(value).into()
    }
}

/// A jump.
impl From<FunctionId> for Block {
    fn from(place: FunctionId) -> Self {
        returning(place.call(Vec::new()))
    }
}

impl From<Value> for Step {
    fn from(value: Value) -> Self {
        Self::Do(value)
    }
}

impl FunctionId {
    pub fn call(self, arguments: Vec<Value>) -> Value {
        self.call_on(Value::State, Value::Probe, arguments)
    }

    /// A call for another lane, or with another probe.
    pub fn call_on(self, state: Value, probe: Value, arguments: Vec<Value>) -> Value {
        Value::Call(Box::new(Call { function: self, state, probe, arguments }))
    }
}

impl Pattern {
    pub fn some(name: &'static str) -> Self {
        Self::Runtime("Some", vec![Self::Variable(name)])
    }

    pub fn unit(path: &'static str) -> Self {
        Self::Runtime(path, Vec::new())
    }
}

impl Value {
    pub fn apply(self, arguments: Vec<Self>) -> Self {
        Self::Apply(Box::new(self), arguments)
    }

    pub fn method(self, name: &'static str, arguments: Vec<Self>) -> Self {
        Self::Method(Box::new(self), name, arguments)
    }

    /// A method without arguments.
    pub fn ask(self, name: &'static str) -> Self {
        self.method(name, Vec::new())
    }

    pub fn field(self, name: impl ToString) -> Self {
        Self::Field(Box::new(self), name.to_string())
    }

    pub fn infix(self, operator: &'static str, other: impl Into<Self>) -> Self {
        Self::Infix(Box::new(self), operator, Box::new(other.into()))
    }

    pub fn and(self, other: Self) -> Self {
        self.infix("&&", other)
    }

    pub fn or(self, other: Self) -> Self {
        self.infix("||", other)
    }

    pub fn borrowed(self) -> Self {
        Self::Prefix("&", Box::new(self))
    }

    pub fn lent(self) -> Self {
        Self::Prefix("&mut", Box::new(self))
    }

    pub fn pointee(self) -> Self {
        Self::Prefix("*", Box::new(self))
    }
}

impl Not for Value {
    type Output = Self;

    fn not(self) -> Self {
        Self::Prefix("!", Box::new(self))
    }
}

macro_rules! into_value {
    ($($from:ty => $convert:expr;)*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                $convert(value)
            }
        }
    )*};
}

into_value! {
    bool => Value::Bool;
    Row => |row: Row| Value::Number(row.into());
    u32 => |number: u32| Value::Number(number.into());
    usize => |number| Value::Number(number as u64);
    Status => Value::Status;
    LocalId => Value::Local;
    &Value => Value::clone;
    Block => |block| Value::Block(Box::new(block));
}

impl Status {
    pub const ALL: [Self; 4] = [Self::Success, Self::Failure, Self::Running, Self::Skipped];

    pub fn name(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Failure => "failure",
            Self::Running => "running",
            Self::Skipped => "skip",
        }
    }

    /// The runtime's `Status` that an observer is told.
    pub fn told(self) -> Value {
        Value::Runtime(match self {
            Self::Success | Self::Skipped => "Success",
            Self::Failure => "Failure",
            Self::Running => "Running",
        })
    }
}

impl From<Outcome> for Status {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Success => Self::Success,
            Outcome::Failure => Self::Failure,
        }
    }
}

impl Type {
    pub const UNIT: Self = Self::Tuple(Vec::new());
    pub const BOOL: Self = Self::named("bool");

    pub const fn named(name: &'static str) -> Self {
        Self::Runtime(name, Vec::new())
    }

    pub fn optional(self) -> Self {
        Self::Runtime("Option", vec![self])
    }

    /// The smallest unsigned integer that has `largest`.
    pub fn integer(largest: u64) -> Self {
        Self::named(match largest {
            0..=0xff => "u8",
            0x100..=0xffff => "u16",
            _ => "u32",
        })
    }
}
