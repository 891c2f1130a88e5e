//! `Child`, the values that it hands over, and the `|inputs|` that take them.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::quote_spanned;

use super::arguments::Value;
use super::builder::Builder;
use super::cursor::Cursor;
use super::limits::LONGEST_RUN;
use super::rust::Reader;
use super::{extent, literals, pattern, scan, text};
use crate::syntax::{Body, Expr, Node, Op, Pattern, Role, Text};
use crate::tokens::{contains, generated_at, is_punct, is_word, stream};

pub fn child(builder: &mut Builder<'_, '_>) -> Op {
    let Builder { arguments, reader, code, .. } = builder;
    let Some(position) = arguments.first() else { return Op::Child(0) };
    let message = match literals::integer(position.tokens).map(u8::try_from) {
        Some(Ok(position)) => {
            let values: Vec<_>;
            (values, code.handed) = arguments.further.iter().map(|it| value(it, reader)).unzip();
            if !values.is_empty() {
                code.read(Role::Build, Body::Values(values));
            }
            return Op::Child(position.into());
        }
        Some(Err(_)) => "a tree can be handed at most 256 children",
        None => "a child's position is a literal, counted from 0: write `Child(1)`",
    };
    position.error(message, reader.errors);
    Op::FAULTY
}

/// With the type that its `as` names.
fn value(written: &Value<'_>, reader: &mut Reader<'_>) -> (Expr, Option<TokenStream>) {
    let tokens = written.tokens;
    let is_cast = |&at: &usize| is_word(&tokens[at], "as") && extent::is_type(&tokens[at + 1..]);
    let Some(at) = (0..tokens.len()).rev().take(LONGEST_RUN).find(is_cast) else {
        return (written.expression(reader), None);
    };
    let span = tokens[at].span();
    let mut value = reader.expression(&tokens[..at], span, "a value before `as`");
    let Some(ty) = reader.stored_type(&tokens[at + 1..], span) else {
        return (Expr::faulty(), None);
    };
    // As our own, a cast that changes nothing draws no lint.
    let uncast = &value.tokens;
    value.tokens = quote_spanned!(generated_at(span)=> (#uncast) as #ty);
    (value, Some(ty))
}

/// Takes `|name: Type, ..|`, and gives a node that has yet to get its child.
pub fn inputs(cursor: &mut Cursor<'_>, reader: &mut Reader<'_>) -> Option<Node> {
    let (start, span) = (*cursor, cursor.punct('|')?);
    let is_bar = |token: &TokenTree| is_punct(token, '|');
    let written = cursor.take(scan::until(cursor.rest(), is_bar));
    cursor.punct('|');
    let pattern = names(written, span, reader)?;
    let head = cursor.since(start);
    let (source, arguments) = (text::source(head), text::source(written));
    let text = Text { kind: "Inputs", source, tokens: stream(head), arguments, ..Text::default() };
    let mut node = Node::new(Op::Inputs, span, text);
    node.code.patterns = vec![pattern];
    Some(node)
}

fn names(written: &[TokenTree], span: Span, reader: &mut Reader<'_>) -> Option<Pattern> {
    let tuple = Group::new(Delimiter::Parenthesis, stream(written));
    let pattern = pattern::stored(&[tuple.into()], span, reader);
    let is_other = |token: &TokenTree| match token {
        TokenTree::Ident(word) => pattern.typed.iter().all(|it| it.name != *word),
        _ => !is_punct(token, ','),
    };
    if !pattern.typed.is_empty() && !contains(&pattern.tokens, &is_other) {
        return Some(pattern);
    }
    // A name without a type has been reported.
    if reader.errors.is_empty() {
        reader.errors.at(span, "give each value a name and a type: `|target: Id| node`");
    }
    reader.unbind_all(written);
    None
}
