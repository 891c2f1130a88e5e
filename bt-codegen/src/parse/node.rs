//! The grammar that all nodes share: labels, children, arms and commas.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenTree};

use super::builder::{self, Arm, Children, Heads, Written};
use super::cursor::{self, Cursor};
use super::limits::Budget;
use super::repair::{self, faulty};
use super::rust::Reader;
use super::{binding, extent, handing, kinds, leaf, literals, scan, stray, text};
use crate::syntax::{Body, Node, Op, Role, Text};
use crate::tokens::{is_group, is_punct, starts_with_pair, stream};

pub fn root(body: &Group, reader: &mut Reader<'_>) -> Node {
    let mut parser = Parser { reader, budget: Budget::default(), depth: 0 };
    let (mut nodes, _) = parser.children(body, Heads::None);
    if parser.budget.spent {
        return faulty(body.span());
    }
    if let Some(second) = nodes.get(1) {
        reader
            .errors
            .at(second.span, "a tree has one root: put these nodes in a `Sequence { .. }`");
        return repair::sequence(nodes, body.span());
    }
    let Some(mut root) = nodes.pop() else {
        reader.errors.at(body.span(), "a tree needs a node, such as `Sequence { .. }`");
        return faulty(body.span());
    };
    binding::refuse(&mut root, reader);
    root
}

struct Parser<'a, 'e> {
    reader: &'a mut Reader<'e>,
    budget: Budget,
    depth: usize,
}

impl Parser<'_, '_> {
    fn children(&mut self, group: &Group, heads: Heads) -> (Vec<Node>, Vec<Option<Arm>>) {
        let tokens = cursor::tokens(group.stream());
        let mut cursor = Cursor::new(&tokens, group.span_close());
        let (mut nodes, mut arms) = (Vec::new(), Vec::new());
        while !cursor.is_empty()
            && self.budget.admits(self.depth, cursor.span(), self.reader.errors)
        {
            if let Some(comma) = cursor.next_if(scan::is_separator) {
                self.reader.errors.at(comma.span(), format!("remove this extra `{comma}`"));
                continue;
            }
            let arm = self.arm(&mut cursor, heads);
            let start = cursor;
            let mut node = match &arm {
                Some(Arm { arrow, .. }) if !extent::is_arrow(cursor.rest()) => {
                    self.reader.errors.at(*arrow, "expected `=>` and a node after this");
                    faulty(*arrow)
                }
                Some(_) => {
                    cursor.take(2);
                    self.labelled(&mut cursor)
                }
                None => self.labelled(&mut cursor),
            };
            node.text.arm = arm.as_ref().map(|arm| text::source(&arm.tokens));
            let last = cursor.since(start).last();
            let end = node.children.first().filter(|_| node.op == Op::Inputs).unwrap_or(&node);
            let ends_in_rust =
                matches!(end.op, Op::Condition | Op::Do | Op::Run { .. } | Op::Let(_))
                    || end.code.part().is_some();
            let closed = !ends_in_rust && last.is_some_and(|last| is_group(last, Delimiter::Brace));
            self.comma(&mut cursor, last, closed && heads != Heads::Patterns, heads);
            nodes.push(node);
            arms.push(arm);
        }
        (nodes, arms)
    }

