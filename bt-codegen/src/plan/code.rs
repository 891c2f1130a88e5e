//! Functions, and the few instructions that they are made of.
//!
//! A function is a method of one lane's state enum. Going to another place is a call in tail
//! position, which the optimiser turns into a jump.

use std::ops::Range;

use super::ids::{EnumId, ExpressionId, FunctionId, LocalId, Row, StoredId, VariantId, Variants};

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub lane: EnumId,
    pub purpose: Purpose,
    pub parameters: Vec<(&'static str, Type)>,
    pub output: Type,
    pub body: Block,
    pub inlining: Inlining,
    /// What it is handed beside its parameters. `None` if nothing calls it.
    pub uses: Option<Uses>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// May change the state and the locals.
    Step,
    /// Only reads them.
    Query,
    /// Implements the method of this name in the runtime's trait `Lane`.
    Lane,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Inlining {
    /// Its body may take the place of a jump to it.
    Splice,
    /// It stays a function, and the optimiser decides.
    Hint,
    /// It is always inlined, but for debug builds.
    Always,
    /// Inlined, it would be part of more than the optimiser can take in good time.
    Never,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Uses {
    pub state: bool,
    pub locals: bool,
    pub memory: bool,
    pub context: bool,
    pub probe: bool,
    pub children: bool,
    pub keys: bool,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Block {
    pub steps: Vec<Step>,
    pub exit: Exit,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Step {
    /// Leaves the function if the value does not match, which only a panic can bring about.
    Let(Pattern, Value),
    Set(Value, Value),
    Do(Value),
    /// Gives a local its first value again. That drops a binding.
    Reset(LocalId),
    /// Tells the probe that the first node is entered, and each first child down to the second.
    Enter(Row, Row),
    /// The steps after it follow its [`Exit::Next`].
    Nested(Block),
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub enum Exit {
    /// Goes on after the enclosing block.
    #[default]
    Next,
    /// The value of the enclosing [`Value::Block`].
    Give(Value),
    Return(Value),
    If(Value, Box<Block>, Box<Block>),
    Match(Value, Vec<(Pattern, Block)>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Pattern {
    Any,
    Variable(&'static str),
    Mutable(&'static str),
    Number(usize),
    Status(Status),
    /// A variant of one of the runtime's enums, or without a path, a tuple.
    Runtime(&'static str, Vec<Pattern>),
    /// Any of these variants, whose fields are alike. Each field is bound under its name.
    Fields(Vec<VariantId>),
    /// The same for a value that is moved. Only the first field is bound, mutably.
    Owned(Vec<VariantId>),
    /// Any of these variants.
    Among(Variants),
    /// The slot of a binding that has its value.
    Bound(LocalId, &'static str),
}

/// What a tick of a node comes to. There is an edge for each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Status {
    Success,
    Failure,
    Running,
    Skipped,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Value {
    Number(u64),
    Bool(bool),
    Text(String),
    Status(Status),
    Rows(Range<Row>),

    /// The lane that the function is a method of.
    State,
    Context,
    Probe,
    /// The lanes that the tree is handed.
    Children,
    /// The keys that it is handed, and the number of this use of it.
    Keys,
    Instance,
    Variable(String),
    Local(LocalId),
    /// A copy of the tree's parameter at this position.
    Parameter(usize),

    /// A path in the runtime.
    Runtime(&'static str),
    /// `<Type as Trait>::item`.
    Item(Type, Trait, &'static str),
    Variant(VariantId, Vec<Value>),
    /// A value for the slot of a binding.
    Bound(LocalId, Box<Value>),
    Array(Vec<Value>),
    Tuple(Vec<Value>),
    Closure(&'static [&'static str], Box<Block>),
    Block(Box<Block>),

    Apply(Box<Value>, Vec<Value>),
    Method(Box<Value>, &'static str, Vec<Value>),
    Field(Box<Value>, String),
    Prefix(&'static str, Box<Value>),
    Infix(Box<Value>, &'static str, Box<Value>),
    /// Whether the state is one of these.
    Within(Variants),

    Call(Box<Call>),
    /// Evaluates one of the user's expressions.
    User(ExpressionId, Vec<Value>),
    /// The function that does so, for the runtime to call.
    UserFunction(ExpressionId),
    /// Sends a request that needs only the type of what a `with` hands over.
    Ask(ExpressionId, Box<Value>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Call {
    pub function: FunctionId,
    pub state: Value,
    pub probe: Value,
    pub arguments: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Trait {
    /// None: the item is the type's own.
    Inherent,
    /// One of the runtime's.
    Plain(&'static str),
    /// The same, with the tree's context for its parameter.
    ForContext(&'static str),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    /// The type of a [`Status`], which has no `Skipped` unless the plan needs it.
    Status,
    Runtime(&'static str, Vec<Type>),
    /// A constant argument.
    Number(usize),
    Tuple(Vec<Type>),
    Enum(EnumId),
    Stored(StoredId),
    /// A type that a subtree declares.
    Part(StoredId, &'static str),
}
