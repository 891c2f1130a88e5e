//! The Rust in a tree. Nothing is taken unless syn can parse it.

use syn::parse::{Parse, ParseStream, Parser as _};

use super::Parser;
use crate::embedded::{Form, Piece, TypedName};
use crate::layout::Part;
use crate::source::{Fault, Kind, Source, Tokens};

/// Bounds the depth to which syn and rustfmt recurse.
const MOST_TOKENS: usize = 10_000;
/// Commas that an expression may have outside its brackets, in generics and closures.
const MOST_COMMAS: usize = 64;

impl Parser<'_, '_> {
    /// Takes the shortest expression after which an item or a part of one can end.
    pub(super) fn expression(&mut self) -> Result<(), Fault> {
        let (source, rest) = (self.source, self.rest.clone());
        let can_end =
            |&at: &usize| matches!(source.token(at), "," | ";" | "with") || source.has(at, &["=>"]);
        let mut ends = source.outermost(rest.clone()).filter(can_end).chain([rest.end]);
        self.expression_up_to(ends.next().unwrap_or(rest.end)).or_else(|fault| {
            ends.take(MOST_COMMAS).find_map(|end| self.expression_up_to(end).ok()).ok_or(fault)
        })
    }

    pub(super) fn expression_up_to(&mut self, end: usize) -> Result<(), Fault> {
        self.piece(Form::Expression, end, syn::Expr::parse)
    }

    pub(super) fn type_up_to(&mut self, end: usize) -> Result<(), Fault> {
        self.piece(Form::Type, end, syn::Type::parse)
    }

    pub(super) fn pattern(&mut self, end: usize) -> Result<(), Fault> {
        let tokens = self.rest.start..end;
        check_length(self.source, &tokens)?;
        let mut names = Vec::new();
        typed_names(self.source, tokens, false, &mut names);
        for name in &names {
            check(self.source, &name.ty, syn::Type::parse)?;
        }
        self.piece(Form::Pattern(names), end, syn::Pat::parse_multi_with_leading_vert)
    }

    /// All that stands before a tree's `body`.
    pub(super) fn header(&mut self, body: usize) -> Result<(), Fault> {
        let source = self.source;
        let keyword =
            source.outermost(self.rest.start..body).find(|&at| source.token(at) == "tree");
        let keyword = keyword.ok_or_else(|| source.fault(self.rest.start, "expected `tree`"))?;
        self.piece(Form::Header { keyword }, body, |input| {
            input.call(syn::Attribute::parse_outer)?;
            input.parse::<syn::Visibility>()?;
            input.parse::<syn::Signature>()
        })
    }

    fn piece<T>(&mut self, form: Form, end: usize, syntax: Syntax<T>) -> Result<(), Fault> {
        let piece = Piece { tokens: self.rest.start..end, form };
        check(self.source, &piece, syntax)?;
        self.take(end);
        self.push(Part::Rust(piece));
        Ok(())
    }
}

type Syntax<T> = fn(ParseStream<'_>) -> syn::Result<T>;

fn check<T>(source: &Source<'_>, piece: &Piece, syntax: Syntax<T>) -> Result<(), Fault> {
    check_length(source, &piece.tokens)?;
    syntax.parse_str(&piece.as_plain_rust(source)).map(drop).map_err(|error| Fault {
        offset: source.start(piece.tokens.start) + error.span().byte_range().start,
        message: error.to_string(),
    })
}

fn check_length(source: &Source<'_>, tokens: &Tokens) -> Result<(), Fault> {
    if tokens.len() <= MOST_TOKENS {
        return Ok(());
    }
    let message = format!("this has more than {MOST_TOKENS} tokens; move a part into a function");
    Err(source.fault(tokens.start, message))
}

/// Finds each `name: Type` in a pattern. Among a struct's fields, a colon is Rust's own.
fn typed_names(source: &Source<'_>, mut rest: Tokens, are_fields: bool, all: &mut Vec<TypedName>) {
    while !rest.is_empty() {
        let at = rest.start;
        rest.start = source.next(at);
        match source.kind(at) {
            Kind::Open { .. } if source.token(at - 1) != "!" => {
                typed_names(source, source.inside(at), source.token(at) == "{", all);
            }
            Kind::Word
                if !are_fields
                    && at + 2 < rest.end
                    && source.has(at + 1, &[":"])
                    && !source.has(at + 1, &["::"]) =>
            {
                let ends = |at| matches!(source.token(at), "," | "|" | "@");
                rest.start = source.find_outside_generics(at + 2..rest.end, ends);
                let ty = Piece { tokens: at + 2..rest.start, form: Form::Type };
                all.push(TypedName { name: at, ty });
            }
            _ => {}
        }
    }
}
