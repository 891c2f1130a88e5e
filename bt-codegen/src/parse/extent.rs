//! How many tokens a piece of Rust takes up.
//!
//! syn decides, from an outline in which all brackets are empty: what is in them may be half-typed
//! or very deep, and never moves the end. Where syn finds no end, the scanner's guess stands.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Type};

use super::limits::LONGEST_RUN;
use super::scan;
use crate::tokens::{is_group, is_punct, is_word, starts_with_pair, unwrapped};

pub fn expression(tokens: &[TokenTree]) -> usize {
    let ends_at = |&at: &usize| match &tokens[at..] {
        rest @ [next, ..] => scan::is_separator(next) || is_word(next, "with") || is_arrow(rest),
        [] => true,
    };
    let guess = scan::expression(tokens);
    if guess.is_plain && ends_at(&guess.length) {
        return guess.length;
    }
    let parse = |tokens| parsed(tokens, |input| input.parse::<Expr>().map(drop));
    // Without its comma, an arm runs on into the head of the next.
    let lacks_comma = |&at: &usize| is_arrow(&tokens[guess.length..]) && at < LONGEST_RUN;
    parse(&tokens[..guess.length])
        .filter(|at| ends_at(at) || lacks_comma(at))
        .or_else(|| parse(tokens).filter(ends_at))
        .unwrap_or(guess.length)
}

/// Up to the `=`, `=>`, `if` or `in` after a pattern, or else to a separator. syn does not know our
/// typed bindings, and is not needed: in a pattern, each `<` is a bracket.
pub fn pattern(tokens: &[TokenTree]) -> usize {
    let tokens = &tokens[..tokens.len().min(4 * LONGEST_RUN)];
    let ends = |token: &TokenTree| {
        scan::is_separator(token)
            || is_punct(token, '=')
            || is_word(token, "if")
            || is_word(token, "in")
    };
    let mut at = scan::until(tokens, ends);
    while at < tokens.len()
        && at >= 2
        && starts_with_pair(&tokens[at - 2..], ['.', '.'])
        && starts_with_pair(&tokens[at - 1..], ['.', '='])
    {
        at += 1 + scan::until(&tokens[at + 1..], ends);
    }
    at
}

/// A pattern and its guard.
pub fn arm(tokens: &[TokenTree]) -> usize {
    let length = pattern(tokens);
    match &tokens[length..] {
        [keyword, guard @ ..] if is_word(keyword, "if") => length + 1 + expression(guard),
        _ => length,
    }
}

/// A pattern and its value, as after `let` or in a `For`.
pub fn binding(tokens: &[TokenTree]) -> usize {
    let length = pattern(tokens);
    match &tokens[length..] {
        [link, value @ ..] if !scan::is_separator(link) => length + 1 + expression(value),
        _ => length,
    }
}

/// An expression, or `let PATTERN = EXPR`.
pub fn condition(tokens: &[TokenTree]) -> usize {
    match tokens {
        [keyword, rest @ ..] if is_word(keyword, "let") => 1 + binding(rest),
        [first, second, rest @ ..] if is_word(first, "if") && is_word(second, "let") => {
            (2 + binding(rest)).max(expression(tokens))
        }
        _ => expression(tokens),
    }
}

/// Whether the tokens begin with `PATTERN in`.
pub fn has_in(tokens: &[TokenTree]) -> bool {
    let length = pattern(tokens);
    length > 0
        && !is_word(&tokens[0], "let")
        && tokens.get(length).is_some_and(|link| is_word(link, "in"))
}

pub fn is_type(tokens: &[TokenTree]) -> bool {
    parsed(tokens, |input| input.parse::<Type>().map(drop)) == Some(tokens.len())
}

pub fn is_arrow(tokens: &[TokenTree]) -> bool {
    starts_with_pair(tokens, ['=', '>'])
}

/// How many of the first tokens `parser` takes.
fn parsed(tokens: &[TokenTree], parser: fn(ParseStream<'_>) -> syn::Result<()>) -> Option<usize> {
    let window = &tokens[..tokens.len().min(LONGEST_RUN)];
    let taken = |input: ParseStream<'_>| {
        parser(input)?;
        Ok(window.len().saturating_sub(input.parse::<TokenStream>()?.into_iter().count()))
    };
    let token = |at: usize| match &window[at..] {
        // In `a as $t < b`, the `<` opens no generics.
        [ty, next, ..] if is_group(ty, Delimiter::None) && is_punct(next, '<') => quote!(()),
        _ => outline(&window[at]),
    };
    taken.parse2((0..window.len()).map(token).collect()).ok()
}

/// One token that syn takes wherever it would take `token`.
fn outline(token: &TokenTree) -> TokenStream {
    let TokenTree::Group(group) = token else { return token.clone().into() };
    match group.delimiter() {
        Delimiter::Parenthesis => quote!(()),
        Delimiter::Brace => quote!({}),
        Delimiter::Bracket => quote!([a]),
        Delimiter::None => match &unwrapped(group.stream())[..] {
            [only] => outline(only),
            [TokenTree::Punct(tick), _] if tick.as_char() == '\'' => token.clone().into(),
            _ => quote!(a),
        },
    }
}

#[cfg(test)]
mod tests {
    use proc_macro2::{TokenStream, TokenTree};

    fn tokens(source: &str) -> Vec<TokenTree> {
        source.parse::<TokenStream>().unwrap().into_iter().collect()
    }

    #[test]
    fn an_expression_ends_at_its_own_comma() {
        for expression in [
            "a < b",
            "a as u32 <= b",
            "a << 1 | b || c",
            "a as pair<u8, fn(u8) -> u8>",
            "Limit < a",
            "<Pair<A, B> as Make>::make::<A, B>()",
            "|a, b| a < b",
            "|a: A<u8, u8>| -> B<u8, u8> { a. }",
            "for<'a, 'b> |a: &'a u8, run: &'b u8| a",
            "if let some @ Some(_) = a { b } else { C }",
            "for each @ (1 | 2) in a {}",
            "'again: loop { break 'again }",
            "a.with(b).run? > Limit::MAX",
            "a.Wait(1).X",
            "a..Limit::MAX",
            "&raw const A",
            "a.",
            "a.b::<A, B>().",
        ] {
            let followed = tokens(&format!("{expression}, if c > d, if e | f"));
            assert_eq!(super::expression(&followed), tokens(expression).len(), "{expression}");
        }
    }

    #[test]
    fn a_dot_does_not_take_the_next_node_for_a_field() {
        for next in [
            "do a",
            "run Walk",
            "use Sub",
            "Once { Success }",
            "\"a\": Success",
            "@Own",
            "_ => Failure",
        ] {
            assert_eq!(super::expression(&tokens(&format!("robot. {next}"))), 2, "{next}");
        }
    }
}
