//! Handing pieces of the user's Rust to syn, whose recursion has no limit of its own.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{Parse, ParseStream, Parser};

use super::adapt::{adapt, finish};
use crate::errors::Errors;
use crate::syntax::{Expr, Form, MAX_DEPTH};
use crate::tokens::{is_punct, stream};

/// The first bracket that lies too deep for the compiler's own recursion, if there is one.
pub fn too_deep(tokens: TokenStream) -> Option<Span> {
    const ROOM_FOR_EXPRESSIONS: usize = 64;

    let mut open = vec![tokens.into_iter()];
    while let Some(innermost) = open.last_mut() {
        match innermost.next() {
            Some(TokenTree::Group(group)) => {
                if open.len() > MAX_DEPTH + ROOM_FOR_EXPRESSIONS {
                    return Some(group.span_open());
                }
                open.push(group.stream().into_iter());
            }
            Some(_) => {}
            None => drop(open.pop()),
        }
    }
    None
}

/// syn recurses at most once for each token of a statement, and a few times for each bracket.
pub fn is_shallow(tokens: TokenStream) -> bool {
    fn fits(tokens: TokenStream, room: usize) -> bool {
        const BRACKET: usize = 4;

        let mut left = room;
        tokens.into_iter().all(|token| {
            left = if is_punct(&token, ';') { room } else { left.saturating_sub(1) };
            match token {
                TokenTree::Group(group) => left > BRACKET && fits(group.stream(), left - BRACKET),
                _ => left > 0,
            }
        })
    }

    fits(tokens, 320)
}

/// Parses a piece of a header, or a type. `span` stands for it if it is empty.
pub fn parse<T: Parse>(tokens: &[TokenTree], span: Span, errors: &mut Errors) -> Option<T> {
    parse_with(T::parse, tokens, span, errors)
}

pub fn parse_with<T>(
    parser: fn(ParseStream<'_>) -> syn::Result<T>,
    tokens: &[TokenTree],
    span: Span,
    errors: &mut Errors,
) -> Option<T> {
    if !is_shallow(stream(tokens)) {
        errors.over(stream(tokens), "this is too long for a tree; give a part of it a name");
        return None;
    }
    // In brackets, an early end is reported on the last token and not on the whole macro call.
    let mut brackets = Group::new(Delimiter::Parenthesis, stream(tokens));
    brackets.set_span(tokens.last().map_or(span, TokenTree::span));
    let inside = |input: ParseStream<'_>| {
        let content;
        syn::parenthesized!(content in input);
        let parsed = parser(&content)?;
        if content.is_empty() { Ok(parsed) } else { Err(content.error("unexpected token")) }
    };
    inside.parse2(quote!(#brackets)).map_err(|error| errors.push(error)).ok()
}

/// An empty expression is an error at `span`, which is where `what` was expected.
pub fn expression(tokens: &[TokenTree], span: Span, what: &str, errors: &mut Errors) -> Expr {
    if tokens.is_empty() {
        errors.at(span, format!("expected {what}"));
        return Expr::faulty();
    }
    let parses = |tokens: &TokenStream| {
        is_shallow(tokens.clone()) && syn::parse2::<syn::Expr>(tokens.clone()).is_ok()
    };
    let tokens = adapt(stream(tokens));
    if parses(&tokens) {
        return Expr { tokens, form: Form::Parsed };
    }
    let tokens = finish(tokens);
    Expr { form: if parses(&tokens) { Form::Parsed } else { Form::Unchecked }, tokens }
}

/// A pattern with its guard. A faulty one becomes `_`.
pub fn pattern(tokens: &[TokenTree], span: Span, errors: &mut Errors) -> TokenStream {
    let pattern = finish(adapt(stream(tokens)));
    let arm: Vec<_> = quote::quote_spanned!(span=> #pattern => ()).into_iter().collect();
    parse::<syn::Arm>(&arm, span, errors).map_or_else(|| quote!(_), |_| pattern)
}
