//! Handing pieces of the user's Rust to syn.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::quote_spanned;
use syn::parse::{Parse, ParseStream, Parser};

use super::adapt::{Adapter, calls_macro};
use super::fragment::breaks_as_statement;
use super::limits::is_shallow;
use super::{repair, scan};
use crate::errors::Errors;
use crate::syntax::{Expr, Form};
use crate::tokens::{contains, generated_at, is_capitalised, is_field, is_punct, is_word, stream};

/// Reads the Rust of one tree.
pub struct Reader<'a> {
    pub errors: &'a mut Errors,
    /// What `Self` stands for.
    pub own_type: Option<TokenStream>,
    /// Bindings that a mistake has lost. Expressions that use them are dropped, to spare the user
    /// an error for each.
    pub unbound: BTreeSet<String>,
}

impl Reader<'_> {
    /// Parses a piece of a header, or a type. `span` stands for it if it is empty.
    pub fn parse<T: Parse>(&mut self, tokens: &[TokenTree], span: Span) -> Option<T> {
        parse_with(T::parse, &self.adapt(tokens), span, self.errors)
    }

    pub fn adapt(&self, tokens: &[TokenTree]) -> Vec<TokenTree> {
        Adapter::new(self.own_type.as_ref()).adapt(tokens)
    }

    /// An empty expression is an error at `span`, which is where `what` was expected.
    pub fn expression(&mut self, tokens: &[TokenTree], span: Span, what: &str) -> Expr {
        let parse = |tokens: &[TokenTree]| {
            is_shallow(tokens).then(|| syn::parse2::<syn::Expr>(stream(tokens)).ok())?
        };
        let mut tokens = Adapter::new(self.own_type.as_ref()).sparing_blocks().adapt(tokens);
        let Some(first) = tokens.first().map(TokenTree::span) else {
            self.errors.at(span, format!("expected {what}"));
            return Expr::faulty();
        };
        if self.uses_unbound(&tokens) {
            return Expr::faulty();
        }
        if let Some(span) = stray_await(&tokens) {
            let fix = "hand the future to a leaf of its own, `run Await::new(future)`, \
                or `let name: Type = run AwaitValue::<Type>::new(future)` for its value";
            self.errors.at(span, format!("a tick never waits, so it cannot `.await`: {fix}"));
            return Expr::faulty();
        }
        let parsed = parse(&tokens).or_else(|| {
            tokens = repair::finished(&tokens)?;
            parse(&tokens)
        });
        let form = if parsed.is_some() { Form::Parsed } else { Form::Unchecked };
        if breaks_as_statement(&tokens, parsed.as_ref()) {
            return Expr { tokens: quote_spanned!(generated_at(first)=> (#(#tokens)*)), form };
        }
        Expr { tokens: tokens.into_iter().collect(), form }
    }

    /// Notes that a binding is lost to a mistake that has been reported.
    pub fn unbind(&mut self, name: &Ident) {
        self.unbound.insert(name.to_string());
    }

    /// The same for each word that may have been a binding.
    pub fn unbind_all(&mut self, pattern: &[TokenTree]) {
        for token in pattern {
            match token {
                TokenTree::Group(group) => self.unbind_all(&Vec::from_iter(group.stream())),
                TokenTree::Ident(name)
                    if !is_capitalised(name) && !scan::is_keyword(&name.to_string()) =>
                {
                    self.unbind(name)
                }
                _ => {}
            }
        }
    }

    pub fn uses_unbound(&self, tokens: &[TokenTree]) -> bool {
        let is_used = |(at, token): (usize, &TokenTree)| match token {
            TokenTree::Group(group) => self.uses_unbound(&Vec::from_iter(group.stream())),
            TokenTree::Ident(name) => {
                !is_field(tokens, at) && self.unbound.contains(&name.to_string())
            }
            TokenTree::Literal(format) => {
                format.to_string().split(['{', '}', ':']).any(|name| self.unbound.contains(name))
            }
            TokenTree::Punct(_) => false,
        };
        !self.unbound.is_empty() && tokens.iter().enumerate().any(is_used)
    }

    /// The type of something that the tree keeps.
    pub fn stored_type(&mut self, tokens: &[TokenTree], span: Span) -> Option<TokenStream> {
        let tokens = self.adapt(tokens);
        if !matches!(&tokens[..], [TokenTree::Ident(name)] if is_capitalised(name)) {
            parse_with(syn::Type::parse, &tokens, span, self.errors)?;
        }
        let is_inferred = |&at: &usize| {
            is_word(&tokens[at], "impl")
                || (is_word(&tokens[at], "_") && !(at > 0 && is_punct(&tokens[at - 1], '\'')))
        };
        if let Some(at) = (0..tokens.len()).find(is_inferred) {
            let message =
                format!("a tree stores this, so write the type out in place of `{}`", tokens[at]);
            self.errors.at(tokens[at].span(), message);
            return None;
        }
        Some(with_lifetimes(&tokens, self.errors))
    }
}

/// An `.await` with no `async` before it, outside any macro's input.
fn stray_await(tokens: &[TokenTree]) -> Option<Span> {
    let mut plain = tokens.iter().enumerate().take_while(|(_, token)| !is_word(token, "async"));
    plain.find_map(|(at, token)| match token {
        TokenTree::Group(_) if calls_macro(&tokens[..at]) => None,
        TokenTree::Group(group) => stray_await(&Vec::from_iter(group.stream())),
        _ => (is_word(token, "await") && is_field(tokens, at)).then(|| token.span()),
    })
}

pub fn parse_with<T>(
    parser: fn(ParseStream<'_>) -> syn::Result<T>,
    tokens: &[TokenTree],
    span: Span,
    errors: &mut Errors,
) -> Option<T> {
    if !is_shallow(tokens) {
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
    inside.parse2(TokenTree::from(brackets).into()).map_err(|error| errors.push(error)).ok()
}

/// Reports what a type in a struct cannot leave out, and fills it in.
pub fn with_lifetimes(ty: &[TokenTree], errors: &mut Errors) -> TokenStream {
    const LIFETIME: &str = "a tree stores this, so its lifetime needs a name: \
        write `'static`, or declare one as in `tree Name<'a>(..)`";

    let written = stream(ty);
    let is_function = |token: &TokenTree| ["fn", "Fn", "FnMut"].iter().any(|f| is_word(token, f));
    let borrows = |token: &TokenTree| is_punct(token, '&') || is_punct(token, '\'');
    if !ty.iter().any(borrows) || contains(&written, &is_function) {
        return written;
    }
    let mut filled = TokenStream::new();
    for (at, token) in ty.iter().enumerate() {
        let span = token.span();
        let after_tick = at > 0 && is_punct(&ty[at - 1], '\'');
        let before_tick = ty.get(at + 1).is_some_and(|next| is_punct(next, '\''));
        if is_punct(token, '&') && !before_tick {
            errors.at(span, LIFETIME);
            filled.extend(quote_spanned!(span=> &'static));
        } else if is_word(token, "_") && after_tick {
            errors.at(span, LIFETIME);
            filled.extend(quote_spanned!(span=> static));
        } else {
            filled.extend([token.clone()]);
        }
    }
    filled
}
