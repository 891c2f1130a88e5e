//! Rust text as a flat list of tokens, each with its place. Comments lie in the gaps between them.

use std::ops::Range;

use proc_macro2::{LexError, Spacing, TokenStream, TokenTree};

/// A run of tokens, by their indices.
pub type Tokens = Range<usize>;

/// Why something cannot be formatted.
#[derive(Clone, Debug)]
pub struct Fault {
    /// In bytes, from the start of the text.
    pub offset: usize,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Literal,
    Punct(Spacing),
    Open { close: usize },
    Close,
}

struct Token {
    kind: Kind,
    bytes: Range<usize>,
}

#[derive(Default)]
pub struct Source<'a> {
    pub text: &'a str,
    tokens: Vec<Token>,
    /// For each token, the spaces that begin its line.
    margins: Vec<&'a str>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Result<Self, Fault> {
        let stream = text.parse::<TokenStream>().map_err(|error| why_not_rust(text, &error))?;
        let mut tokens: Vec<Token> = Vec::new();
        let mut enclosing: Vec<(_, usize, usize)> = Vec::new();
        let mut trees = stream.into_iter();
        loop {
            let Some(tree) = trees.next() else {
                let Some((outer, open, end)) = enclosing.pop() else { break };
                tokens[open].kind = Kind::Open { close: tokens.len() };
                tokens.push(Token { kind: Kind::Close, bytes: end - 1..end });
                trees = outer;
                continue;
            };
            let bytes = tree.span().byte_range();
            // The lexer turns a doc comment into the tokens of an attribute.
            if matches!(text.as_bytes()[bytes.start..], [b'/', b'/' | b'*', ..]) {
                continue;
            }
            tokens.push(match tree {
                TokenTree::Ident(_) => Token { kind: Kind::Word, bytes },
                TokenTree::Literal(_) => Token { kind: Kind::Literal, bytes },
                TokenTree::Punct(punct) => Token { kind: Kind::Punct(punct.spacing()), bytes },
                TokenTree::Group(group) => {
                    let outer = std::mem::replace(&mut trees, group.stream().into_iter());
                    enclosing.push((outer, tokens.len(), bytes.end));
                    Token { kind: Kind::Open { close: 0 }, bytes: bytes.start..bytes.start + 1 }
                }
            });
        }
        let mut source = Self { text, tokens, margins: Vec::new() };
        let margins = source.all().scan(margin(text), |current, at| {
            if let Some((_, line)) = source.gap(at).rsplit_once('\n') {
                *current = margin(line);
            }
            Some(*current)
        });
        source.margins = margins.collect();
        Ok(source)
    }

    pub fn all(&self) -> Tokens {
        0..self.tokens.len()
    }

    /// Past the end, there is a closing bracket with no text.
    pub fn kind(&self, at: usize) -> Kind {
        self.tokens.get(at).map_or(Kind::Close, |token| token.kind)
    }

    pub fn token(&self, at: usize) -> &'a str {
        &self.text[self.start(at)..self.end(at)]
    }

    pub fn start(&self, at: usize) -> usize {
        self.tokens.get(at).map_or(self.text.len(), |token| token.bytes.start)
    }

    pub fn end(&self, at: usize) -> usize {
        self.tokens.get(at).map_or(self.text.len(), |token| token.bytes.end)
    }

    pub fn text_of(&self, tokens: Tokens) -> &'a str {
        if tokens.is_empty() {
            return "";
        }
        &self.text[self.start(tokens.start)..self.end(tokens.end - 1)]
    }

    /// The spaces and comments before a token.
    pub fn gap(&self, at: usize) -> &'a str {
        &self.text[at.checked_sub(1).map_or(0, |last| self.end(last))..self.start(at)]
    }

    /// The spaces that begin a token's line. A line break in a string begins no line.
    pub fn margin(&self, at: usize) -> &'a str {
        self.margins[at]
    }

    /// Whether these tokens come next. Signs of two characters are given as one.
    pub fn has(&self, mut at: usize, wanted: &[&str]) -> bool {
        wanted.iter().all(|&wanted| {
            let is_pair = wanted.len() == 2 && self.kind(at) == Kind::Punct(Spacing::Joint);
            let tokens = at..at + 1 + usize::from(is_pair);
            at = tokens.end;
            self.text_of(tokens) == wanted
        })
    }

    /// The token after this one, or after all of its brackets.
    pub fn next(&self, at: usize) -> usize {
        match self.kind(at) {
            Kind::Open { close } => close + 1,
            _ => at + 1,
        }
    }

    pub fn inside(&self, open: usize) -> Tokens {
        open + 1..self.next(open) - 1
    }

    /// The tokens that are in no brackets of their own.
    pub fn outermost(&self, tokens: Tokens) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(tokens.start), |&at| Some(self.next(at)))
            .take_while(move |&at| at < tokens.end)
    }

    /// The first `wanted` token, or else the end. For types and patterns, where `<` is a bracket.
    pub fn find_outside_generics(&self, tokens: Tokens, wanted: impl Fn(usize) -> bool) -> usize {
        let mut depth = 0_usize;
        let found = self.outermost(tokens.clone()).find(|&at| {
            let is_outside = depth == 0;
            match self.token(at) {
                "<" => depth += 1,
                ">" if !self.has(at - 1, &["->"]) => depth = depth.saturating_sub(1),
                _ => {}
            }
            is_outside && wanted(at)
        });
        found.unwrap_or(tokens.end)
    }

    pub fn fault(&self, at: usize, message: impl ToString) -> Fault {
        Fault { offset: self.start(at), message: message.to_string() }
    }
}

fn why_not_rust(text: &str, error: &LexError) -> Fault {
    let offset = error.span().byte_range().start;
    let bare =
        || text.match_indices('\r').map(|(at, _)| at).filter(|&at| !text[at..].starts_with("\r\n"));
    let is_to_blame = |_: &usize| text.replace('\r', "\n").parse::<TokenStream>().is_ok();
    match bare().find(|&at| at >= offset).or(bare().next()).filter(is_to_blame) {
        Some(offset) => Fault {
            offset,
            message:
                "Rust does not take a bare CR for the end of a line: save the file with LF or CRLF"
                    .into(),
        },
        None => Fault {
            offset,
            message: "a bracket, a quote or a comment has no partner, or this is not Rust".into(),
        },
    }
}

pub fn last_line(text: &str) -> &str {
    text.rsplit_once('\n').map_or(text, |(_, line)| line)
}

pub fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// That of the line at `offset`, or of the one before if that is the last.
pub fn line_ending(text: &str, offset: usize) -> &'static str {
    let end = text[offset..].find('\n').map(|end| offset + end).or_else(|| text.rfind('\n'));
    if end.is_some_and(|end| text[..end].ends_with('\r')) { "\r\n" } else { "\n" }
}
