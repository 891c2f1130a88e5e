//! Putting a built-in node together from its arguments and its children.

use pleach_machine::tree;
use proc_macro2::{Group, Span, TokenTree};

use super::arguments::{Arguments, First, Signature};
use super::repair::{self, faulty};
use super::rust::Reader;
use super::{binding, cursor, extent, scan};
use crate::syntax::{Body, Code, Expr, Node, Op, Pattern, Role, Text};
use crate::tokens::is_word;

/// How a built-in node is written.
pub struct Kind {
    pub signature: Signature,
    pub children: Children,
    pub heads: Heads,
    pub op: fn(&mut Builder<'_, '_>) -> Op,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Children {
    None,
    One,
    Two,
    Some,
}

/// What a node's children have before a `=>`.
#[derive(Clone, Copy, PartialEq)]
pub enum Heads {
    None,
    Patterns,
    Expressions,
    /// Expressions, or nothing.
    Weights,
    /// The node's kind is unknown.
    Unknown,
}

/// A node whose parts have been told apart.
pub struct Written<'a> {
    pub span: Span,
    pub arguments: Option<&'a Group>,
    pub braces: Option<&'a Group>,
    pub children: Vec<Node>,
    pub arms: Vec<Option<Arm>>,
}

/// What stands before a child's `=>`.
pub struct Arm {
    pub tokens: Vec<TokenTree>,
    pub arrow: Span,
}

pub struct Builder<'a, 'e> {
    pub signature: &'a Signature,
    pub written: &'a Written<'a>,
    pub arguments: Arguments<'a>,
    pub reader: &'a mut Reader<'e>,
    /// Where the node's expressions and patterns go.
    pub code: Code,
}

pub fn build(kind: &Kind, written: Written<'_>, text: Text, reader: &mut Reader<'_>) -> Node {
    let tokens = cursor::tokens(written.arguments.map(Group::stream).unwrap_or_default());
    let signature = &kind.signature;
    let takes_none = signature.first == First::None && signature.options.is_empty();
    if kind.children != Children::None
        && written.braces.is_none()
        && (takes_none && !tokens.is_empty()
            || tokens.split(scan::is_separator).skip(1).any(scan::begins_leaf))
    {
        let Signature { name, usage, .. } = signature;
        reader.errors.at(written.span, format!("the children of `{name}` go in braces: `{usage}`"));
        return repaired(written, reader);
    }
    let arguments = Arguments::read(signature, &tokens, written.span, reader.errors);
    let mut builder =
        Builder { signature, written: &written, arguments, reader, code: Code::default() };
    let (op, mut code) = ((kind.op)(&mut builder), builder.code);

    let Some((span, message)) = wrong_children(kind, &written) else {
        let mut node = Node { op, code, children: written.children, span: written.span, text };
        binding::check_places(&mut node, reader);
        return node;
    };
    reader.errors.at(span, message);
    // The node stays if it has arguments: an editor completes them before there are children, and
    // the children may need their bindings.
    let op = match op {
        _ if tokens.is_empty() || kind.children == Children::Two => {
            return repaired(written, reader);
        }
        Op::Match { recheck, .. } => {
            code.patterns = vec![Pattern::wildcard()];
            Op::Match { arms: vec![tree::Arm { binds: false, builds: false }], recheck }
        }
        Op::Priority { recheck, .. } => Op::Priority { otherwise: Some(0), recheck },
        Op::Utility(_) => {
            code.read(Role::Score(0), Body::Value(Expr::faulty()));
            op
        }
        _ if kind.children == Children::Some => return repaired(written, reader),
        op => op,
    };
    let span = written.span;
    let child = (kind.children != Children::None).then(|| repair_children(written));
    Node { op, code, children: child.into_iter().collect(), span, text }
}

/// What stands in for a node that was reported.
pub fn repaired(written: Written<'_>, reader: &mut Reader<'_>) -> Node {
    let arguments = Vec::from_iter(written.arguments.map(Group::stream).unwrap_or_default());
    let (pattern, rest) = arguments.split_at(extent::pattern(&arguments));
    if pattern.first().is_some_and(|first| is_word(first, "let"))
        || rest.first().is_some_and(|link| is_word(link, "in"))
    {
        reader.unbind_all(pattern);
    }
    repair_children(written)
}

fn repair_children(Written { span, children, arms, .. }: Written<'_>) -> Node {
    // Without its `Match`, an arm would miss its bindings.
    if children.is_empty() || arms.iter().any(Option::is_some) {
        return faulty(span);
    }
    repair::sequence(children, span)
}

fn wrong_children(kind: &Kind, written: &Written<'_>) -> Option<(Span, String)> {
    let Signature { name, usage, .. } = kind.signature;
    Some(match (kind.children, &written.children[..]) {
        (Children::None, _) => {
            (written.braces?.span(), format!("`{name}` is a leaf, and has no children: `{usage}`"))
        }
        (Children::One, [_]) | (Children::Two, [_, _]) | (Children::Some, [_, ..]) => return None,
        (Children::One, [_, second, ..]) => {
            (second.span, format!("`{name}` takes one child: put these in a `Sequence {{ .. }}`"))
        }
        (Children::One, []) => (written.span, format!("`{name}` needs a child: `{usage}`")),
        (Children::Two, children) => (
            children.get(2).map_or(written.span, |third| third.span),
            format!("`{name}` takes exactly two children: `{usage}`"),
        ),
        (Children::Some, []) => {
            (written.span, format!("`{name}` needs at least one child: `{usage}`"))
        }
    })
}
