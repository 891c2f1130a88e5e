//! The few changes that the user's tokens need on their way to rustc.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::{Expr, Type};

use super::{literals, rust, scan};
use crate::tokens::{generated_at, is_punct};

/// Spells out duration literals, and keeps `macro_rules!` fragments whole.
pub fn adapt(tokens: TokenStream) -> TokenStream {
    rewrite(tokens, &|tokens, at| match &tokens[at] {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => fragment(group),
        token => {
            let duration = literals::duration_of(token)?;
            let (seconds, nanos) = (duration.as_secs(), duration.subsec_nanos());
            Some(quote_spanned!(token.span()=> ::core::time::Duration::new(#seconds, #nanos)))
        }
    })
}

/// Puts a word after each `.` or `::` that has none, as there is while an editor offers completions.
/// rustc then reports that word, once, and lists those that it knows.
pub fn finish(tokens: TokenStream) -> TokenStream {
    rewrite(tokens, &|tokens, at| {
        let doubled = |sign| at > 0 && is_punct(&tokens[at - 1], sign);
        let token = &tokens[at];
        let joins =
            (is_punct(token, '.') && !doubled('.')) || (is_punct(token, ':') && doubled(':'));
        let word = Ident::new("__", token.span());
        (joins && tokens.get(at + 1).is_none_or(scan::is_separator))
            .then(|| quote::quote!(#token #word))
    })
}

/// Replaces each token for which `change` gives something, but for those in a macro's input.
fn rewrite(
    tokens: TokenStream,
    change: &impl Fn(&[TokenTree], usize) -> Option<TokenStream>,
) -> TokenStream {
    let tokens = Vec::from_iter(tokens);
    let rewritten = (0..tokens.len()).map(|at| match (&tokens[..at], &tokens[at]) {
        ([.., name @ TokenTree::Ident(_), bang], input @ TokenTree::Group(_))
            if is_punct(bang, '!') && !scan::is_prefix(name) =>
        {
            input.to_token_stream()
        }
        (_, TokenTree::Group(group)) if group.delimiter() != Delimiter::None => {
            let mut rebuilt = Group::new(group.delimiter(), rewrite(group.stream(), change));
            rebuilt.set_span(group.span());
            rebuilt.into_token_stream()
        }
        (_, token) => change(&tokens, at).unwrap_or_else(|| token.to_token_stream()),
    });
    rewritten.collect()
}

/// rustc ignores a fragment's invisible brackets once a macro has handled it, so that `$a * 2` would
/// bind as the fragment's own operators do.
fn fragment(group: &Group) -> Option<TokenStream> {
    let inner = adapt(group.stream());
    let is_loose = !rust::is_shallow(inner.clone())
        || match syn::parse2(inner.clone()) {
            Ok(Expr::Assign(_) | Expr::Binary(_) | Expr::Cast(_) | Expr::Closure(_)) => true,
            Ok(Expr::Range(_) | Expr::Reference(_) | Expr::Unary(_) | Expr::Return(_)) => true,
            Ok(Expr::If(_) | Expr::Match(_) | Expr::Struct(_) | Expr::Lit(_)) => true,
            Ok(_) => false,
            Err(_) => matches!(syn::parse2(inner.clone()), Ok(Type::TraitObject(_))),
        };
    let is_single = inner.clone().into_iter().nth(1).is_none();
    let span = generated_at(group.span());
    Some(if is_loose && !is_single {
        quote_spanned!(span=> (#inner))
    } else {
        with_turbofish(inner)
    })
}

/// `Name<T>` as `Name::<T>`, which may stand in an expression too.
fn with_turbofish(tokens: TokenStream) -> TokenStream {
    let path =
        rust::is_shallow(tokens.clone()).then(|| syn::parse2::<syn::Path>(tokens.clone()).ok());
    let Some(mut path) = path.flatten() else { return tokens };
    for segment in &mut path.segments {
        if let syn::PathArguments::AngleBracketed(generics) = &mut segment.arguments {
            generics.colon2_token.get_or_insert_default();
        }
    }
    path.into_token_stream()
}