    /// Takes what stands before the `=>` of the next child.
    fn arm(&mut self, cursor: &mut Cursor<'_>, heads: Heads) -> Option<Arm> {
        let rest = cursor.rest();
        let is_head = |&length: &usize| extent::is_arrow(&rest[length..]);
        let length = match heads {
            Heads::Patterns => Some(extent::arm(rest)).filter(is_head),
            Heads::Weights => Some(extent::expression(rest)).filter(is_head),
            // While it is being typed, a condition has no arrow yet.
            Heads::Expressions => Some(extent::expression(rest))
                .filter(|length| is_head(length) || (*length > 0 && !scan::begins_node(rest))),
            Heads::Unknown => Some(extent::expression(rest))
                .filter(is_head)
                .or_else(|| Some(extent::arm(rest)).filter(is_head)),
            Heads::None => {
                let ends = |token: &TokenTree| {
                    scan::is_separator(token) || is_group(token, Delimiter::Brace)
                };
                (0..rest.iter().take(8).take_while(|token| !ends(token)).count()).find(is_head)
            }
        }?;
        if heads == Heads::None {
            let message = "`=>` belongs in a `Match`, a `Priority`, a `Utility` or a `Random`";
            self.reader.errors.over(stream(&rest[length..length + 2]), message);
        }
        let arrow = if is_head(&length) { &rest[length] } else { &rest[length - 1] }.span();
        Some(Arm { tokens: cursor.take(length).to_vec(), arrow })
    }

    fn comma(
        &mut self,
        cursor: &mut Cursor<'_>,
        last: Option<&TokenTree>,
        optional: bool,
        heads: Heads,
    ) {
        if cursor.is_empty() || cursor.punct(',').is_some() {
            return;
        }
        if let Some(semicolon) = cursor.punct(';') {
            return self.reader.errors.at(semicolon, "nodes are separated by commas: write `,`");
        }
        if optional {
            return;
        }
        if scan::begins_node(cursor.rest()) || heads != Heads::None {
            let span = match last {
                Some(TokenTree::Group(group)) => group.span_close(),
                other => other.map_or(cursor.span(), TokenTree::span),
            };
            return self.reader.errors.at(span, "expected `,` after this, before the next node");
        }
        let message = match cursor.word("with") {
            Some(with) => (with, "only `run` and `use` take `with`"),
            None => (cursor.span(), "expected `,` here, to end the node"),
        };
        self.reader.errors.at(message.0, message.1);
        cursor.take_until(scan::is_separator);
        cursor.take(1);
    }

    fn labelled(&mut self, cursor: &mut Cursor<'_>) -> Node {
        let (label, inputs) = (self.label(cursor), handing::inputs(cursor, self.reader));
        let label = label.or_else(|| self.label(cursor));
        let mut node = self.node(cursor);
        node.text.label = label;
        let Some(inputs) = inputs else { return node };
        binding::refuse(&mut node, self.reader);
        Node { children: vec![node], ..inputs }
    }

    fn label(&mut self, cursor: &mut Cursor<'_>) -> Option<String> {
        while let Some(hash) = cursor.punct('#') {
            cursor.group(Delimiter::Bracket);
            let fix = "describe it with a label (`\"text\": node`) or a `//` comment";
            self.reader.errors.at(hash, format!("a node takes no attribute or doc comment; {fix}"));
        }
        let label = cursor.rest().first().and_then(literals::string);
        if label.is_some() {
            let span = cursor.span();
            cursor.take(1);
            if cursor.punct(':').is_none() && scan::begins_node(cursor.rest()) {
                self.reader.errors.at(span, "expected `:` after this label");
            }
        } else if let [TokenTree::Ident(word), colon, ..] = cursor.rest()
            && is_punct(colon, ':')
            && !starts_with_pair(&cursor.rest()[1..], [':', ':'])
        {
            self.reader.errors.at(word.span(), format!("a label is a string: write `\"{word}\":`"));
            cursor.take(2);
        }
        label
    }

    fn node(&mut self, cursor: &mut Cursor<'_>) -> Node {
        if let Some(node) = leaf::parse(cursor, self.reader) {
            return node;
        }
        let start = *cursor;
        if let Some(keyword) = cursor.word("use") {
            return self.subtree(cursor, start, keyword);
        }
        if let Some(at) = cursor.punct('@') {
            return self.custom(cursor, start, at);
        }
        match cursor.rest() {
            [TokenTree::Ident(name), rest @ ..]
                if kinds::is_meant(name, rest) && !starts_with_pair(rest, [':', ':']) =>
            {
                cursor.take(1);
                self.built_in(name, cursor, start)
            }
            _ => stray::report(cursor, self.reader.errors),
        }
    }

