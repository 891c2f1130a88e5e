//! A formula as symbols, whether it was written in a string or as tokens.

use proc_macro2::{Delimiter, Span, TokenTree};
use syn::ext::IdentExt;
use unicode_ident::is_xid_continue;

use crate::parse::literals;

#[derive(Clone, PartialEq)]
pub enum Symbol {
    Word(String),
    /// `&&` and `||` come as one `&` or `|`.
    Sign(char),
}

pub struct Lexeme {
    pub symbol: Symbol,
    pub span: Span,
    /// Stable Rust cannot point into a string, so a message shows the place itself.
    pub place: Option<Place>,
}

#[derive(Clone, Copy)]
pub struct Place {
    string: usize,
    /// In bytes.
    offset: usize,
}

#[derive(Default)]
pub struct Lexed {
    pub lexemes: Vec<Lexeme>,
    strings: Vec<String>,
    /// Whether the last sign could be the first half of a double one.
    joinable: bool,
}

impl Lexed {
    pub fn new(tokens: &[TokenTree]) -> Self {
        let mut lexed = Self::default();
        tokens.iter().for_each(|token| lexed.token(token));
        lexed
    }

    /// The line of a string with a caret under `place`.
    pub fn excerpt(&self, place: Place) -> String {
        const AROUND: usize = 40;

        let (before, after) = self.strings[place.string].split_at(place.offset);
        let line = before.rsplit('\n').next().unwrap_or_default();
        let column = line.chars().count() + 1;
        let shown = |c: char| if c.is_control() { ' ' } else { c };
        let before: String = line.chars().skip(column.saturating_sub(AROUND)).map(shown).collect();
        let after: String =
            after.chars().take_while(|&c| c != '\n').take(AROUND).map(shown).collect();
        let indent = " ".repeat(before.chars().count());
        format!("\n    {before}{after}\n    {indent}^ column {column}")
    }

    fn token(&mut self, token: &TokenTree) {
        let span = token.span();
        match token {
            TokenTree::Ident(word) => self.push(Symbol::Word(word.unraw().to_string()), span, None),
            TokenTree::Punct(punct) => self.push(Symbol::Sign(punct.as_char()), span, None),
            TokenTree::Literal(literal) => match literals::string(token) {
                Some(string) => self.string(string, span),
                None => self.push(Symbol::Word(literal.to_string()), span, None),
            },
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis | Delimiter::None => ('(', ')'),
                    Delimiter::Bracket => ('[', ']'),
                    Delimiter::Brace => ('{', '}'),
                };
                self.push(Symbol::Sign(open), group.span_open(), None);
                group.stream().into_iter().for_each(|token| self.token(&token));
                self.push(Symbol::Sign(close), group.span_close(), None);
            }
        }
    }

    fn string(&mut self, string: String, span: Span) {
        let mut rest = string.trim_start();
        while let Some(first) = rest.chars().next() {
            let place = Place { string: self.strings.len(), offset: string.len() - rest.len() };
            let (symbol, length) = match rest.find(|c| !is_xid_continue(c)).unwrap_or(rest.len()) {
                0 => (Symbol::Sign(first), first.len_utf8()),
                length => (Symbol::Word(rest[..length].to_owned()), length),
            };
            self.push(symbol, span, Some(place));
            rest = rest[length..].trim_start();
        }
        self.strings.push(string);
    }

    fn push(&mut self, symbol: Symbol, span: Span, place: Option<Place>) {
        let doubles =
            self.joinable && self.lexemes.last().is_some_and(|last| last.symbol == symbol);
        self.joinable = !doubles && matches!(symbol, Symbol::Sign('&' | '|'));
        if !doubles {
            self.lexemes.push(Lexeme { symbol, span, place });
        }
    }
}
