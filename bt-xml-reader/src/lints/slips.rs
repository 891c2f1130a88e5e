//! Finds the names that are a slip of the fingers from another.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToSnakeCase;

use crate::model::is_internal_key;

/// Shorter names differ by one letter on purpose, and nobody types longer ones.
const TYPED_LENGTHS: std::ops::RangeInclusive<usize> = 3..=64;

/// More names than the alphabet has letters differ in one place only if a program has made them.
const MOST_ALIKE: usize = 32;

/// Names under each way to leave out at most one letter. Two that are a slip apart have one of those in common.
pub struct Spellings<'a>(BTreeMap<String, BTreeSet<&'a str>>);

impl<'a> Spellings<'a> {
    pub fn new(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut spellings = BTreeMap::<_, BTreeSet<_>>::new();
        for name in names {
            for spelling in shortened(name) {
                spellings.entry(spelling).or_default().insert(name);
            }
        }
        Self(spellings)
    }

    pub fn near(&self, name: &str) -> BTreeSet<&'a str> {
        let lists = shortened(name).into_iter().filter_map(|it| self.0.get(&it));
        let candidates = BTreeSet::from_iter(lists.flat_map(|it| it.iter().take(MOST_ALIKE)));
        candidates.into_iter().copied().filter(|other| is_slip(name, other)).collect()
    }
}

/// Digits are never left out, so that `goal1` to `goal999` are no candidates for each other.
fn shortened(name: &str) -> BTreeSet<String> {
    if !TYPED_LENGTHS.contains(&name.trim_start_matches('@').len()) || is_internal_key(name) {
        return BTreeSet::new();
    }
    let (digits, letters): (String, String) =
        name.replace(['@', '_'], "").to_lowercase().chars().partition(char::is_ascii_digit);
    let without = |(at, letter): (usize, char)| {
        [&letters[..at], &letters[at + letter.len_utf8()..], &digits].concat()
    };
    letters.char_indices().map(without).chain([letters.clone() + &digits]).collect()
}

/// Whether one letter is missing, wrong, or swapped with the next, or only the case differs, as in `maxSpeed`. A digit, a
/// plural, a leading `_` and a word of one letter, as in `goal_x`, are there on purpose.
fn is_slip(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| name.trim_start_matches(['@', '_']));
    let words = |name: &str| {
        let name = name.replace(|letter: char| letter.is_ascii_digit(), "_").to_snake_case();
        let words = name.split('_').filter(|word| word.chars().count() > 1);
        Vec::from_iter(words.map(|word| word.strip_suffix('s').unwrap_or(word).to_owned()))
    };
    let [lower_a, lower_b] = [a, b].map(str::to_lowercase);
    match strsim::osa_distance(&lower_a, &lower_b) {
        0 => a != b,
        _ if a.to_snake_case() == b.to_snake_case() => true,
        1 => a.len().max(b.len()) > 3 && words(a) != words(b),
        _ => false,
    }
}

/// Whether the slip between the two is one letter in the place of another.
pub fn has_other_letter(a: &str, b: &str) -> bool {
    strsim::hamming(&a.to_lowercase(), &b.to_lowercase()) == Ok(1)
}
