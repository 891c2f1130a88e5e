//! How many tokens a piece of Rust takes up.
//!
//! syn decides, from an outline in which all brackets are empty: what is in them may be half-typed
//! or very deep, and never moves the end. Where syn finds no end, the scanner's guess stands.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Pat, Token, Type};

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
    let within = |tokens| parsed(tokens, |input| input.parse::<Expr>().map(drop)).filter(ends_at);
    within(&tokens[..guess.length]).or_else(|| within(tokens)).unwrap_or(guess.length)
}

/// Up to the `=>` of the arm that `tokens` begin with, if they begin with one.
pub fn pattern(tokens: &[TokenTree]) -> Option<usize> {
    let stop = (0..tokens.len().min(4 * LONGEST_RUN))
        .find(|&at| scan::is_separator(&tokens[at]) || is_arrow(&tokens[at..]))?;
    if is_arrow(&tokens[stop..]) {
        return Some(stop);
    }
    parsed(tokens, guarded_pattern).filter(|&at| is_arrow(&tokens[at..]))
}

pub fn guarded_pattern(input: ParseStream<'_>) -> syn::Result<()> {
    Pat::parse_multi_with_leading_vert(input)?;
    if input.parse::<Option<Token![if]>>()?.is_some() {
        input.parse::<Expr>()?;
    }
    Ok(())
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
        for next in ["do a", "run Walk", "use Sub", "Once { Success }", "\"a\": Success", "@Own"] {
            assert_eq!(super::expression(&tokens(&format!("robot. {next}"))), 2, "{next}");
        }
    }
}
