//! Rust, where a node should be.

use proc_macro2::{Delimiter, TokenTree};

use super::cursor::Cursor;
use super::repair::faulty;
use super::{extent, leaf, scan, text};
use crate::errors::Errors;
use crate::syntax::Node;
use crate::tokens::{is_capitalised, is_group, is_word, stream};

pub fn report(cursor: &mut Cursor<'_>, errors: &mut Errors) -> Node {
    let span = cursor.span();
    let arrow = if extent::is_arrow(cursor.rest()) { 2 } else { 0 };
    let tokens = cursor.take(arrow + leaf::rest_of_leaf(&cursor.rest()[arrow..]));
    let source = text::source(tokens);
    let path = &tokens[..scan::path(tokens)];
    let names_a_type =
        path.iter().any(|token| matches!(token, TokenTree::Ident(name) if is_capitalised(name)));
    let advice = tokens.first().and_then(advice).unwrap_or_default();
    let message = match tokens {
        [] => {
            errors.at(span, "expected a node here, such as `do ..` or `Sequence { .. }`");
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
    errors.over(stream(tokens), message);
    faulty(span)
}

/// What to write for Rust that begins with `first`.
fn advice(first: &TokenTree) -> Option<&'static str> {
    Some(match first {
        _ if is_group(first, Delimiter::Brace) => {
            "write `Sequence { .. }` for several nodes, or `do { .. }` for Rust"
        }
        _ if is_word(first, "yield") => "as a node, this is written `Yield`",
        _ if is_word(first, "while") => "as a node, this is written `While(condition) { node }`",
        _ if is_word(first, "match") => {
            "as a node, this is written `Match(value) { PATTERN => node, .. }`"
        }
        _ if is_word(first, "for") => {
            "as a node, this is written `For(name: Type in items) { node }`"
        }
        _ => return None,
    })
}
