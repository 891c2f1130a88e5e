//! A tree as it was written, with kinds that are others in disguise already reduced.

#[cfg_attr(not(feature = "xml"), allow(dead_code))]
pub mod xml;

use std::time::Duration;

use proc_macro2::{Ident, Span, TokenStream};
use syn::{Generics, Visibility};

use crate::tokens::{contains, is_word};

/// The most levels of nodes, or of rules and brackets, in one tree.
pub const MAX_DEPTH: usize = 256;
/// The most nodes in one tree, not counting those of its subtrees.
pub const MAX_NODES: usize = 16_384;

pub struct Tree {
    pub header: Header,
    pub root: Node,
    /// Those of a `logic!` tree.
    pub rules: Vec<Rule>,
    /// If it is one `BehaviorTree` of an `xml_tree!`.
    pub keyed: Option<xml::Keyed>,
    pub extras: xml::Extras,
}

pub struct Header {
    pub attributes: Attributes,
    pub visibility: Visibility,
    pub name: Ident,
    pub generics: Generics,
    /// Its type is the `T` of `&mut T`.
    pub context: Binding,
    pub parameters: Vec<Binding>,
}

#[derive(Clone)]
pub struct Binding {
    pub name: Ident,
    pub ty: TokenStream,
}

#[derive(Default)]
pub struct Attributes {
    /// `cfg` and lint levels.
    pub on_all: TokenStream,
    pub on_struct: TokenStream,
    pub derives: Vec<Derive>,
    /// Each `Model` among the derives.
    pub models: Vec<Derive<()>>,
    /// A `Default` among the derives.
    pub default: Option<Span>,
    pub deprecated: bool,
    /// The path of the `pleach` crate, where it is not `::pleach`.
    pub library: Option<TokenStream>,
}

#[derive(Clone)]
pub struct Derive<Name = Trait> {
    pub name: Name,
    pub span: Span,
    /// The predicates of the `cfg_attr`s around it.
    pub conditions: Vec<TokenStream>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Trait {
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
}

pub struct Rule {
    pub name: String,
    pub body: Node,
}

pub struct Node {
    pub op: Op,
    pub children: Vec<Node>,
    /// The keyword, or the name of the kind.
    pub span: Span,
    pub text: Text,
}

/// What the tree's shape says of a node.
#[derive(Default)]
pub struct Text {
    /// A variant of the runtime's `Kind`.
    pub kind: &'static str,
    pub label: Option<String>,
    pub source: String,
    /// What `source` was made from, if that is Rust. Saving tells nodes apart by all of it.
    pub tokens: TokenStream,
    pub arguments: String,
    pub arm: Option<String>,
    /// Where it is written, if that is not in the macro call.
    pub origin: Option<Origin>,
}

/// A place in a file that is not Rust.
#[derive(Clone)]
pub struct Origin {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

pub enum Op {
    Condition(Expr),
    Do(Expr),
    Run(Stored<Expr>),
    /// Its children are those that it hands to the subtree.
    Use(Stored<Vec<Expr>>),
    /// Stands for the child at this position, of those that the tree is handed.
    Child(usize),
    Let {
        pattern: Pattern,
        value: Expr,
    },
    LetRun {
        pattern: Pattern,
        action: Stored<Expr>,
    },
    Yield,
    Constant(Outcome),
    Running,
    Wait(Length),

    /// A `Sequence` or a `Fallback`, which goes on to its next child after this outcome.
    Chain(Outcome),
    Reactive(Outcome),
    Loop,
    SequenceWithMemory,
    Parallel(Thresholds),
    Finally,
    Match {
        scrutinee: Expr,
        patterns: Vec<Pattern>,
        /// With `abort = self`.
        recheck: Option<Recheck>,
    },
    Priority {
        /// `None` for `_`.
        conditions: Vec<Option<Expr>>,
        recheck: Recheck,
    },
    Utility {
        scores: Vec<Expr>,
        margin: Option<Expr>,
        /// Unless `abort = none`.
        recheck: Option<Recheck>,
    },
    Random {
        weights: Vec<Count>,
    },
    Custom(Stored<Vec<Expr>>),

