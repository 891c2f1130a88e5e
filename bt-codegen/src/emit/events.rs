//! `On(PATTERN in queue)`, which asks the queue for the oldest event that matches.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote_spanned;

use super::user_code::{matching, only_name};
use crate::syntax::{Expr, Pattern};
use crate::tokens::{first_span, generated_at, is_punct, regrouped, starts_with_pair};

/// `lent` is a `&mut` of the queue.
pub fn take(lent: TokenStream, queue: &Expr, pattern: &Pattern) -> TokenStream {
    let unbound = without_bindings(pattern.tokens.clone(), pattern, false);
    let is_wanted = code!(|__event| match *__event { #unbound => true, _ => false });
    let span = generated_at(first_span(&queue.tokens));
    let taken = quote_spanned!(span=> __pleach::EventQueue::take_first(#lent, #is_wanted));
    let (ty, bound) =
        (only_name(pattern).map(|it| &it.ty).into_iter(), matching(code!(__event), pattern));
    code!(let __event #(: #ty)* = #taken?; #bound)
}

/// The same pattern with `_` for each name, so that it moves nothing out of the queue.
fn without_bindings(tokens: TokenStream, pattern: &Pattern, is_struct: bool) -> TokenStream {
    let (tokens, mut unbound) = (Vec::from_iter(tokens), TokenStream::new());
    let mut rest = &tokens[..];
    while let [token, after @ ..] = rest {
        let before = &tokens[..tokens.len() - rest.len()];
        let is_binding = |name| {
            pattern.typed.iter().any(|it| it.name == name)
                && !after.first().is_some_and(|next| is_punct(next, ':'))
                && !starts_with_pair(&before[before.len().saturating_sub(2)..], [':', ':'])
        };
        rest = after;
        match token {
            TokenTree::Group(group) => {
                let is_struct = group.delimiter() == Delimiter::Brace;
                unbound.extend([regrouped(
                    group,
                    without_bindings(group.stream(), pattern, is_struct),
                )]);
            }
            TokenTree::Ident(name) if is_binding(name.to_string()) => {
                let span = generated_at(name.span());
                if is_struct && before.last().is_none_or(|last| is_punct(last, ',')) {
                    unbound.extend(quote_spanned!(span=> #name:));
                }
                match after {
                    [at, inner @ ..] if is_punct(at, '@') => rest = inner,
                    _ => unbound.extend(quote_spanned!(span=> _)),
                }
            }
            _ => unbound.extend([token.clone()]),
        }
    }
    unbound
}
