//! Finding where a piece of Rust ends, without parsing it: half-typed code must get through too.
//! Each function gives a number of tokens.

use proc_macro2::{Delimiter, Spacing, TokenTree};

use crate::tokens::{is_capitalised, is_group, is_punct, is_word, starts_with_pair};

/// Words after which an expression needs more.
const PREFIXES: &[&str] = &[
    "async", "break", "const", "else", "for", "if", "in", "let", "loop", "match", "move", "mut",
    "ref", "return", "unsafe", "while",
];

/// Up to a comma, a semicolon, a `with`, or what must be the next node.
pub fn expression(tokens: &[TokenTree]) -> usize {
    let mut at = 0;
    let mut after_operand = false;
    let mut in_pattern = false;
    while let Some(token) = tokens.get(at) {
        let rest = &tokens[at..];
        if is_separator(token)
            || (after_operand && !in_pattern && (is_word(token, "with") || begins_node(rest)))
        {
            break;
        }
        let (length, is_operand) = match token {
            TokenTree::Punct(punct) => match punct.as_char() {
                '<' if !after_operand => (angles(rest).unwrap_or(1), true),
                '|' if !after_operand => (closure_head(rest), false),
                '<' | '|' if starts_with_pair(rest, [punct.as_char(); 2]) => (2, false),
                '\'' => (2, false),
                other => {
                    in_pattern &= other != '=';
                    (1, other == '?')
                }
            },
            TokenTree::Ident(word) if word == "as" => (1 + ty(&rest[1..]), true),
            TokenTree::Ident(word) => {
                in_pattern = word == "let" || word == "for" || (in_pattern && word != "in");
                (1, !is_prefix(token))
            }
            TokenTree::Group(_) | TokenTree::Literal(_) => (1, true),
        };
        at += length;
        after_operand = is_operand;
    }
    at.min(tokens.len())
}

/// A type, as far as it could stand after `as`.
pub fn ty(tokens: &[TokenTree]) -> usize {
    let mut at = 0;
    loop {
        match &tokens[at.min(tokens.len())..] {
            [token, ..] if is_punct(token, '&') || is_punct(token, '*') => at += 1,
            [token, _, ..] if is_punct(token, '\'') => at += 2,
            [token, ..] if ["mut", "const", "dyn"].iter().any(|word| is_word(token, word)) => {
                at += 1
            }
            [TokenTree::Group(group), ..] if group.delimiter() != Delimiter::Brace => {
                return at + 1;
            }
            rest => {
                at += path(rest);
                match &tokens[at..] {
                    [bang, TokenTree::Group(_), ..] if is_punct(bang, '!') => return at + 2,
                    [inputs, after @ ..] if is_group(inputs, Delimiter::Parenthesis) => {
                        if !starts_with_pair(after, ['-', '>']) {
                            return at + 1;
                        }
                        at += 3;
                    }
                    _ => return at,
                }
            }
        }
    }
}

/// A path, with generics in either of Rust's spellings.
pub fn path(tokens: &[TokenTree]) -> usize {
    let mut at = 0;
    loop {
        let segment = tokens.get(at).is_some_and(|token| {
            matches!(token, TokenTree::Ident(_)) || is_group(token, Delimiter::None)
        });
        at += usize::from(segment);
        at += angles(&tokens[at..]).unwrap_or(0);
        if !starts_with_pair(&tokens[at..], [':', ':']) {
            return at;
        }
        at += 2;
    }
}

/// From a `<` to the `>` that closes it.
pub fn angles(tokens: &[TokenTree]) -> Option<usize> {
    // Far above real generics, and keeps a run of unclosed brackets from taking quadratic time.
    const LONGEST: usize = 512;

    tokens.first().filter(|token| is_punct(token, '<') && !starts_with_pair(tokens, ['<', '=']))?;
    let closed = depths(tokens).take(LONGEST).position(|depth| depth == 0)?;
    Some(closed + 1)
}

/// Up to the first `wanted` token outside angle brackets.
pub fn until(tokens: &[TokenTree], wanted: impl Fn(&TokenTree) -> bool) -> usize {
    let mut outside = tokens.iter().zip(depths(tokens));
    outside.position(|(token, depth)| depth == 0 && wanted(token)).unwrap_or(tokens.len())
}

/// Up to a tree's body.
pub fn header(tokens: &[TokenTree]) -> usize {
    until(tokens, |token| is_group(token, Delimiter::Brace))
}

/// Up to the `=>` of the child that `tokens` begin with, if it has one.
pub fn arm(tokens: &[TokenTree]) -> Option<usize> {
    let mut at = 0;
    while !is_separator(tokens.get(at)?) {
        if starts_with_pair(&tokens[at..], ['=', '>']) {
            return Some(at);
        }
        let turbofish = starts_with_pair(&tokens[at..], [':', ':']);
        at += if turbofish { 2 + angles(&tokens[at + 2..]).unwrap_or(0) } else { 1 };
    }
    None
}

pub fn is_prefix(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Ident(word) if PREFIXES.contains(&word.to_string().as_str()))
}

pub fn is_leaf_keyword(token: &TokenTree) -> bool {
    ["if", "do", "run", "use"].iter().any(|keyword| is_word(token, keyword))
}

pub fn is_separator(token: &TokenTree) -> bool {
    is_punct(token, ',') || is_punct(token, ';')
}

/// Whether `tokens`, coming straight after an operand, can only be the next node.
pub fn begins_node(tokens: &[TokenTree]) -> bool {
    match tokens {
        [token @ TokenTree::Ident(word), ..] => is_capitalised(word) || is_leaf_keyword(token),
        [TokenTree::Literal(_), rest @ ..] => {
            rest.first().is_some_and(|next| is_punct(next, ':'))
                || starts_with_pair(rest, ['=', '>'])
        }
        [token, ..] => is_punct(token, '@'),
        [] => false,
    }
}

/// From the `|` that opens a closure's inputs to the one that closes them.
fn closure_head(tokens: &[TokenTree]) -> usize {
    tokens[1..].iter().position(|token| is_punct(token, '|')).map_or(1, |inputs| inputs + 2)
}

/// How many angle brackets are open after each token.
fn depths(tokens: &[TokenTree]) -> impl Iterator<Item = usize> {
    tokens.iter().scan((0_usize, false), |(depth, in_arrow), token| {
        if is_punct(token, '<') {
            *depth += 1;
        } else if is_punct(token, '>') && !*in_arrow {
            *depth = depth.saturating_sub(1);
        }
        *in_arrow = matches!(token, TokenTree::Punct(punct)
            if punct.as_char() == '-' && punct.spacing() == Spacing::Joint);
        Some(*depth)
    })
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
            "a as Pair<u8, fn(u8) -> u8>",
            "<Pair<A, B> as Make>::make::<A, B>()",
            "|a, b| a < b",
            "if let some @ Some(_) = a { b } else { C }",
            "for each @ (1 | 2) in a {}",
            "'again: loop { break 'again }",
            "a.with(b).run? > Limit::MAX",
        ] {
            let followed = tokens(&format!("{expression}, if c > d, if e | f"));
            assert_eq!(super::expression(&followed), tokens(expression).len(), "{expression}");
        }
    }
}
