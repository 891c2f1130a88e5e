//! The grammar that all nodes share: labels, children, arms and commas.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenTree};

use super::control::{self, Arm, Children, Written};
use super::cursor::{self, Cursor};
use super::limits::Budget;
use super::repair::faulty;
use super::rust::Reader;
use super::{extent, kinds, leaf, literals, scan, text};
use crate::syntax::{Node, Op, Outcome, Text};
use crate::tokens::{is_capitalised, is_group, is_punct, is_word, starts_with_pair, stream};

pub fn root(body: &Group, reader: Reader<'_>) -> Node {
    let mut parser = Parser { reader, budget: Budget::default(), depth: 0 };
    let (mut nodes, _) = parser.children(body, Arms::Never);
    if parser.budget.spent {
        return faulty(body.span());
    }
    if let Some(second) = nodes.get(1) {
        parser
            .reader
            .errors
            .at(second.span, "a tree has one root: put these nodes in a `Sequence { .. }`");
        let op = Op::Chain(Outcome::Success);
        return Node { op, children: nodes, ..faulty(body.span()) };
    }
    nodes.pop().unwrap_or_else(|| {
        parser.reader.errors.at(body.span(), "a tree needs a node, such as `Sequence { .. }`");
        faulty(body.span())
    })
}

/// Whether children have `=>` before them.
#[derive(Clone, Copy, PartialEq)]
enum Arms {
    Never,
    Weights,
    Patterns,
    /// The parent's kind is unknown.
    Perhaps,
}

struct Parser<'a> {
    reader: Reader<'a>,
    budget: Budget,
    depth: usize,
}

