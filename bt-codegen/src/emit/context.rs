//! The context's type, with names for the lifetimes that it leaves out. A bound cannot elide one.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use syn::{GenericParam, Generics, Lifetime, LifetimeParam};

use crate::tokens::{is_punct, is_word, regrouped};

pub struct NamedContext {
    pub ty: TokenStream,
    pub lifetimes: Vec<Lifetime>,
}

impl NamedContext {
    pub fn new(ty: &TokenStream) -> Self {
        let mut lifetimes = Vec::new();
        Self { ty: named(ty.clone(), &mut lifetimes), lifetimes }
    }
}

fn named(ty: TokenStream, lifetimes: &mut Vec<Lifetime>) -> TokenStream {
    let (mut tokens, mut output) = (ty.into_iter().peekable(), TokenStream::new());
    // Those in the signature of a `fn(..)` or an `Fn(..)` are its own.
    let (mut follows_word, mut in_signature) = (false, false);
    while let Some(token) = tokens.next() {
        let mut fresh = || {
            let lifetime =
                Lifetime::new(&format!("'__context{}", lifetimes.len()), Span::mixed_site());
            lifetimes.push(lifetime.clone());
            lifetime
        };
        let was_word = std::mem::replace(
            &mut follows_word,
            matches!(&token, TokenTree::Ident(word) if word != "mut" && word != "const"),
        );
        in_signature &= !is_punct(&token, ',') && !is_punct(&token, '+');
        match &token {
            TokenTree::Group(group) if was_word && group.delimiter() == Delimiter::Parenthesis => {
                in_signature = true;
                output.extend([token]);
            }
            _ if in_signature => output.extend([token]),
            TokenTree::Group(group) => {
                output.extend([regrouped(group, named(group.stream(), lifetimes))])
            }
            _ if is_punct(&token, '\'') => match tokens.next() {
                Some(name) if is_word(&name, "_") => {
                    output.extend(quote::ToTokens::to_token_stream(&fresh()))
                }
                name => output.extend([token].into_iter().chain(name)),
            },
            _ if is_punct(&token, '&')
                && !tokens.peek().is_some_and(|next| is_punct(next, '\'')) =>
            {
                let lifetime = fresh();
                output.extend(code!(&#lifetime));
            }
            _ => output.extend([token]),
        }
    }
    output
}

pub fn with_lifetimes(generics: &Generics, lifetimes: Vec<Lifetime>) -> Generics {
    let mut generics = generics.clone();
    for lifetime in lifetimes {
        generics.params.insert(0, GenericParam::Lifetime(LifetimeParam::new(lifetime)));
    }
    generics
}
