//! The user's Rust. Each piece becomes a function of its own, and code reaches it only by calling
//! that, so a plan can be given other expressions without a change to its code.

use proc_macro2::{Ident, Span, TokenStream};

use super::code::Type;
use super::ids::{LocalId, Row, StoredId, VariantId};
use crate::syntax::{Expr, Pattern};

#[derive(Clone)]
pub struct Expression {
    pub name: String,
    /// The node that it is written in.
    pub row: Row,
    pub access: Access,
    /// What it sees by name beside the context, outermost first.
    pub names: Vec<Name>,
    pub output: Type,
    pub body: Body,
}

#[derive(Clone)]
pub enum Name {
    /// A position among the tree's parameters.
    Parameter(usize),
    /// A position among the bindings of a local.
    Binding(LocalId, usize),
    /// A binding that is not stored. It hides others of its name, and cannot be used.
    Untyped(Ident),
    /// A binding whose scope has ended, and whose name the expression has. It hides nothing.
    OutOfScope(Ident),
}

/// How an expression sees the context, and `ref mut` bindings.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    None,
    Shared,
    Mutable,
}

#[derive(Clone)]
pub enum Body {
    Value(Source),
    /// Gives the status that the value stands for, and tells the probe of an `Err`.
    Status(Source),
    /// Gives whether the value is true.
    Truth(Source),
    /// Evaluates, and drops the value.
    Effect(Expr),
    /// Gives the typed bindings, if the pattern matches.
    Pattern(Scrutinee, Pattern),
    /// Gives the variant of the arm that matches. If it `is_repeated`, it takes a `bool` for each
    /// arm, and builds nothing for one that is running.
    Choice {
        scrutinee: Expr,
        arms: Vec<Arm>,
        is_repeated: bool,
    },
    /// Takes a request, and sends it to the action with the part that `with` names.
    Port {
        action: StoredId,
        part: Expr,
    },
    /// Takes a call and a memory, and hands them to the subtree with the part that `with` names.
    /// Gives the outcome, and the time on that part's clock.
    Gateway {
        subtree: StoredId,
        part: Expr,
    },
    /// Calls a method of the context's, by its path in the runtime. Errors point at the span.
    Context(&'static str, Span),
}

#[derive(Clone)]
pub enum Source {
    Expr(Expr),
    /// `Type::new(arguments)`.
    New(TokenStream, Vec<Expr>),
    /// A method of the context.
    Method(Ident),
}

#[derive(Clone)]
pub enum Scrutinee {
    Expr(Expr),
    /// The item whose index is the argument, if there is one. It must match.
    Item(Expr),
    /// What the action that is the argument produces, if anything.
    Produced(StoredId),
}

#[derive(Clone)]
pub struct Arm {
    pub pattern: Pattern,
    /// Its fields are the typed bindings if there are any, and then what is built.
    pub variant: VariantId,
    /// A leaf's value, which is built here since it is made from untyped bindings.
    pub builds: Option<Source>,
}

impl Body {
    /// All of the user's tokens that may name a variable.
    pub fn written(&self) -> Vec<&TokenStream> {
        match self {
            Self::Value(source) | Self::Status(source) | Self::Truth(source) => source.written(),
            Self::Effect(expr)
            | Self::Port { part: expr, .. }
            | Self::Gateway { part: expr, .. } => {
                vec![&expr.tokens]
            }
            Self::Pattern(Scrutinee::Expr(expr) | Scrutinee::Item(expr), pattern) => {
                vec![&expr.tokens, &pattern.tokens]
            }
            Self::Pattern(Scrutinee::Produced(_), pattern) => vec![&pattern.tokens],
            Self::Choice { scrutinee, arms, .. } => {
                let sources = arms.iter().flat_map(|arm| &arm.builds).flat_map(Source::written);
                let patterns = arms.iter().map(|arm| &arm.pattern.tokens);
                patterns.chain(sources).chain([&scrutinee.tokens]).collect()
            }
            Self::Context(..) => Vec::new(),
        }
    }
}

impl Source {
    pub fn written(&self) -> Vec<&TokenStream> {
        match self {
            Self::Expr(expr) => vec![&expr.tokens],
            Self::New(_, arguments) => arguments.iter().map(|argument| &argument.tokens).collect(),
            Self::Method(_) => Vec::new(),
        }
    }
}
