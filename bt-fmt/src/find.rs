//! The calls of `tree!` and `logic!` in a file, and the trees in each.

use pleach_codegen::Language;

use crate::source::{Kind, Source, Tokens};

const SKIP: &[&str] = &["[", "rustfmt", "::", "skip", "]"];
const SKIP_MACROS: &[&str] = &["[", "rustfmt", "::", "skip", "::", "macros", "("];

pub struct Call {
    pub language: Language,
    /// The macro's name.
    pub name: usize,
    /// Its opening bracket.
    pub open: usize,
}

/// A quick test, which spares most files the lexer.
pub fn may_have_calls(text: &str) -> bool {
    let mut names = text.match_indices('!').map(|(at, _)| text[..at].trim_end());
    names.any(|before| before.ends_with("tree") || before.ends_with("logic"))
}

/// Leaves out those in other macros, which may mean anything, and those under `rustfmt::skip`.
pub fn calls(source: &Source<'_>) -> Vec<Call> {
    let mut calls = Vec::new();
    // The names in each `rustfmt::skip::macros`, and the end of what it applies to.
    let mut skipped = Vec::<(Tokens, usize)>::new();
    let mut at = 0;
    while at < source.all().end {
        skipped.retain(|&(_, end)| at < end);
        skipped.extend(skipped_macros(source, at));
        at = if source.has(at, &["macro_rules", "!"]) {
            source.next(at + 3)
        } else if is_call(source, at) {
            let mut names = skipped.iter().flat_map(|(names, _)| names.clone());
            if !names.any(|name| source.token(name) == source.token(at)) {
                calls.extend(call(source, at));
            }
            source.next(at + 2)
        } else if source.has(at, &["#", "!"]) && source.has(at + 2, SKIP) {
            skip_to(source, at, &[])
        } else if is_skip(source, at) {
            skip_to(source, at, &["{", ";"])
        } else {
            at + 1
        };
    }
    calls
}

/// Each tree ends with its body, which are the first braces outside its generics.
pub fn trees(source: &Source<'_>, call: &Call) -> Vec<Tokens> {
    let mut rest = source.inside(call.open);
    let mut trees = Vec::new();
    while !rest.is_empty() {
        let end = source.next(body(source, rest.clone())).min(rest.end);
        trees.push(rest.start..end);
        rest.start = end;
    }
    trees
}

pub fn body(source: &Source<'_>, tree: Tokens) -> usize {
    source.find_outside_generics(tree, |at| source.token(at) == "{")
}

pub fn is_skip(source: &Source<'_>, at: usize) -> bool {
    source.token(at) == "#" && source.has(at + 1, SKIP)
}

fn skipped_macros(source: &Source<'_>, at: usize) -> Option<(Tokens, usize)> {
    let is_inner = source.token(at + 1) == "!";
    let bracket = at + 1 + usize::from(is_inner);
    (source.token(at) == "#" && source.has(bracket, SKIP_MACROS)).then(|| {
        let names = source.outermost(source.inside(bracket)).last().unwrap_or(bracket);
        (source.inside(names), skip_to(source, at, if is_inner { &[] } else { &["{", ";"] }))
    })
}

pub fn is_call(source: &Source<'_>, at: usize) -> bool {
    source.kind(at) == Kind::Word
        && source.token(at + 1) == "!"
        && matches!(source.kind(at + 2), Kind::Open { .. })
}

fn call(source: &Source<'_>, name: usize) -> Option<Call> {
    let language = match source.token(name) {
        "tree" => Language::Tree,
        "logic" => Language::Logic,
        _ => return None,
    };
    let open = name + 2;
    // Other crates have macros of these names too.
    let is_ours = source.outermost(source.inside(open)).any(|at| {
        (source.token(at) == "tree" && source.kind(at + 1) == Kind::Word)
            || (source.token(at) == "(" && source.has(at + 2, &[":", "&", "mut"]))
    });
    is_ours.then_some(Call { language, name, open })
}

/// Past the first of `ends`, or past the end of the enclosing brackets.
fn skip_to(source: &Source<'_>, start: usize, ends: &[&str]) -> usize {
    let mut tokens = source.outermost(start..source.all().end);
    let end = tokens.find(|&at| source.kind(at) == Kind::Close || ends.contains(&source.token(at)));
    end.map_or(source.all().end, |end| source.next(end))
}
