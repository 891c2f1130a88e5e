//! What stands in a built-in node's parentheses.

use std::iter;

use proc_macro2::{Delimiter, Ident, Span, TokenTree};

use super::cursor::Cursor;
use super::rust::Reader;
use super::{extent, literals};
use crate::errors::Errors;
use crate::syntax::{Body, Code, Expr, Length, Role};
use crate::tokens::{is_group, is_punct, is_word, starts_with_pair, stream};

/// The pieces between commas, each with the place where it starts. `first` measures the first.
pub fn split<'a>(
    tokens: &'a [TokenTree],
    first: fn(&[TokenTree]) -> usize,
    errors: &mut Errors,
) -> impl Iterator<Item = (&'a [TokenTree], Span)> + use<'a> {
    let mut cursor = Cursor::new(tokens, Span::call_site());
    let mut measure = first;
    let pieces: Vec<_> = iter::from_fn(|| {
        let span = cursor.rest().first()?.span();
        let piece = cursor.take(std::mem::replace(&mut measure, extent::expression)(cursor.rest()));
        if cursor.punct(',').is_none() && !cursor.is_empty() {
            errors.at(cursor.span(), "expected `,` here, between arguments");
            if cursor.punct(';').is_none() {
                cursor.pair(['=', '>']);
            }
        }
        Some((piece, span))
    })
    .collect();
    pieces.into_iter()
}

/// The arguments that a kind of node takes.
pub struct Signature {
    /// Also a variant of the runtime's `Kind`.
    pub name: &'static str,
    pub usage: &'static str,
    pub first: First,
    pub options: &'static [&'static str],
}

/// The argument that has no name.
#[derive(Clone, Copy, PartialEq)]
pub enum First {
    None,
    Optional,
    /// An optional one, and any number after it.
    Several,
    /// With what to call it.
    Required(&'static str),
    /// An expression, or `let PATTERN = EXPR`.
    Condition,
    /// `let PATTERN = EXPR`, or `PATTERN in EXPR`.
    Event,
    /// `PATTERN in EXPR`.
    Items,
}

impl First {
    fn extent(self) -> fn(&[TokenTree]) -> usize {
        match self {
            Self::Items => extent::binding,
            Self::Condition => extent::condition,
            Self::Event => |tokens| {
                if extent::has_in(tokens) {
                    extent::binding(tokens)
                } else {
                    extent::condition(tokens)
                }
            },
            _ => extent::expression,
        }
    }

    fn needed(self) -> Option<&'static str> {
        match self {
            Self::None | Self::Optional | Self::Several => None,
            Self::Required(what) => Some(what),
            Self::Condition => Some("a condition"),
            Self::Event => Some("an event"),
            Self::Items => Some("a pattern and items"),
        }
    }
}

pub struct Value<'a> {
    pub tokens: &'a [TokenTree],
    /// The argument's name, if it has one.
    pub span: Span,
}

pub struct Arguments<'a> {
    first: Option<Value<'a>>,
    pub further: Vec<Value<'a>>,
    named: Vec<(&'a Ident, Value<'a>)>,
    /// One slip can leave another argument missing, which is no second mistake.
    pub faulty: bool,
}