    fn built_in(&mut self, name: &Ident, cursor: &mut Cursor<'_>, start: Cursor<'_>) -> Node {
        let kind = kinds::resolve(name, cursor.rest(), self.reader.errors);
        let arguments = cursor.group(Delimiter::Parenthesis);
        let text = described(
            kind.map_or("Failure", |kind| kind.signature.name),
            cursor.since(start),
            arguments,
        );
        let braces = cursor.group(Delimiter::Brace);
        if let Some(kind) = kind.filter(|kind| braces.is_none() && kind.children != Children::None)
            && cursor.rest().first().is_some_and(|next| !scan::is_separator(next))
        {
            self.reader.errors.at(
                name.span(),
                format!("the brackets of this node are amiss: write `{}`", kind.signature.usage),
            );
            cursor.take_until(scan::is_separator);
            return faulty(name.span());
        }
        let (children, arms) = self.below(braces, kind.map_or(Heads::Unknown, |kind| kind.heads));
        let written = Written { span: name.span(), arguments, braces, children, arms };
        match kind {
            _ if self.budget.spent => faulty(name.span()),
            Some(kind) => builder::build(kind, written, text, self.reader),
            None => {
                // An action without its `run` may have more to it.
                cursor.take(if braces.is_none() { leaf::rest_of_leaf(cursor.rest()) } else { 0 });
                builder::repaired(written, self.reader)
            }
        }
    }

    fn custom(&mut self, cursor: &mut Cursor<'_>, start: Cursor<'_>, at: Span) -> Node {
        let code = leaf::constructed(cursor, at, "the node's type after `@`", self.reader);
        let arguments = match cursor.since(start).last() {
            Some(TokenTree::Group(group)) => Some(group),
            _ => None,
        };
        let text = described("Custom", cursor.since(start), arguments);
        let (children, _) = self.below(cursor.group(Delimiter::Brace), Heads::None);
        let Some(code) = code else { return faulty(at) };
        let mut node = Node {
            op: Op::Custom { has_ports: false, can_skip: false },
            code,
            children,
            span: at,
            text,
        };
        binding::check_places(&mut node, self.reader);
        node
    }

    fn subtree(&mut self, cursor: &mut Cursor<'_>, start: Cursor<'_>, span: Span) -> Node {
        let code = leaf::constructed(cursor, span, "the name of a tree after `use`", self.reader);
        let head = cursor.since(start);
        let braces = cursor.group(Delimiter::Brace);
        let (children, _) = self.below(braces, Heads::None);
        let with = leaf::subtree_port(cursor, !children.is_empty(), self.reader);
        let text =
            leaf::described("Use", if braces.is_some() { head } else { cursor.since(start) });
        let (Some(mut code), Ok(with)) = (code, with) else { return faulty(span) };
        with.into_iter().for_each(|part| code.change(Role::With, Body::Part(part)));
        let mut node = Node { op: Op::Use(Default::default()), code, children, span, text };
        binding::check_places(&mut node, self.reader);
        node
    }

    fn below(&mut self, braces: Option<&Group>, heads: Heads) -> (Vec<Node>, Vec<Option<Arm>>) {
        self.depth += 1;
        let children = braces.map(|braces| self.children(braces, heads)).unwrap_or_default();
        self.depth -= 1;
        children
    }
}

fn described(kind: &'static str, head: &[TokenTree], arguments: Option<&Group>) -> Text {
    let arguments = arguments.map(|group| Vec::from_iter(group.stream())).unwrap_or_default();
    Text {
        kind,
        source: text::source(head),
        tokens: head.iter().cloned().collect(),
        arguments: text::source(&arguments),
        ..Text::default()
    }
}
