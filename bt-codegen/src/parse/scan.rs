//! Reading Rust without parsing it, for code that is half-typed or too long for syn.

use proc_macro2::{Delimiter, Spacing, TokenTree};

use crate::tokens::{is_capitalised, is_group, is_punct, is_word, starts_with_pair};

/// Words that are no operand: Rust's, and those of the leaves.
const KEYWORDS: &[&str] = &[
    "as", "do", "dyn", "else", "for", "if", "in", "let", "match", "move", "mut", "ref", "return",
    "run", "use", "while", "with",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Operand,
    Keyword,
    /// A sign that clings to what follows it: `.`, `::`, `!`, or the `<` of generics.
    Prefix,
    /// `?`, or the `>` of generics.
    Suffix,
    Infix,
    /// `,`, `;`, `:`, or the end of a closure's inputs.
    Divider,
}

/// A word, a literal, an operator or a pair of brackets.
pub struct Lexeme {
    /// The index of its first token.
    pub at: usize,
    /// Empty for brackets.
    pub text: String,
    pub role: Role,
    pub follows_operand: bool,
    /// Among generics or a closure's inputs, which are not in brackets of their own.
    pub is_enclosed: bool,
}

pub fn lexemes(tokens: &[TokenTree]) -> impl Iterator<Item = Lexeme> {
    let (mut next, mut generics_end) = (0, 0);
    let (mut after_operand, mut after_dot, mut in_inputs) = (false, false, false);
    std::iter::from_fn(move || {
        let (at, follows_operand) = (next, after_operand);
        next += 1;
        let (text, role) = match tokens.get(at)? {
            TokenTree::Group(_) => (String::new(), Role::Operand),
            TokenTree::Literal(literal) => (literal.to_string(), Role::Operand),
            TokenTree::Ident(word) => {
                let word = word.to_string();
                let is_name = after_dot || tokens.get(next).is_some_and(|dot| is_punct(dot, '.'));
                let is_keyword = !is_name && is_keyword(&word);
                (word, if is_keyword { Role::Keyword } else { Role::Operand })
            }
            TokenTree::Punct(punct) => {
                let sign = punct.as_char();
                if sign == '<' && at >= generics_end && (!after_operand || follows_type(tokens, at))
                {
                    generics_end = at + angles(&tokens[at..]).unwrap_or(0);
                }
                let is_angle = at < generics_end && matches!(sign, '<' | '>');
                let text =
                    if is_angle || in_inputs { sign.to_string() } else { operator(&tokens[at..]) };
                let role = match text.as_str() {
                    "," | ";" | ":" => Role::Divider,
                    "." | "::" | ".." | "..=" | "!" | "'" | "#" => Role::Prefix,
                    "?" => Role::Suffix,
                    "<" if is_angle => Role::Prefix,
                    ">" if is_angle => Role::Suffix,
                    "|" if in_inputs => Role::Divider,
                    "||" if !after_operand => Role::Divider,
                    _ if after_operand => Role::Infix,
                    _ => Role::Prefix,
                };
                in_inputs ^= text == "|" && (in_inputs || !after_operand);
                next = at + text.len();
                (text, role)
            }
        };
        (after_operand, after_dot) = (matches!(role, Role::Operand | Role::Suffix), text == ".");
        let is_enclosed = at < generics_end || in_inputs;
        Some(Lexeme { at, text, role, follows_operand, is_enclosed })
    })
}

/// Where an expression seems to end.
pub struct Guess {
    pub length: usize,
    /// It has no generics, closure or cast, in which a comma could hide, and no word after an operand.
    pub is_plain: bool,
}

/// Up to a comma, a semicolon, a `=>`, a `with`, or what must be the next node.
pub fn expression(tokens: &[TokenTree]) -> Guess {
    let (mut is_plain, mut in_pattern) = (true, false);
    for Lexeme { at, text, role, follows_operand, is_enclosed } in lexemes(tokens) {
        let rest = &tokens[at..];
        let ends = match text.as_str() {
            "," | ";" => !is_enclosed || begins_leaf(&rest[1..]),
            "=>" => true,
            _ if is_enclosed || in_pattern => false,
            _ if follows_operand => text == "with" || begins_node(rest),
            _ => at > 0 && is_punct(&tokens[at - 1], '.') && is_no_member(rest),
        };
        if ends {
            return Guess { length: at, is_plain };
        }
        let is_word = matches!(tokens[at], TokenTree::Ident(_));
        is_plain &= !(is_enclosed || (is_word && follows_operand));
        in_pattern = match text.as_str() {
            "let" | "for" => role == Role::Keyword,
            "=" | "in" => false,
            _ => in_pattern,
        };
    }
    Guess { length: tokens.len(), is_plain }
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

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(&word)
}

pub fn is_separator(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Punct(punct) if matches!(punct.as_char(), ',' | ';'))
}

pub fn begins_leaf(tokens: &[TokenTree]) -> bool {
    matches!(tokens.first(), Some(TokenTree::Ident(word))
        if matches!(word.to_string().as_str(), "if" | "do" | "run" | "use" | "let"))
}

/// Whether `tokens`, coming straight after an operand, can only be the next node.
pub fn begins_node(tokens: &[TokenTree]) -> bool {
    match tokens {
        [TokenTree::Ident(word), ..] => is_capitalised(word) || begins_leaf(tokens),
        [TokenTree::Literal(_), rest @ ..] => {
            rest.first().is_some_and(|next| is_punct(next, ':'))
                || starts_with_pair(rest, ['=', '>'])
        }
        [token, ..] => is_punct(token, '@'),
        [] => false,
    }
}

/// Whether `tokens`, coming straight after a `.`, are the next node and not a field or a method.
fn is_no_member(tokens: &[TokenTree]) -> bool {
    match tokens {
        [wildcard, ..] if is_word(wildcard, "_") => true,
        [run, next @ TokenTree::Ident(_), ..] if is_word(run, "run") => {
            !is_word(next, "as") && !is_word(next, "with") && !begins_leaf(&tokens[1..])
        }
        [run, ..] if is_word(run, "run") => false,
        [TokenTree::Literal(_), rest @ ..] if starts_with_pair(rest, ['=', '>']) => false,
        _ => begins_node(tokens),
    }
}

/// Tells `Box<T>` from `LIMIT < x`, as far as names can.
fn follows_type(tokens: &[TokenTree], at: usize) -> bool {
    matches!(&tokens[..at], [.., TokenTree::Ident(name)]
        if is_capitalised(name) && name.to_string().contains(char::is_lowercase))
}

/// The operator that `tokens` begin with.
fn operator(tokens: &[TokenTree]) -> String {
    if starts_with_pair(tokens, [':', ':']) {
        return "::".to_owned();
    }
    let mut operator = String::new();
    for token in tokens {
        let TokenTree::Punct(punct) = token else { break };
        let joins = match (operator.as_str(), punct.as_char()) {
            ("", _) | ("-" | "=", '>') => true,
            ("," | ";" | "?" | ":" | ".", '=') | ("," | ";" | "?" | ":", _) => false,
            (so_far, next) => next == '=' || (so_far.len() == 1 && so_far.starts_with(next)),
        };
        if !joins {
            break;
        }
        operator.push(punct.as_char());
        if punct.spacing() == Spacing::Alone {
            break;
        }
    }
    operator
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
            if matches!(punct.as_char(), '-' | '=') && punct.spacing() == Spacing::Joint);
        Some(*depth)
    })
}
