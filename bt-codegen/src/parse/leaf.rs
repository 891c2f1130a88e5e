//! `if`, `do`, `run` and `use`.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::ToTokens;

use super::adapt::adapt;
use super::cursor::{self, Cursor};
use super::{arguments, faulty, header, rust, scan, text};
use crate::errors::Errors;
use crate::syntax::{Expr, Form, Node, Op, Stored, Text};
use crate::tokens::{
    is_capitalised, is_group, is_punct, is_word, starts_with_pair, stream, unwrapped,
};

/// Gives `None`, and takes nothing, if no leaf's keyword comes next.
pub fn parse(cursor: &mut Cursor<'_>, errors: &mut Errors) -> Option<Node> {
    let (start, span) = (*cursor, cursor.span());
    let (kind, op) = if cursor.word("if").is_some() {
        ("If", condition(cursor, span, errors).map(Op::Condition))
    } else if cursor.word("do").is_some() {
        ("Do", Some(Op::Do(expression(cursor, span, "an expression after `do`", errors))))
    } else if !is_receiver(cursor.rest()) && cursor.word("run").is_some() {
        ("Run", run(cursor, span, errors).map(Op::Run))
    } else if cursor.word("use").is_some() {
        let subtree = constructed(cursor, span, "the name of a tree after `use`", errors);
        let with = with(cursor, errors);
        ("Use", subtree.map(|subtree| Op::Use(Stored { with, ..subtree })))
    } else {
        return None;
    };
    let written = cursor.since(start);
    let (source, arguments) = (text::source(written), text::source(&written[1..]));
    let text = Text { kind, source, arguments, ..Text::default() };
    Some(op.map_or(faulty(span), |op| Node { op, children: Vec::new(), span, text }))
}

/// How many tokens an expression and its `with` take up.
pub fn rest_of_leaf(tokens: &[TokenTree]) -> usize {
    let length = scan::expression(tokens);
    match &tokens[length..] {
        [with, port @ ..] if is_word(with, "with") => length + 1 + scan::expression(port),
        _ => length,
    }
}

/// `Path(arguments)`, after `use` or `@`.
pub fn constructed(
    cursor: &mut Cursor<'_>,
    span: Span,
    what: &str,
    errors: &mut Errors,
) -> Option<Stored<Vec<Expr>>> {
    let mut path = unwrapped(cursor.take(scan::path(cursor.rest())).iter().cloned());
    let list = cursor.group(Delimiter::Parenthesis);
    if path.is_empty() {
        errors.at(span, format!("expected {what}"));
        cursor.take_until(scan::is_separator);
        return None;
    }
    if let [.., colon, _, new] = &path[..]
        && is_punct(colon, ':')
        && is_word(new, "new")
    {
        errors.at(new.span(), "remove `::new`: the arguments follow the name");
        path.truncate(path.len() - 3);
    }
    let tokens = cursor::tokens(list.map(|list| list.stream()).unwrap_or_default());
    let source = arguments::split(&tokens, errors)
        .map(|(argument, span)| rust::expression(argument, span, "an argument", errors))
        .collect();
    Some(Stored { ty: stored_type(&path, span, errors)?, source, with: None })
}

/// `run` is no keyword of Rust's, so a context may have that name.
fn is_receiver(tokens: &[TokenTree]) -> bool {
    tokens.get(1).is_some_and(|next| is_punct(next, '.'))
}

fn expression(cursor: &mut Cursor<'_>, span: Span, what: &str, errors: &mut Errors) -> Expr {
    rust::expression(cursor.take(scan::expression(cursor.rest())), span, what, errors)
}

