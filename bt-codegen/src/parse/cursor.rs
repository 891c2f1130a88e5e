use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};

use crate::tokens::{is_group, is_punct, is_word, starts_with_pair};

/// The tokens of `stream`, with each `macro_rules!` fragment of one token replaced by that token.
pub fn tokens(stream: TokenStream) -> Vec<TokenTree> {
    fn bare(token: TokenTree) -> TokenTree {
        if let TokenTree::Group(group) = &token
            && group.delimiter() == Delimiter::None
        {
            let mut inner = group.stream().into_iter();
            if let (Some(only), None) = (inner.next(), inner.next()) {
                return bare(only);
            }
        }
        token
    }

    let mut tokens = Vec::from_iter(stream);
    for at in 0..tokens.len() {
        // In `a as $t < b`, the brackets keep the `<` from opening generics.
        if is_group(&tokens[at], Delimiter::None)
            && !tokens.get(at + 1).is_some_and(|next| is_punct(next, '<'))
        {
            tokens[at] = bare(tokens[at].clone());
        }
    }
    tokens
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    rest: &'a [TokenTree],
    /// Where to point when a token is missing at the end.
    end: Span,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: &'a [TokenTree], end: Span) -> Self {
        Self { rest: tokens, end }
    }

    pub fn rest(&self) -> &'a [TokenTree] {
        self.rest
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn span(&self) -> Span {
        self.rest.first().map_or(self.end, TokenTree::span)
    }

    /// What has been taken since this cursor stood at `start`.
    pub fn since(&self, start: Self) -> &'a [TokenTree] {
        &start.rest[..start.rest.len() - self.rest.len()]
    }

    pub fn take(&mut self, count: usize) -> &'a [TokenTree] {
        let (taken, rest) = self.rest.split_at(count.min(self.rest.len()));
        self.rest = rest;
        taken
    }

    pub fn take_until(&mut self, stop: impl Fn(&TokenTree) -> bool) -> &'a [TokenTree] {
        self.take(self.rest.iter().position(stop).unwrap_or(self.rest.len()))
    }

    pub fn next_if(&mut self, wanted: impl Fn(&TokenTree) -> bool) -> Option<&'a TokenTree> {
        let token = self.rest.first().filter(|token| wanted(token))?;
        self.take(1);
        Some(token)
    }

    pub fn punct(&mut self, wanted: char) -> Option<Span> {
        self.next_if(|token| is_punct(token, wanted)).map(TokenTree::span)
    }

    pub fn pair(&mut self, wanted: [char; 2]) -> bool {
        starts_with_pair(self.rest, wanted) && !self.take(2).is_empty()
    }

    pub fn word(&mut self, wanted: &str) -> Option<Span> {
        self.next_if(|token| is_word(token, wanted)).map(TokenTree::span)
    }

    pub fn ident(&mut self) -> Option<&'a Ident> {
        let [TokenTree::Ident(ident), rest @ ..] = self.rest else { return None };
        self.rest = rest;
        Some(ident)
    }

    pub fn group(&mut self, delimiter: Delimiter) -> Option<&'a Group> {
        let [TokenTree::Group(group), rest @ ..] = self.rest else { return None };
        (group.delimiter() == delimiter).then(|| {
            self.rest = rest;
            group
        })
    }
}
