//! Rust's names for what a file may call anything.

use std::collections::{BTreeMap, BTreeSet};

use heck::{ToSnakeCase, ToUpperCamelCase};

const KEYWORDS: &str = "_ Self abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield";

/// Whether `name` can be written in Rust as it is.
pub fn is_identifier(name: &str) -> bool {
    let mut letters = name.chars();
    letters.next().is_some_and(|first| first == '_' || unicode_ident::is_xid_start(first))
        && letters.all(unicode_ident::is_xid_continue)
        && !KEYWORDS.split(' ').any(|keyword| keyword == name)
}

/// May be a keyword, but not one that `r#` cannot free.
pub fn snake_case(name: &str) -> String {
    let underscore = if name.starts_with('_') && !name.starts_with("__") { "_" } else { "" };
    let words = letters_of(name).to_snake_case();
    let words: String = words.chars().filter(|&it| unicode_ident::is_xid_continue(it)).collect();
    match words.as_str() {
        "" => "key".to_owned(),
        "self" | "super" | "crate" => format!("{underscore}{words}_"),
        _ if words.starts_with(unicode_ident::is_xid_start) => format!("{underscore}{words}"),
        _ => format!("_{words}"),
    }
}

pub fn upper_camel_case(name: &str) -> String {
    let words = letters_of(name).to_upper_camel_case();
    let words: String = words.chars().filter(|&it| unicode_ident::is_xid_continue(it)).collect();
    if is_identifier(&words) { words } else { format!("Node{words}") }
}

/// A name from `snake_case`, as source text.
pub fn raw(name: &str) -> String {
    if is_identifier(name) { name.to_owned() } else { format!("r#{name}") }
}

fn letters_of(name: &str) -> String {
    name.replace(|letter| !unicode_ident::is_xid_continue(letter), " ")
}

/// Hands out each name once.
#[derive(Default)]
pub struct Namespace {
    taken: BTreeSet<String>,
    repeats: BTreeMap<String, usize>,
}

impl Namespace {
    /// Gives `name`, or else `name_2`, `name_3` and so on.
    pub fn claim(&mut self, name: String) -> String {
        let joint = if name.starts_with(char::is_uppercase) { "" } else { "_" };
        let mut candidate = name.clone();
        while !self.taken.insert(candidate.clone()) {
            let repeats = self.repeats.entry(name.clone()).or_insert(1);
            *repeats += 1;
            candidate = format!("{name}{joint}{repeats}");
        }
        candidate
    }
}