fn condition(cursor: &mut Cursor<'_>, span: Span, errors: &mut Errors) -> Option<Expr> {
    let start = *cursor;
    let condition = expression(cursor, span, "a condition after `if`", errors);
    let tokens = cursor.since(start);
    let takes_braces = |token: &TokenTree| {
        ["if", "match", "loop", "while", "for", "unsafe", "const"].iter().any(|w| is_word(token, w))
    };
    let stop =
        tokens.iter().position(|token| takes_braces(token) || is_group(token, Delimiter::Brace));
    let (head, rest) = tokens.split_at(stop.unwrap_or(tokens.len()));
    let has_body = rest.first().is_some_and(|token| is_group(token, Delimiter::Brace))
        && match head.last() {
            // `flag { x }` would pass for a struct.
            Some(TokenTree::Ident(name)) => !is_capitalised(name) || condition.form != Form::Parsed,
            Some(TokenTree::Punct(_)) | None => false,
            Some(_) => true,
        };
    let source = text::source(head);
    if let [keyword, ..] = tokens
        && is_word(keyword, "let")
    {
        let fix = "write `if matches!(value, PATTERN)`, or `Match(value) { PATTERN => node, .. }`";
        errors.at(keyword.span(), format!("a condition cannot bind names: {fix}"));
    } else if has_body {
        let fix = format!("write `Sequence {{ if {source}, .. }}` or `Guard({source}) {{ .. }}`");
        errors.at(rest[0].span(), format!("`if` is a leaf, and has no body: {fix}"));
    } else {
        return Some(condition);
    }
    None
}

fn run(cursor: &mut Cursor<'_>, span: Span, errors: &mut Errors) -> Option<Stored<Expr>> {
    let tokens = &match cursor.take(scan::expression(cursor.rest())) {
        // A whole `macro_rules!` fragment, which may have the `as`.
        [TokenTree::Group(whole)] if whole.delimiter() == Delimiter::None => {
            cursor::tokens(whole.stream())
        }
        tokens => tokens.to_vec(),
    }[..];
    let with = with(cursor, errors);
    let cast = (0..tokens.len()).rev().find(|&at| {
        is_word(&tokens[at], "as") && at + 1 + scan::ty(&tokens[at + 1..]) == tokens.len()
    });
    let built = &tokens[..cast.unwrap_or(tokens.len())];
    let source = rust::expression(built, span, "an action after `run`", errors);
    let ty = match cast {
        _ if built.is_empty() => return None,
        Some(at) => stored_type(&tokens[at + 1..], tokens[at].span(), errors)?,
        None => {
            let tokens = unwrapped(adapt(stream(built)));
            let is_pointer = |ty: &&[TokenTree]| matches!(ty, [name] if is_word(name, "Box"));
            let Some(ty) = leading_type(&tokens).filter(|ty| !is_pointer(ty)) else {
                let fix = format!("`run {} as Type`", text::source(built));
                errors.over(stream(built), format!("name the type of this action: {fix}"));
                return None;
            };
            stored_type(ty, span, errors)?
        }
    };
    Some(Stored { ty, source, with })
}

fn with(cursor: &mut Cursor<'_>, errors: &mut Errors) -> Option<Expr> {
    let span = cursor.word("with")?;
    let what = "a part of the context after `with`, such as `robot.arm`";
    Some(expression(cursor, span, what, errors))
}

/// The path that `tokens` begin with, up to its first capitalised segment and that one's generics.
fn leading_type(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let mut at = if starts_with_pair(tokens, [':', ':']) { 2 } else { 0 };
    loop {
        let [TokenTree::Ident(segment), rest @ ..] = &tokens[at..] else { return None };
        let goes_on = starts_with_pair(rest, [':', ':']);
        if is_capitalised(segment) {
            let generics = if goes_on { scan::angles(&rest[2..]) } else { None };
            return Some(&tokens[..at + 1 + generics.map_or(0, |length| 2 + length)]);
        }
        at += goes_on.then_some(3)?;
    }
}

fn stored_type(tokens: &[TokenTree], span: Span, errors: &mut Errors) -> Option<TokenStream> {
    let ty: syn::Type = rust::parse(tokens, span, errors)?;
    let inferred = tokens
        .iter()
        .enumerate()
        .find(|&(at, token)| is_word(token, "_") && !(at > 0 && is_punct(&tokens[at - 1], '\'')));
    if let Some((_, inferred)) = inferred {
        errors.at(inferred.span(), "a tree stores this, so write the type out in place of `_`");
        return None;
    }
    Some(header::with_lifetimes(ty.into_token_stream(), errors))
}
