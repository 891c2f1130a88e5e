//! The counts and durations that are computed from constants alone, such as `2 * LIMIT`.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use super::controls::is_local;
use crate::plan::Numbered;
use crate::syntax::{Body, Role};
use crate::tokens::is_punct;

/// Calls that add each to a blueprint.
pub fn constants(tree: &Numbered<'_>) -> TokenStream {
    let mut calls = TokenStream::new();
    for (row, node) in (0u16..).zip(&tree.nodes) {
        for (role, method) in
            [(Role::Count, quote!(with_count)), (Role::Length, quote!(with_length))]
        {
            if let Some(expression) = node.code.expressions.get(&role)
                && let Body::Value(value) = &expression.body
                && !value.is_faulty()
                && is_constant(value.tokens.clone())
                && !is_local(tree, expression)
            {
                let value = &value.tokens;
                calls.extend(quote!(.#method(#row, {
                    #[allow(warnings, clippy::all, clippy::pedantic)]
                    let __value = #value;
                    __value
                })));
            }
        }
    }
    calls
}

/// Whether it calls nothing but the functions of `Duration`, and so is the same each time.
fn is_constant(tokens: TokenStream) -> bool {
    let tokens = Vec::from_iter(tokens);
    tokens.iter().enumerate().all(|(index, token)| match token {
        TokenTree::Group(group) => is_constant(group.stream()),
        TokenTree::Literal(_) => true,
        TokenTree::Punct(sign) => "+-*/%:,.".contains(sign.as_char()),
        TokenTree::Ident(word) => {
            let (word, next) = (word.to_string(), tokens.get(index + 1));
            let is_after = |back, wanted| {
                index.checked_sub(back).is_some_and(|it| tokens[it].to_string() == wanted)
            };
            match next {
                _ if word == "Self" => false,
                _ if word == "as" || is_after(1, "as") || is_after(3, "Duration") => true,
                Some(TokenTree::Group(_)) => false,
                _ => next.is_some_and(|it| is_punct(it, ':')) || !word.contains(char::is_lowercase),
            }
        }
    })
}