impl Parser<'_> {
    fn children(&mut self, group: &Group, arms: Arms) -> (Vec<Node>, Vec<Option<Arm>>) {
        let tokens = cursor::tokens(group.stream());
        let mut cursor = Cursor::new(&tokens, group.span_close());
        let (mut nodes, mut heads) = (Vec::new(), Vec::new());
        while !cursor.is_empty()
            && self.budget.admits(self.depth, cursor.span(), self.reader.errors)
        {
            if let Some(comma) = cursor.next_if(scan::is_separator) {
                self.reader.errors.at(comma.span(), format!("remove this extra `{comma}`"));
                continue;
            }
            let arm = self.arm(&mut cursor, arms);
            let start = cursor;
            let mut node = self.labelled(&mut cursor);
            node.text.arm = arm.as_ref().map(|arm| text::source(&arm.tokens));
            let last = cursor.since(start).last();
            let closed = last.is_some_and(|last| is_group(last, Delimiter::Brace))
                && !matches!(node.op, Op::Condition(_) | Op::Do(_) | Op::Run(_) | Op::Use(_));
            self.comma(&mut cursor, last, closed && arms != Arms::Patterns, arms);
            nodes.push(node);
            heads.push(arm);
        }
        (nodes, heads)
    }

    fn arm(&mut self, cursor: &mut Cursor<'_>, arms: Arms) -> Option<Arm> {
        // Without commas between them, a search could run on into a later child's arrow.
        let length = match arms {
            Arms::Patterns | Arms::Perhaps => extent::pattern(cursor.rest()),
            Arms::Weights | Arms::Never => {
                let rest = cursor.rest();
                let ends = |token: &TokenTree| {
                    scan::is_separator(token) || is_group(token, Delimiter::Brace)
                };
                let head = rest.iter().take(8).take_while(|token| !ends(token)).count();
                (0..head).find(|&at| extent::is_arrow(&rest[at..]))
            }
        }?;
        let tokens = cursor.take(length).to_vec();
        let arrow = cursor.take(2);
        if arms == Arms::Never {
            self.reader.errors.over(stream(arrow), "`=>` belongs in a `Match` or a `Random`");
        }
        Some(Arm { tokens, arrow: arrow.first()?.span() })
    }

    fn comma(
        &mut self,
        cursor: &mut Cursor<'_>,
        last: Option<&TokenTree>,
        optional: bool,
        arms: Arms,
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
        if scan::begins_node(cursor.rest()) || arms == Arms::Patterns {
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
        let mut node = self.node(cursor);
        node.text.label = label;
        node
    }

    fn node(&mut self, cursor: &mut Cursor<'_>) -> Node {
        if let Some(node) = leaf::parse(cursor, &mut self.reader) {
            return node;
        }
        let start = *cursor;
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
            _ => self.stray(cursor),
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
        let arms = match kind.map(|kind| kind.signature.name) {
            Some("Match") => Arms::Patterns,
            Some("Random") => Arms::Weights,
            Some(_) => Arms::Never,
            None => Arms::Perhaps,
        };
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
        let (children, arms) = self.below(braces, arms);
        let written = Written { span: name.span(), arguments, braces, children, arms };
        match kind {
            _ if self.budget.spent => faulty(name.span()),
            Some(kind) => control::build(kind, written, text, &mut self.reader),
            None => {
                // An action without its `run` may have more to it.
                cursor.take(if braces.is_none() { leaf::rest_of_leaf(cursor.rest()) } else { 0 });
                control::repaired(written)
            }
        }
    }

    fn custom(&mut self, cursor: &mut Cursor<'_>, start: Cursor<'_>, at: Span) -> Node {
        let stored = leaf::constructed(cursor, at, "the node's type after `@`", &mut self.reader);
        let arguments = match cursor.since(start).last() {
            Some(TokenTree::Group(group)) => Some(group),
            _ => None,
        };
        let text = described("Custom", cursor.since(start), arguments);
        let (children, _) = self.below(cursor.group(Delimiter::Brace), Arms::Never);
        stored.map_or(faulty(at), |stored| Node {
            op: Op::Custom(stored),
            children,
            span: at,
            text,
        })
    }

    fn below(&mut self, braces: Option<&Group>, arms: Arms) -> (Vec<Node>, Vec<Option<Arm>>) {
        self.depth += 1;
        let children = braces.map(|braces| self.children(braces, arms)).unwrap_or_default();
        self.depth -= 1;
        children
    }

    /// Rust, where a node should be.
    fn stray(&mut self, cursor: &mut Cursor<'_>) -> Node {
        let span = cursor.span();
        let arrow = if extent::is_arrow(cursor.rest()) { 2 } else { 0 };
        let tokens = cursor.take(arrow + leaf::rest_of_leaf(&cursor.rest()[arrow..]));
        let source = text::source(tokens);
        let path = &tokens[..scan::path(tokens)];
        let names_a_type = path
            .iter()
            .any(|token| matches!(token, TokenTree::Ident(name) if is_capitalised(name)));
        let advice = tokens.first().and_then(advice).unwrap_or_default();
        let message = match tokens {
            [] => {
                self.reader
                    .errors
                    .at(span, "expected a node here, such as `do ..` or `Sequence { .. }`");
                return faulty(span);
            }
            [status, _, _, name] if is_word(status, "Status") => {
                format!("write `{name}`, without `Status::`")
            }
            _ if !advice.is_empty() => advice.to_owned(),
            _ if names_a_type => format!("an action needs `run`: write `run {source}`"),
            _ => {
                format!("this is not a node: write `do {source}` to act, or `if {source}` to check")
            }
        };
        self.reader.errors.over(stream(tokens), message);
        faulty(span)
    }
}

fn described(kind: &'static str, head: &[TokenTree], arguments: Option<&Group>) -> Text {
    let arguments = arguments.map(|group| Vec::from_iter(group.stream())).unwrap_or_default();
    Text {
        kind,
        source: text::source(head),
        arguments: text::source(&arguments),
        ..Text::default()
    }
}

/// What to write for Rust that begins with `first`.
fn advice(first: &TokenTree) -> Option<&'static str> {
    Some(match first {
        _ if is_group(first, Delimiter::Brace) => {
            "write `Sequence { .. }` for several nodes, or `do { .. }` for Rust"
        }
        _ if is_word(first, "let") => {
            "a tree has no variables: keep the value in the context, or pass it to a subtree"
        }
        _ if is_word(first, "while") => "as a node, this is written `While(condition) { node }`",
        _ if is_word(first, "match") => {
            "as a node, this is written `Match(value) { PATTERN => node, .. }`"
        }
        _ if is_word(first, "for") => "as a node, this is written `Repeat(count) { node }`",
        _ => return None,
    })
}
