//! `if`, `do`, `run` and `let`, and the parts of `use` and `@` that are Rust.

use proc_macro2::{Delimiter, Span, TokenTree};

use super::adapt::Adapter;
use super::cursor::{self, Cursor};
use super::limits::LONGEST_RUN;
use super::repair::faulty;
use super::rust::Reader;
use super::{arguments, binding, extent, pattern, scan, text};
use crate::syntax::{Body, Code, Expr, Form, Node, Op, Role, Text};
use crate::tokens::{
    contains, is_capitalised, is_group, is_punct, is_word, starts_with_pair, stream,
};

/// Gives `None`, and takes nothing, if no leaf's keyword comes next.
pub fn parse(cursor: &mut Cursor<'_>, reader: &mut Reader<'_>) -> Option<Node> {
    let (start, span) = (*cursor, cursor.span());
    let mut code = Code::default();
    let (kind, op) = if cursor.word("if").is_some() {
        let condition =
            condition(cursor, span, reader).map(|it| code.read(Role::Condition, Body::Value(it)));
        ("If", condition.map(|()| Op::Condition))
    } else if cursor.word("do").is_some() {
        let work = expression(cursor, span, "an expression after `do`", reader);
        let body = if is_statement(&work) { Body::Statement } else { Body::Status };
        code.change(Role::Work, body(work));
        ("Do", Some(Op::Do))
    } else if !is_receiver(cursor.rest()) && cursor.word("run").is_some() {
        let has_with = run(cursor, span, &mut code, reader);
        ("Run", has_with.map(|has_with| Op::Run { pattern: None, has_with, has_ports: false }))
    } else if cursor.word("let").is_some() {
        ("Let", bound(cursor, span, &mut code, reader))
    } else {
        return None;
    };
    let text = described(kind, cursor.since(start));
    Some(op.map_or(faulty(span), |op| Node { code, ..Node::new(op, span, text) }))
}

/// Whether it is an assignment, or a block that ends in `;`, and nothing in it can give another value.
fn is_statement(work: &Expr) -> bool {
    let can_jump = |token: &TokenTree| {
        is_word(token, "return") || is_punct(token, '?') || is_punct(token, '!')
    };
    let has_sign = |token: &TokenTree| is_punct(token, '=') || is_punct(token, ';');
    if work.form != Form::Parsed
        || !contains(&work.tokens, &has_sign)
        || contains(&work.tokens, &can_jump)
    {
        return false;
    }
    match syn::parse2(work.tokens.clone()) {
        Ok(syn::Expr::Assign(_)) => true,
        Ok(syn::Expr::Binary(binary)) => {
            use syn::BinOp::*;
            matches!(binary.op, AddAssign(_) | SubAssign(_) | MulAssign(_) | DivAssign(_))
                || matches!(binary.op, BitAndAssign(_) | BitOrAssign(_) | BitXorAssign(_))
        }
        Ok(syn::Expr::Block(syn::ExprBlock { label: None, block, .. })) => {
            matches!(block.stmts.last(), Some(syn::Stmt::Expr(_, Some(_))))
        }
        _ => false,
    }
}

/// The text of a leaf that is `written` as a keyword and more.
pub fn described(kind: &'static str, written: &[TokenTree]) -> Text {
    let arguments = text::source(&written[1..]);
    let source = text::cut(&format!("{} {arguments}", written[0]));
    Text { kind, source, tokens: written.iter().cloned().collect(), arguments, ..Text::default() }
}

/// What follows a `let`.
fn bound(
    cursor: &mut Cursor<'_>,
    span: Span,
    code: &mut Code,
    reader: &mut Reader<'_>,
) -> Option<Op> {
    let pattern = pattern::add(binding::head(cursor, span, reader)?, code);
    // Before an operator, `run` is a variable.
    let names_action = match cursor.rest().get(1) {
        Some(TokenTree::Punct(_)) => {
            starts_with_pair(&cursor.rest()[1..], [':', ':']) || is_punct(&cursor.rest()[1], '<')
        }
        next => next.is_some_and(|next| !is_word(next, "as")),
    };
    let value = if names_action && let Some(keyword) = cursor.word("run") {
        if let Some(has_with) = run(cursor, keyword, code, reader) {
            code.read(Role::Pattern, Body::Product);
            return Some(Op::Run { pattern: Some(pattern), has_with, has_ports: false });
        }
        Expr::faulty()
    } else {
        binding::value(cursor.take(extent::expression(cursor.rest())), span, reader)
    };
    code.change(Role::Pattern, Body::Find(value));
    Some(Op::Let(pattern))
}

/// The `with` of a `use`. One that has children is reported.
pub fn subtree_port(
    cursor: &mut Cursor<'_>,
    has_children: bool,
    reader: &mut Reader<'_>,
) -> Result<Option<Expr>, ()> {
    let start = *cursor;
    let Some(port) = with(cursor, reader) else { return Ok(None) };
    if has_children || body(&cursor.since(start)[1..], &port).is_some() {
        let message = "a `use` that has children takes no `with`: they need the whole context";
        reader.errors.at(start.span(), message);
        return Err(());
    }
    Ok(Some(port))
}

/// The place of braces after the `written` expression, which syn took for a struct's or for nothing.
fn body(written: &[TokenTree], expression: &Expr) -> Option<usize> {
    let takes_braces = |token: &TokenTree| {
        ["if", "match", "loop", "while", "for", "unsafe", "const", "async", "move"]
            .iter()
            .any(|w| is_word(token, w))
    };
    let at = written.iter().position(|token| is_group(token, Delimiter::Brace))?;
    let is_body = match written[..at].last()? {
        _ if written[..at].iter().any(takes_braces) => false,
        // `flag { x }` would pass for a struct.
        TokenTree::Ident(name) => !is_capitalised(name) || expression.form == Form::Unchecked,
        TokenTree::Punct(_) => false,
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            expression.form == Form::Unchecked
        }
        _ => true,
    };
    is_body.then_some(at)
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
) -> Option<Code> {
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
    let source = arguments::split(&tokens, extent::expression, reader.errors)
        .map(|(argument, span)| reader.expression(argument, span, "an argument"))
        .collect();
    let mut code = Code { stored: Some(reader.stored_type(&path, span)?), ..Code::default() };
    code.read(Role::Build, Body::New(source));
    Some(code)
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
    if let [keyword, ..] = tokens
        && is_word(keyword, "let")
    {
        let fix =
            "write `let PATTERN = value` in a `Sequence`, or `Guard(let PATTERN = value) { .. }`";
        reader.errors.at(keyword.span(), format!("`if` cannot bind names: {fix}"));
    } else if let Some(at) = body(tokens, &condition) {
        let source = text::source(&tokens[..at]);
        let fix = format!("write `Sequence {{ if {source}, .. }}` or `Guard({source}) {{ .. }}`");
        reader.errors.at(tokens[at].span(), format!("`if` is a leaf, and has no body: {fix}"));
    } else {
        return Some(condition);
    }
    None
}

/// Says whether the leaf has a `with`.
fn run(
    cursor: &mut Cursor<'_>,
    span: Span,
    code: &mut Code,
    reader: &mut Reader<'_>,
) -> Option<bool> {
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
    code.stored = Some(ty);
    code.read(Role::Build, Body::Value(source));
    Some(with.map(|part| code.change(Role::With, Body::Part(part))).is_some())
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
