//! `if`, `do`, `run` and `use`.

use proc_macro2::{Delimiter, Span, TokenTree};

use super::adapt::Adapter;
use super::cursor::{self, Cursor};
use super::limits::LONGEST_RUN;
use super::repair::faulty;
use super::rust::Reader;
use super::{arguments, extent, scan, text};
use crate::syntax::{Expr, Form, Node, Op, Stored, Text};
use crate::tokens::{is_capitalised, is_group, is_punct, is_word, starts_with_pair, stream};

/// Gives `None`, and takes nothing, if no leaf's keyword comes next.
pub fn parse(cursor: &mut Cursor<'_>, reader: &mut Reader<'_>) -> Option<Node> {
    let (start, span) = (*cursor, cursor.span());
    let (kind, op) = if cursor.word("if").is_some() {
        ("If", condition(cursor, span, reader).map(Op::Condition))
    } else if cursor.word("do").is_some() {
        ("Do", Some(Op::Do(expression(cursor, span, "an expression after `do`", reader))))
    } else if !is_receiver(cursor.rest()) && cursor.word("run").is_some() {
        ("Run", run(cursor, span, reader).map(Op::Run))
    } else if cursor.word("use").is_some() {
        let subtree = constructed(cursor, span, "the name of a tree after `use`", reader);
        let with = with(cursor, reader);
        ("Use", subtree.map(|subtree| Op::Use(Stored { with, ..subtree })))
    } else {
        return None;
    };
    let written = cursor.since(start);
    let arguments = text::source(&written[1..]);
    let source = text::cut(&format!("{} {arguments}", written[0]));
    let text = Text { kind, source, arguments, ..Text::default() };
    Some(op.map_or(faulty(span), |op| Node { op, children: Vec::new(), span, text }))
}

/// How many tokens an expression and its `with` take up.
pub fn rest_of_leaf(tokens: &[TokenTree]) -> usize {
    let length = extent::expression(tokens);
    match &tokens[length..] {
        [with, port @ ..] if is_word(with, "with") => length + 1 + extent::expression(port),
        _ => length,
    }
}

/// `Path(arguments)`, after `use` or `@`.
pub fn constructed(
    cursor: &mut Cursor<'_>,
    span: Span,
    what: &str,
    reader: &mut Reader<'_>,
) -> Option<Stored<Vec<Expr>>> {
    let mut path = Adapter::new(None).adapt(cursor.take(scan::path(cursor.rest())));
    let list = cursor.group(Delimiter::Parenthesis);
    if path.is_empty() {
        reader.errors.at(span, format!("expected {what}"));
        cursor.take_until(scan::is_separator);
        return None;
    }
    if let [.., colon, _, new] = &path[..]
        && is_punct(colon, ':')
        && is_word(new, "new")
    {
        reader.errors.at(new.span(), "remove `::new`: the arguments follow the name");
        path.truncate(path.len() - 3);
    }
    let tokens = cursor::tokens(list.map(|list| list.stream()).unwrap_or_default());
    let source = arguments::split(&tokens, reader.errors)
        .map(|(argument, span)| reader.expression(argument, span, "an argument"))
        .collect();
    Some(Stored { ty: reader.stored_type(&path, span)?, source, with: None })
}

/// `run` is no keyword of Rust's, so a context may have that name.
fn is_receiver(tokens: &[TokenTree]) -> bool {
    tokens.get(1).is_some_and(|next| is_punct(next, '.'))
}

fn expression(cursor: &mut Cursor<'_>, span: Span, what: &str, reader: &mut Reader<'_>) -> Expr {
    reader.expression(cursor.take(extent::expression(cursor.rest())), span, what)
}

fn condition(cursor: &mut Cursor<'_>, span: Span, reader: &mut Reader<'_>) -> Option<Expr> {
    let start = *cursor;
    let condition = expression(cursor, span, "a condition after `if`", reader);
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
        reader.errors.at(keyword.span(), format!("a condition cannot bind names: {fix}"));
    } else if has_body {
        let fix = format!("write `Sequence {{ if {source}, .. }}` or `Guard({source}) {{ .. }}`");
        reader.errors.at(rest[0].span(), format!("`if` is a leaf, and has no body: {fix}"));
    } else {
        return Some(condition);
    }
    None
}

fn run(cursor: &mut Cursor<'_>, span: Span, reader: &mut Reader<'_>) -> Option<Stored<Expr>> {
    let tokens = &match cursor.take(extent::expression(cursor.rest())) {
        // A whole `macro_rules!` fragment, which may have the `as`.
        [TokenTree::Group(whole)] if whole.delimiter() == Delimiter::None => {
            cursor::tokens(whole.stream())
        }
        tokens => tokens.to_vec(),
    }[..];
    let with = with(cursor, reader);
    let cast = (0..tokens.len()).rev().take(LONGEST_RUN).find(|&at| {
        is_word(&tokens[at], "as") && (at + 1 == tokens.len() || extent::is_type(&tokens[at + 1..]))
    });
    let built = &tokens[..cast.unwrap_or(tokens.len())];
    let source = reader.expression(built, span, "an action after `run`");
    let ty = match cast {
        _ if built.is_empty() => return None,
        Some(at) => reader.stored_type(&tokens[at + 1..], tokens[at].span())?,
        None => {
            let tokens = Adapter::new(None).adapt(built);
            let is_no_action = |ty: &&[TokenTree]| matches!(ty, [name] if is_word(name, "Box") || is_word(name, "Self"));
            let Some(ty) = leading_type(&tokens).filter(|ty| !is_no_action(ty)) else {
                let fix = format!("`run {} as Type`", text::source(built));
                reader.errors.over(stream(built), format!("name the type of this action: {fix}"));
                return None;
            };
            reader.stored_type(ty, span)?
        }
    };
    Some(Stored { ty, source, with })
}

fn with(cursor: &mut Cursor<'_>, reader: &mut Reader<'_>) -> Option<Expr> {
    let span = cursor.word("with")?;
    let what = "a part of the context after `with`, such as `robot.arm`";
    Some(expression(cursor, span, what, reader))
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
