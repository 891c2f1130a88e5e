//! The user's Rust in a node. The machine names each piece by its [`Role`].

use std::collections::BTreeMap;

use proc_macro2::{Ident, Span, TokenStream};

use super::{Role, Row};
use crate::tokens::{contains, is_word};

#[derive(Default)]
pub struct Code {
    pub expressions: BTreeMap<Role, Expression>,
    /// The node's own, or one for each arm.
    pub patterns: Vec<Pattern>,
    /// The type of its action, its subtree or its `@` node.
    pub stored: Option<TokenStream>,
    pub wiring: Option<Wiring>,
    /// The type of each value that a `Child` hands over. `check` finds those that are not written.
    pub handed: Vec<Option<TokenStream>>,
    /// Where a guard's mode is written, or the `wake` of an `On`.
    pub watching_span: Option<Span>,
}

/// How a node from XML reaches the keys.
#[derive(Default)]
#[cfg_attr(not(feature = "xml"), allow(dead_code))]
pub struct Wiring {
    /// The user's type, which the stored one binds to its attributes.
    pub node: TokenStream,
    /// For each attribute that is a literal, the code that reads it.
    pub literals: Vec<TokenStream>,
    /// Added to the number of this use of the tree, it gives that of a subtree, or a leaf's slot.
    pub offset: usize,
    /// The keys to which a `SubTree` or its model gives constants, with those.
    pub constants: Vec<(String, String)>,
}

/// Each becomes a function of its own.
pub struct Expression {
    pub body: Body,
    pub access: Access,
    /// What it sees by name beside the context, outermost first. `resolve` finds them.
    pub names: Vec<Name>,
}

pub enum Body {
    /// Has the type that goes with its role.
    Value(Expr),
    /// The arguments of the stored type's `new`.
    New(Vec<Expr>),
    /// What a `Child` hands over.
    Values(Vec<Expr>),
    /// Gives the status that the value stands for.
    Status(Expr),
    /// Gives `()` by its form, which stands for a success.
    Statement(Expr),
    /// Is evaluated, and dropped.
    Effect(Expr),
    /// What a `with` hands over.
    Part(Expr),
    /// Is matched against the node's pattern.
    Find(Expr),
    /// One of its items is.
    Item(Expr),
    /// The oldest of its events that matches is taken.
    Event(Expr),
    /// What the node's action produces is.
    Product,
    /// Is matched against the arms.
    Choice(Expr),
    /// A method of the context that is true or false.
    Word(Ident),
    /// One that gives a status.
    Decision(Ident),
    /// A method of the keys. It gives a `Result`, whose `Err` fails the node.
    #[cfg_attr(not(feature = "xml"), allow(dead_code))]
    Keys(String),
}

/// How an expression sees the context, and `ref mut` bindings.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    None,
    Shared,
    Mutable,
}

#[derive(Clone)]
pub enum Name {
    /// A position among the tree's parameters.
    Parameter(usize),
    /// A position among the typed names of a pattern.
    Binding(Binder, usize, Typed),
    /// A binding that is not stored. It hides others of its name, and cannot be used.
    Untyped(Ident),
    /// A binding whose scope has ended, and whose name the expression has. It hides nothing.
    OutOfScope(Ident),
}

/// The pattern of the node at `row`, or that of the arm which it is.
#[derive(Clone, Copy, PartialEq)]
pub struct Binder {
    pub row: Row,
    pub is_arm: bool,
}

/// Rust that is left for rustc to judge.
#[derive(Clone)]
pub struct Expr {
    pub tokens: TokenStream,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Parsed,
    /// Not Rust as syn knows it, or too deep to parse without risk to the stack.
    Unchecked,
    /// Reported already.
    Faulty,
}

#[derive(Clone)]
pub struct Pattern {
    /// Plain Rust, with any `if` guard. Each typed binding is reduced to its bare name.
    pub tokens: TokenStream,
    pub typed: Vec<Typed>,
    /// What look like bindings without a type. Only an arm of a `Match` may have them.
    pub untyped: Vec<Ident>,
}

/// A binding that the tree stores.
#[derive(Clone)]
pub struct Typed {
    pub name: Ident,
    pub ty: TokenStream,
    pub mode: Mode,
}

/// How expressions see a binding.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Copy,
    Ref,
    RefMut,
}

impl Code {
    /// Adds an expression that only reads.
    pub fn read(&mut self, role: Role, body: Body) {
        self.expressions
            .insert(role, Expression { body, access: Access::Shared, names: Vec::new() });
    }

    /// Adds one that may change the context.
    pub fn change(&mut self, role: Role, body: Body) {
        self.expressions
            .insert(role, Expression { body, access: Access::Mutable, names: Vec::new() });
    }

    pub fn body(&self, role: Role) -> Option<&Body> {
        self.expressions.get(&role).map(|expression| &expression.body)
    }

    /// The type of all that a `Child` hands over, if it hands over anything.
    pub fn values(&self) -> Option<TokenStream> {
        let types = self.handed.iter().flatten();
        match self.handed[..] {
            [] => None,
            [_] => Some(quote::quote!(#(#types)*)),
            _ => Some(quote::quote!((#(#types),*))),
        }
    }

    /// What its `with` hands over.
    pub fn part(&self) -> Option<&Expr> {
        self.body(Role::With)?.written().first()
    }
}

impl Body {
    pub fn written(&self) -> &[Expr] {
        match self {
            Self::Value(only) | Self::Status(only) | Self::Effect(only) | Self::Part(only) => {
                std::slice::from_ref(only)
            }
            Self::Find(only)
            | Self::Event(only)
            | Self::Item(only)
            | Self::Choice(only)
            | Self::Statement(only) => std::slice::from_ref(only),
            Self::New(arguments) | Self::Values(arguments) => arguments,
            Self::Product | Self::Word(_) | Self::Decision(_) | Self::Keys(_) => &[],
        }
    }

    pub fn written_mut(&mut self) -> &mut [Expr] {
        match self {
            Self::Value(only) | Self::Status(only) | Self::Effect(only) | Self::Part(only) => {
                std::slice::from_mut(only)
            }
            Self::Find(only)
            | Self::Event(only)
            | Self::Item(only)
            | Self::Choice(only)
            | Self::Statement(only) => std::slice::from_mut(only),
            Self::New(arguments) | Self::Values(arguments) => arguments,
            Self::Product | Self::Word(_) | Self::Decision(_) | Self::Keys(_) => &mut [],
        }
    }
}

impl Expr {
    pub fn faulty() -> Self {
        Self { tokens: TokenStream::new(), form: Form::Faulty }
    }

    /// Whether `name` is one of its words, in whatever sense.
    pub fn mentions(&self, name: &Ident) -> bool {
        let name = name.to_string();
        contains(&self.tokens, &|token| is_word(token, &name))
    }

    pub fn is_faulty(&self) -> bool {
        self.form == Form::Faulty
    }
}

impl Pattern {
    pub fn wildcard() -> Self {
        Self { tokens: quote::quote!(_), typed: Vec::new(), untyped: Vec::new() }
    }
}
