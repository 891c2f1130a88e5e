use std::ops::Range;

use crate::source::brief;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Whole(u64),
    Real(f64),
    Text(&'a str),
    Name(&'a str),
    Sign(&'static str),
    End,
}

pub type Spanned<T> = (T, Range<usize>);

/// Longer ones first.
const SIGNS: [&str; 29] = [
    ":=", "+=", "-=", "*=", "/=", "==", "!=", "<=", ">=", "&&", "||", "..", "+", "-", "*", "/",
    "&", "|", "^", "~", "!", "<", ">", "=", "?", ":", ";", "(", ")",
];

/// The last token is `End`.
pub fn tokens(text: &str) -> Result<Vec<Spanned<Token<'_>>>, Spanned<String>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let (token, length) = token(first, rest);
        match token {
            Ok(token) => tokens.push((token, start..start + length)),
            Err(message) => return Err((message, start..start + length)),
        }
        rest = rest[length..].trim_start();
    }
    let end = text.trim_end().len();
    tokens.push((Token::End, end..end));
    Ok(tokens)
}

fn token(first: char, rest: &str) -> (Result<Token<'_>, String>, usize) {
    let is_digit = |letter: char| letter.is_ascii_digit();
    if first == '\'' || first == '"' {
        return match rest[1..].find(first) {
            Some(length) => (Ok(Token::Text(&rest[1..=length])), length + 2),
            None => (Err(format!("this text has no end; add the closing `{first}`")), 1),
        };
    }
    if is_digit(first) || (first == '.' && rest[1..].starts_with(is_digit)) {
        let written = &rest[..number_length(rest)];
        let advice = "write one such as `3`, `0.5`, `1e3` or `0xFF`";
        let refusal = || format!("`{}` is not a number that fits; {advice}", brief(written));
        return (number(written).ok_or_else(refusal), written.len());
    }
    let global = usize::from(first == '@');
    if rest[global..].starts_with(|first: char| first.is_alphabetic() || first == '_') {
        let length = rest[global..].find(|letter| !is_in_word(letter));
        let length = length.map_or(rest.len(), |length| global + length);
        return (Ok(Token::Name(&rest[..length])), length);
    }
    if let Some(sign) = SIGNS.into_iter().find(|sign| rest.starts_with(sign)) {
        return (Ok(Token::Sign(sign)), sign.len());
    }
    let advice = match first {
        '{' | '}' => "name a key without braces",
        ',' => "separate statements with `;`",
        '.' => "a key has no fields, and `..` joins text",
        '‘' | '’' | '“' | '”' => "put text in straight quotes",
        _ => "remove it, or put it in quotes",
    };
    (Err(format!("`{first}` means nothing in a script; {advice}")), first.len_utf8())
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Takes in letters too, so that `5s` is one mistake.
fn number_length(text: &str) -> usize {
    let is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    let ends = |&(at, letter): &(usize, char)| match letter {
        '.' => text[at..].starts_with(".."),
        '+' | '-' => is_hexadecimal || !text[..at].ends_with(['e', 'E']),
        _ => !is_in_word(letter),
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

fn number(written: &str) -> Option<Token<'static>> {
    if let Some(digits) = written.strip_prefix("0x").or(written.strip_prefix("0X")) {
        return u64::from_str_radix(digits, 16).ok().map(Token::Whole);
    }
    let real = || written.parse().ok().filter(|real: &f64| real.is_finite()).map(Token::Real);
    written.parse().ok().map(Token::Whole).or_else(real)
}
