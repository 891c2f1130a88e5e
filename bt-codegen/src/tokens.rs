//! Questions about raw tokens that several stages ask.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use syn::ext::IdentExt;

pub fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

pub fn is_word(token: &TokenTree, wanted: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == wanted)
}

pub fn is_group(token: &TokenTree, wanted: Delimiter) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == wanted)
}

/// Whether `tokens` begin with an operator of two characters, such as `=>`.
pub fn starts_with_pair(tokens: &[TokenTree], [first, second]: [char; 2]) -> bool {
    matches!(tokens, [TokenTree::Punct(punct), next, ..]
        if punct.as_char() == first && punct.spacing() == Spacing::Joint && is_punct(next, second))
}

/// Whether the word at `at` follows a `.` that is no half of a `..`.
pub fn is_field(tokens: &[TokenTree], at: usize) -> bool {
    matches!(&tokens[..at], [.., owner, dot] if is_punct(dot, '.') && !is_punct(owner, '.'))
}

pub fn is_capitalised(ident: &Ident) -> bool {
    ident
        .to_string()
        .trim_start_matches("r#")
        .trim_start_matches('_')
        .starts_with(char::is_uppercase)
}

pub fn stream(tokens: &[TokenTree]) -> TokenStream {
    tokens.iter().cloned().collect()
}

/// The brackets of `group`, around other tokens.
pub fn regrouped(group: &Group, tokens: impl IntoIterator<Item = TokenTree>) -> TokenTree {
    let mut rebuilt = Group::new(group.delimiter(), tokens.into_iter().collect());
    rebuilt.set_span(group.span());
    rebuilt.into()
}

pub fn first_span(tokens: &TokenStream) -> Span {
    tokens.clone().into_iter().next().map_or_else(Span::call_site, |token| token.span())
}

pub fn last_span(tokens: &TokenStream) -> Span {
    tokens.clone().into_iter().last().map_or_else(Span::call_site, |token| token.span())
}

/// Where errors about generated code should point, with lints still seeing it as generated.
pub fn generated_at(span: Span) -> Span {
    Span::mixed_site().located_at(span)
}

/// The same tokens, which errors show at `span`.
pub fn located_at(tokens: TokenStream, span: Span) -> TokenStream {
    let located = |mut token: TokenTree| {
        token.set_span(token.span().located_at(span));
        token
    };
    tokens.into_iter().map(located).collect()
}

/// Whether `wanted` is true of any token, at any depth.
pub fn contains(tokens: &TokenStream, wanted: &impl Fn(&TokenTree) -> bool) -> bool {
    tokens.clone().into_iter().any(|token| match &token {
        TokenTree::Group(group) => contains(&group.stream(), wanted),
        _ => wanted(&token),
    })
}

/// Removes the invisible brackets that `macro_rules!` puts around a fragment.
pub fn unwrapped(tokens: impl IntoIterator<Item = TokenTree>) -> Vec<TokenTree> {
    let mut all = Vec::new();
    for token in tokens {
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                all.extend(unwrapped(group.stream()));
            }
            other => all.push(other),
        }
    }
    all
}

/// Text without the markers that editors put at the cursor. To complete a word, they expand the
/// macro with and without one, and the two expansions must line up as far as that place.
pub fn unmarked(text: &str) -> String {
    text.replace("raCompletionMarker", "").replace("intellijRulezz", "")
}

pub fn spelling(name: &Ident) -> String {
    unmarked(&name.unraw().to_string())
}

/// Each word that could be a variable, even in a format string.
pub fn words<'a>(written: impl IntoIterator<Item = &'a TokenStream>) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    let mut streams: Vec<_> = written.into_iter().cloned().collect();
    while let Some(stream) = streams.pop() {
        let tokens = Vec::from_iter(stream);
        for (at, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => streams.push(group.stream()),
                TokenTree::Ident(word) if !is_field(&tokens, at) => {
                    _ = words.insert(spelling(word))
                }
                TokenTree::Literal(literal) => {
                    let literal = literal.to_string();
                    let holes = literal.split('{').skip(1).filter_map(|it| it.split('}').next());
                    let is_break = |c: char| !unicode_ident::is_xid_continue(c);
                    words.extend(holes.flat_map(|hole| hole.split(is_break)).map(str::to_owned));
                }
                _ => {}
            }
        }
    }
    words
}
