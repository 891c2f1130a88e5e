//! `let PATTERN = EXPR` and `PATTERN in EXPR`.

use proc_macro2::{Delimiter, Span, TokenTree};

use super::cursor::Cursor;
use super::rust::Reader;
use super::scan::{self, Role};
use super::{extent, pattern, repair};
use crate::syntax::{Expr, Node, Pattern};
use crate::tokens::{is_group, is_word, stream};

/// Takes `PATTERN =`, which follows the `let` at `keyword`. Without the `=`, skips the rest.
pub fn head(cursor: &mut Cursor<'_>, keyword: Span, reader: &mut Reader<'_>) -> Option<Pattern> {
    let written = cursor.take(extent::pattern(cursor.rest()));
    if !written.is_empty() && !extent::is_arrow(cursor.rest()) && cursor.punct('=').is_some() {
        return Some(pattern::stored(written, keyword, reader));
    }
    reader.errors.at(keyword, "a `let` has a pattern and a value: write `let name: Type = value`");
    reader.unbind_all(written);
    cursor.take_until(scan::is_separator);
    None
}

/// What follows the `=` of a `let`.
pub fn value(tokens: &[TokenTree], keyword: Span, reader: &mut Reader<'_>) -> Expr {
    let tokens = match tokens {
        [kept @ .., last, otherwise, _]
            if is_word(otherwise, "else") && !is_group(last, Delimiter::Brace) =>
        {
            let message = "remove this `else`: a `let` that does not match fails";
            reader.errors.at(otherwise.span(), message);
            &tokens[..=kept.len()]
        }
        [leaf, ..] if is_word(leaf, "use") || is_word(leaf, "do") => {
            let message =
                format!("`{leaf}` gives no value: write an expression, or `run` and an action");
            reader.errors.at(leaf.span(), message);
            return Expr::faulty();
        }
        _ => tokens,
    };
    reader.expression(tokens, keyword, "a value after `=`")
}

/// That of a `Guard` or a `While`.
pub fn condition(
    tokens: &[TokenTree],
    span: Span,
    reader: &mut Reader<'_>,
) -> (Option<Pattern>, Expr) {
    const CHAINED: &str = "a `let` is the whole condition: give the rest a `Guard` of its own";

    let mut cursor = Cursor::new(tokens, span);
    let Some(keyword) = cursor.word("let") else {
        let chained = and(tokens)
            .map(|at| &tokens[at + 2..])
            .find(|rest| rest.first().is_some_and(|next| is_word(next, "let")));
        let Some([keyword, rest @ ..]) = chained else {
            return (None, reader.expression(tokens, span, "an expression"));
        };
        reader.errors.at(keyword.span(), CHAINED);
        reader.unbind_all(&rest[..extent::pattern(rest)]);
        return (Some(Pattern::wildcard()), Expr::faulty());
    };
    let Some(pattern) = head(&mut cursor, keyword, reader) else {
        return (Some(Pattern::wildcard()), Expr::faulty());
    };
    let mut tokens = cursor.rest();
    // One token may be matched against a `bool`.
    if pattern.tokens.clone().into_iter().nth(1).is_some()
        && let Some(at) = and(tokens).next()
    {
        reader.errors.over(stream(&tokens[at..]), CHAINED);
        if let [_, _, keyword, rest @ ..] = &tokens[at..]
            && is_word(keyword, "let")
        {
            reader.unbind_all(&rest[..extent::pattern(rest)]);
        }
        tokens = &tokens[..at];
    }
    (Some(pattern), value(tokens, keyword, reader))
}

/// Where the operator `&&` stands, as far as it cannot belong to an `if` or its like.
fn and(tokens: &[TokenTree]) -> impl Iterator<Item = usize> {
    scan::lexemes(tokens)
        .take_while(|word| !matches!(word.text.as_str(), "if" | "while" | "match"))
        .filter(|sign| sign.role == Role::Infix && sign.text == "&&")
        .map(|sign| sign.at)
}

/// The argument of a `For`.
pub fn items(tokens: &[TokenTree], span: Span, reader: &mut Reader<'_>) -> (Pattern, Expr) {
    let (written, rest) = tokens.split_at(extent::pattern(tokens));
    match rest {
        [link, items @ ..] if is_word(link, "in") && !written.is_empty() => (
            pattern::stored(written, span, reader),
            reader.expression(items, link.span(), "the items after `in`"),
        ),
        _ => {
            reader.errors.at(span, "expected a pattern and `in`: `For(name: Type in items)`");
            reader.unbind_all(if rest.is_empty() {
                &written[..written.len().min(1)]
            } else {
                written
            });
            (Pattern::wildcard(), Expr::faulty())
        }
    }
}

/// Reports each `let` among the children of `parent`, unless that runs them one after another.
pub fn check_places(parent: &mut Node, reader: &mut Reader<'_>) {
    if !matches!(parent.text.kind, "Sequence" | "SequenceWithMemory" | "Loop") {
        parent.children.iter_mut().for_each(|child| refuse(child, reader));
    }
}

/// Reports `node` if it is a `let`, and gives it a `Sequence` of its own.
pub fn refuse(node: &mut Node, reader: &mut Reader<'_>) {
    if !node.op.is_let() {
        return;
    }
    node.code
        .patterns
        .iter()
        .flat_map(|it| &it.typed)
        .for_each(|binding| reader.unbind(&binding.name));
    let message = "a `let` belongs in a `Sequence`, a `SequenceWithMemory` or a `Loop`: \
        put it and the nodes that use it in a `Sequence { .. }`";
    reader.errors.at(node.span, message);
    let alone = std::mem::replace(node, repair::faulty(node.span));
    *node = repair::sequence(vec![alone], node.span);
}
