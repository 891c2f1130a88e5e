//! Spelling out the invisible brackets of a `macro_rules!` fragment.
//!
//! rustc ignores them once a macro has handled them, so that `$a * 2` would bind as the fragment's
//! own operators do. Nothing says what kind a fragment was: its tokens and its neighbours must tell.

use proc_macro2::{Delimiter, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::Parser;
use syn::{Expr, Pat, Type};

use super::limits::is_shallow;
use super::scan;
use crate::tokens::{generated_at, is_group, is_punct, is_word, starts_with_pair, stream};

/// Where a fragment stands.
pub struct Site<'a> {
    pub before: &'a [TokenTree],
    pub after: &'a [TokenTree],
    pub among_statements: bool,
    pub span: Span,
}

pub fn spell_out(inner: &[TokenTree], site: &Site<'_>) -> TokenStream {
    let tokens = detached(inner);
    let is_shallow = is_shallow(inner);
    let expression = is_shallow.then(|| syn::parse2::<Expr>(tokens.clone()).ok()).flatten();
    let span = generated_at(site.span);
    if site.begins_statement() {
        if needs_semicolon(inner, expression.as_ref(), site.after) {
            return quote!(#tokens;);
        } else if expression.as_ref().is_some_and(is_block) {
            return tokens;
        }
    }
    let is_loose = match &expression {
        _ if site.is_cast_before_angle() => true,
        _ if inner.len() == 1 => false,
        Some(expression) if breaks_as_statement(inner, Some(expression)) => true,
        _ if site.is_delimited() => false,
        Some(Expr::Path(_)) => false,
        Some(Expr::Macro(_) | Expr::Lit(_) | Expr::Unary(_) | Expr::Reference(_)) => {
            site.has_suffix() || inner.iter().any(|token| is_group(token, Delimiter::Brace))
        }
        Some(_) => true,
        None => !is_shallow || is_loose_type_or_pattern(&tokens),
    };
    match expression {
        _ if is_loose => quote_spanned!(span=> (#tokens)),
        None if is_shallow => with_turbofish(tokens),
        _ => tokens,
    }
}

/// Keeps a last sign from joining what follows: `3..` and `=>` would make `3..=`.
fn detached(tokens: &[TokenTree]) -> TokenStream {
    let [rest @ .., TokenTree::Punct(last)] = tokens else { return stream(tokens) };
    let mut alone = Punct::new(last.as_char(), Spacing::Alone);
    alone.set_span(last.span());
    quote!(#(#rest)* #alone)
}

/// Whether a statement that began with these tokens would end early, after their first block.
pub fn breaks_as_statement(tokens: &[TokenTree], parsed: Option<&Expr>) -> bool {
    let begins_with_block = match tokens {
        [] | [_] => false,
        [TokenTree::Ident(word), ..]
            if matches!(
                word.to_string().as_str(),
                "if" | "match" | "unsafe" | "const" | "loop" | "while" | "for"
            ) =>
        {
            true
        }
        [first, ..] if is_group(first, Delimiter::Brace) || is_punct(first, '\'') => true,
        _ => matches!(&tokens[scan::path(tokens)..], [bang, input, _, ..]
            if is_punct(bang, '!') && is_group(input, Delimiter::Brace)),
    };
    begins_with_block && !parsed.is_some_and(is_block)
}

fn is_block(expression: &Expr) -> bool {
    use Expr::{Block, Const, ForLoop, If, Loop, Match, Unsafe, While};

    matches!(
        expression,
        Block(_) | Const(_) | ForLoop(_) | If(_) | Loop(_) | Match(_) | Unsafe(_) | While(_)
    )
}

/// A `stmt` fragment comes without its semicolon, and needs none.
fn needs_semicolon(inner: &[TokenTree], parsed: Option<&Expr>, after: &[TokenTree]) -> bool {
    let is_semicolon = |token: &TokenTree| is_punct(token, ';');
    if inner.last().is_some_and(is_semicolon) || after.first().is_some_and(is_semicolon) {
        return false;
    }
    let is_followed = after.first().is_some_and(|next| match next {
        TokenTree::Ident(word) => word != "as",
        TokenTree::Literal(_) => true,
        _ => is_group(next, Delimiter::None),
    });
    inner
        .iter()
        .find(|token| matches!(token, TokenTree::Ident(_)))
        .is_some_and(|first| is_word(first, "let"))
        || (is_followed && parsed.is_some_and(|parsed| !is_block(parsed)))
}

fn is_loose_type_or_pattern(tokens: &TokenStream) -> bool {
    match syn::parse2(tokens.clone()) {
        Ok(Type::TraitObject(object)) => object.dyn_token.is_some(),
        Ok(other) => matches!(other, Type::ImplTrait(_)),
        Err(_) => Pat::parse_multi_with_leading_vert.parse2(tokens.clone()).is_ok(),
    }
}

/// `Name<T>` as `Name::<T>`, which may stand in an expression too.
fn with_turbofish(tokens: TokenStream) -> TokenStream {
    let Ok(mut path) = syn::parse2::<syn::Path>(tokens.clone()) else { return tokens };
    for segment in &mut path.segments {
        if let syn::PathArguments::AngleBracketed(generics) = &mut segment.arguments {
            generics.colon2_token.get_or_insert_default();
        }
    }
    path.into_token_stream()
}

impl Site<'_> {
    fn is_delimited(&self) -> bool {
        self.before.last().into_iter().chain(self.after.first()).all(scan::is_separator)
    }

    fn begins_statement(&self) -> bool {
        self.among_statements
            && self.before.last().is_none_or(|last| {
                is_punct(last, ';')
                    || is_group(last, Delimiter::Brace)
                    || is_group(last, Delimiter::None)
            })
    }

    /// Whether a call, an index, a field or a `?` follows.
    fn has_suffix(&self) -> bool {
        match self.after.first() {
            Some(TokenTree::Group(group)) => {
                matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::Bracket)
            }
            Some(next) if is_punct(next, '.') => !starts_with_pair(self.after, ['.', '.']),
            next => next.is_some_and(|next| is_punct(next, '?')),
        }
    }

    /// In `a as $t < b`, the `<` would open generics.
    fn is_cast_before_angle(&self) -> bool {
        let is_pointer = |token: &&TokenTree| {
            is_punct(token, '*')
                || is_punct(token, '&')
                || is_word(token, "const")
                || is_word(token, "mut")
        };
        self.after.first().is_some_and(|next| is_punct(next, '<'))
            && self
                .before
                .iter()
                .rfind(|token| !is_pointer(token))
                .is_some_and(|t| is_word(t, "as"))
    }
}