impl<'a> Arguments<'a> {
    /// Reports the arguments that `kind` does not take, and a missing first one at `span`.
    pub fn read(
        kind: &Signature,
        tokens: &'a [TokenTree],
        span: Span,
        errors: &mut Errors,
    ) -> Self {
        let Signature { name: node, usage, .. } = kind;
        let mut read = Self { first: None, further: Vec::new(), named: Vec::new(), faulty: false };
        for (piece, start) in split(tokens, kind.first.extent(), errors) {
            let mistake = match named(piece) {
                Some((name, tokens)) if kind.options.iter().any(|option| name == option) => {
                    let twice = read.named.iter().any(|(earlier, _)| *earlier == name);
                    read.named.push((name, Value { tokens, span: start }));
                    twice.then(|| (stream(&piece[..1]), format!("`{name}` is given twice")))
                }
                Some((name, _)) => {
                    let fix = match nearest(&name.to_string(), kind.options.iter().copied()) {
                        Some(option) => format!("did you mean `{option}`?"),
                        None => format!("write `{usage}`"),
                    };
                    Some((stream(&piece[..1]), format!("`{node}` has no argument `{name}`; {fix}")))
                }
                None if kind.first != First::None && read.first.is_none() => {
                    read.first = Some(Value { tokens: piece, span: start });
                    None
                }
                None if kind.first == First::Several && !piece.is_empty() => {
                    read.further.push(Value { tokens: piece, span: start });
                    None
                }
                None => {
                    let at = if piece.is_empty() {
                        quote::quote_spanned!(start=> ,)
                    } else {
                        stream(piece)
                    };
                    Some((at, format!("`{node}` does not take this argument: write `{usage}`")))
                }
            };
            if let Some((tokens, message)) = mistake {
                errors.over(tokens, message);
                read.faulty = true;
            }
        }
        if let (Some(first), None, false) = (kind.first.needed(), &read.first, read.faulty) {
            errors.at(span, format!("`{node}` needs {first}: write `{usage}`"));
        }
        read
    }

    pub fn first(&self) -> Option<&Value<'a>> {
        self.first.as_ref()
    }

    pub fn named(&self, wanted: &str) -> Option<&Value<'a>> {
        self.named.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value)
    }

    pub fn first_expression(&self, reader: &mut Reader<'_>) -> Expr {
        self.first().map_or_else(Expr::faulty, |first| first.expression(reader))
    }
}

impl Value<'_> {
    pub fn expression(&self, reader: &mut Reader<'_>) -> Expr {
        let tokens = self.without_keyword(reader.errors);
        reader.expression(tokens, self.span, "an expression")
    }

    /// Reports and drops the keyword of a leaf, written out of habit.
    pub fn without_keyword(&self, errors: &mut Errors) -> &[TokenTree] {
        let is_bare =
            |rest: &[TokenTree]| !rest.iter().any(|token| is_group(token, Delimiter::Brace));
        match self.tokens {
            [keyword, rest @ ..]
                if is_word(keyword, "do") || (is_word(keyword, "if") && is_bare(rest)) =>
            {
                errors.at(keyword.span(), format!("remove `{keyword}`: an argument is plain Rust"));
                rest
            }
            tokens => tokens,
        }
    }

    /// Whether it is just `word`.
    pub fn is(&self, word: &str) -> bool {
        matches!(self.tokens, [only] if is_word(only, word))
    }

    /// One that is no literal goes into `code`.
    pub fn length(&self, role: Role, code: &mut Code, reader: &mut Reader<'_>) -> Length {
        let computed = match literals::length(self.tokens) {
            Some(Ok(duration)) => return Length::Literal(duration),
            Some(Err(message)) => {
                self.error(message, reader.errors);
                Expr::faulty()
            }
            None => reader.expression(self.tokens, self.span, "a duration, such as `250ms`"),
        };
        code.read(role, Body::Value(computed));
        Length::Computed
    }

    pub fn error(&self, message: impl std::fmt::Display, errors: &mut Errors) {
        match self.tokens {
            [] => errors.at(self.span, message),
            tokens => errors.over(stream(tokens), message),
        }
    }
}

/// `name = value`.
fn named(piece: &[TokenTree]) -> Option<(&Ident, &[TokenTree])> {
    let [TokenTree::Ident(name), equals, value @ ..] = piece else { return None };
    (name != "_" && is_punct(equals, '=') && !starts_with_pair(&piece[1..], ['=', '=']))
        .then_some((name, value))
}

/// The candidate that `written` is a likely slip for.
pub fn nearest<'a>(written: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let written = written.to_lowercase().replace('_', "");
    let distance = |name: &str| strsim::damerau_levenshtein(&written, &name.to_lowercase());
    let near = candidates.filter(|name| name.len().abs_diff(written.len()) <= 4);
    let (distance, name) = near.map(|name| (distance(name), name)).min()?;
    (distance <= name.len().div_ceil(4)).then_some(name)
}
