//! Durations, counts and other literals.

use std::time::Duration;

use proc_macro2::TokenTree;
use syn::{LitInt, LitStr};

use crate::tokens::{is_punct, stream};

const UNITS: [(&str, u32); 4] = [("s", 9), ("ms", 6), ("us", 3), ("ns", 0)];

pub fn string(token: &TokenTree) -> Option<String> {
    let TokenTree::Literal(_) = token else { return None };
    syn::parse2::<LitStr>(token.clone().into()).ok().map(|string| string.value())
}

/// A literal that could be a `u32`, whatever its size.
pub fn integer(tokens: &[TokenTree]) -> Option<u128> {
    let [TokenTree::Literal(_)] = tokens else { return None };
    let integer = syn::parse2::<LitInt>(stream(tokens)).ok()?;
    matches!(integer.suffix(), "" | "u32").then(|| integer.base10_parse().ok())?
}

/// A number where a duration belongs, or what is wrong with it. `None` for any other expression.
pub fn length(tokens: &[TokenTree]) -> Option<Result<Duration, String>> {
    Some(match tokens {
        [number] if is_number(number) => duration(&number.to_string()),
        [number, TokenTree::Ident(unit)] if is_number(number) => {
            Err(format!("a unit follows its number without a space: `{number}{unit}`"))
        }
        [minus, number] if is_punct(minus, '-') && is_number(number) => {
            Err("a duration cannot be negative; the shortest is `0s`".to_owned())
        }
        _ => return None,
    })
}

pub fn duration_of(token: &TokenTree) -> Option<Duration> {
    let TokenTree::Literal(literal) = token else { return None };
    let literal = literal.to_string();
    (literal.ends_with('s') && is_number(token)).then(|| duration(&literal).ok())?
}

fn is_number(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Literal(literal)
        if literal.to_string().starts_with(|first: char| first.is_ascii_digit()))
}

/// Exact, with no float in between.
fn duration(literal: &str) -> Result<Duration, String> {
    let split = literal.find(|c: char| !c.is_ascii_digit() && c != '.' && c != '_');
    let (number, unit) = literal.split_at(split.unwrap_or(literal.len()));
    let Some(&(_, places)) = UNITS.iter().find(|(name, _)| *name == unit) else {
        let number = number.trim_end_matches(['.', '_']);
        return Err(match unit {
            "" => format!("a duration needs a unit: write `{number}s` or `{number}ms`"),
            _ => format!("`{unit}` is not a unit of time: write `s`, `ms`, `us` or `ns`"),
        });
    };
    let number = number.replace('_', "");
    let (whole, fraction) = number.split_once('.').unwrap_or((&number, ""));
    let (fraction, places) = (fraction.trim_end_matches('0'), places as usize);
    if fraction.len() > places {
        return Err("a duration is a whole number of nanoseconds".to_owned());
    }
    let nanos = format!("{whole}{fraction:0<places$}").parse::<u128>().ok();
    let fitted = nanos.and_then(|nanos| {
        Some(Duration::new(
            (nanos / 1_000_000_000).try_into().ok()?,
            (nanos % 1_000_000_000) as u32,
        ))
    });
    fitted
        .ok_or_else(|| "this is too long for a `Duration`; for never, write `Duration::MAX`".into())
}

#[cfg(test)]
mod tests {
    use super::{Duration, duration};

    #[test]
    fn durations_are_exact() {
        assert_eq!(duration("0.1s"), Ok(Duration::from_millis(100)));
        assert_eq!(duration("1_000.50us"), Ok(Duration::from_nanos(1_000_500)));
        assert_eq!(duration("18446744073709551615.999999999s"), Ok(Duration::MAX));
        assert!(duration("18446744073709551616s").is_err());
        assert!(duration("0.5ns").is_err());
    }
}
