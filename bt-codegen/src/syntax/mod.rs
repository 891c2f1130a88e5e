//! A tree as it was written: what each node is, and the user's Rust that goes with it.

mod code;

use proc_macro2::{Ident, Span, TokenStream};
use syn::{Generics, Visibility};

pub use self::code::*;
pub use pleach_machine::tree::{Check, Count, Length, Op, Outcome, Role, Row, Thresholds, Waking};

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
    pub keyed: Option<Keyed>,
}

/// A tree that is handed keys beside its context.
#[cfg_attr(not(feature = "xml"), allow(dead_code))]
pub struct Keyed {
    /// What its shape calls it.
    pub name: String,
    /// The type of the keys.
    pub keys: TokenStream,
    /// Whether some node of it can be skipped.
    pub skips: bool,
    /// The method of the keys that takes the tree's parameters, on entry.
    pub sets_parameters: Option<String>,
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
    /// Whether it is a parameter that expressions borrow.
    pub is_ref: bool,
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
    /// A call of a rule has the rule's index here, in place of a row.
    pub op: Op,
    pub code: Code,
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
    /// The same for an element of XML whose `source` is cut.
    pub uncut: Option<String>,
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

impl Node {
    pub fn new(op: Op, span: Span, text: Text) -> Self {
        Self { op, code: Code::default(), children: Vec::new(), span, text }
    }

    /// Makes it a stand-in for a node that was reported.
    pub fn give_up(&mut self) {
        (self.op, self.code, self.children) = (Op::FAULTY, Code::default(), Vec::new());
    }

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
                visit(rules, callee.into(), seen, order);
            }
        }
        order.push(index);
    }

    let (mut seen, mut order) = (vec![false; rules.len()], Vec::new());
    (0..rules.len()).for_each(|index| visit(rules, index, &mut seen, &mut order));
    order
}