    /// What a success and a failure of the child become.
    Map {
        success: Outcome,
        failure: Outcome,
    },
    /// `Retry` or `Repeat`.
    Counted {
        repeats: Outcome,
        count: Count,
    },
    Forever,
    While(Check),
    For {
        pattern: Pattern,
        items: Expr,
    },
    Guard(Check),
    Resumable,
    Forget(Option<Expr>),
    Timeout(Length),
    Cooldown(Length),
    Once,
    Service {
        work: Expr,
        every: Length,
        jitter: Option<Length>,
    },

    /// The root of a `logic!` tree, which calls the first rule on every tick.
    Logic,
    /// Calls the rule at this index.
    Rule(usize),
    /// A method of the context that is true or false.
    Word(Ident),
    /// A method of the context whose status ends the tick.
    Decide(Ident),

    #[cfg_attr(not(feature = "xml"), allow(dead_code))]
    Xml(xml::Op<Stored<Vec<Expr>>>),
}

/// How a node finishes.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Success,
    Failure,
}

/// The user's Rust, left for rustc to judge.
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

/// A value of the user's that the tree keeps, and what it is built from.
pub struct Stored<Source> {
    pub ty: TokenStream,
    pub source: Source,
    pub with: Option<Expr>,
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

/// A choice that is made again on every tick.
pub struct Recheck {
    pub wake: Option<Expr>,
}

pub enum Length {
    Literal(Duration),
    Computed(Expr),
}

pub enum Count {
    /// Never zero.
    Literal(u32),
    Computed(Expr),
}

#[derive(Clone, Copy)]
pub struct Thresholds {
    pub successes: usize,
    /// No more than put `successes` out of reach.
    pub failures: usize,
    /// The last child does not count, and starts again when it finishes.
    pub background: bool,
}

/// The condition of a `Guard` or a `While`.
pub struct Check {
    /// With a `pattern`, the value to match.
    pub condition: Expr,
    /// That of `let PATTERN = ..`. A `While` that has one does not watch.
    pub pattern: Option<Pattern>,
    /// `on_change = restart`.
    pub restarts: bool,
    /// Watches while its own child runs.
    pub own: bool,
    /// Watches while a later sibling runs.
    pub lower: bool,
    pub abort_span: Span,
    pub wake: Option<Expr>,
}

impl Outcome {
    pub const BOTH: [Self; 2] = [Self::Success, Self::Failure];

    pub fn opposite(self) -> Self {
        match self {
            Self::Success => Self::Failure,
            Self::Failure => Self::Success,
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

impl Op {
    /// Stands in for a node that was reported.
    pub const FAULTY: Self = Self::Constant(Outcome::Failure);

    pub fn check(&self) -> Option<&Check> {
        match self {
            Self::Guard(check) | Self::While(check) => Some(check),
            _ => None,
        }
    }

    /// Whether each child has a state enum of its own.
    pub fn has_lanes(&self) -> bool {
        matches!(self, Self::Parallel(_) | Self::Custom(_) | Self::Finally | Self::Use(_))
            || matches!(self, Self::Xml(op) if op.has_lanes())
    }
}

impl Thresholds {
    /// The children that count, and the background if there is one.
    pub fn split<T>(self, children: &[T]) -> (&[T], &[T]) {
        children.split_at(children.len() - usize::from(self.background))
    }
}

impl Check {
    pub fn watches(&self) -> bool {
        self.own || self.lower
    }
}

impl Node {
    pub fn label(&self) -> &str {
        self.text.label.as_deref().unwrap_or(&self.text.source)
    }

    /// Visits this node and all below it, parents first.
    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        for child in &mut self.children {
            child.visit_mut(visit);
        }
    }
}

/// The indices of `rules`, each after those that it calls. `check` has cut all circles.
pub fn callees_first(rules: &[Rule]) -> Vec<usize> {
    fn visit(rules: &[Rule], index: usize, seen: &mut [bool], order: &mut Vec<usize>) {
        if std::mem::replace(&mut seen[index], true) {
            return;
        }
        let mut nodes = vec![&rules[index].body];
        while let Some(node) = nodes.pop() {
            nodes.extend(&node.children);
            if let Op::Rule(callee) = node.op {
                visit(rules, callee, seen, order);
            }
        }
        order.push(index);
    }

    let (mut seen, mut order) = (vec![false; rules.len()], Vec::new());
    (0..rules.len()).for_each(|index| visit(rules, index, &mut seen, &mut order));
    order
}
