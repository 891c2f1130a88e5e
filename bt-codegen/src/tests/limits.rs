//! Input at each limit is accepted, and input past it is refused without overflowing the stack.

use super::{Language, expand, on_rustc_stack};
use crate::errors::Errors;
use crate::syntax::{MAX_DEPTH, MAX_NODES};
use crate::{check, parse};

fn tree(body: &str) -> String {
    format!("tree Big(cx: &mut Cx) {{ {body} }}")
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

/// Each rule calls the next `calls` times.
fn chained_rules(count: usize, calls: usize) -> String {
    let rule = |index: usize| {
        format!("R{index} = {};", vec![format!("R{}", index + 1); calls].join(" & "))
    };
    (0..count).map(rule).collect()
}

fn errors(body: &str, language: Language) -> Vec<String> {
    let source = tree(body);
    on_rustc_stack(move || {
        let mut errors = Errors::default();
        check::check(
            &mut parse::parse(source.parse().unwrap(), language, &mut errors),
            &mut errors,
        );
        errors
            .to_compile_errors()
            .to_string()
            .split("compile_error")
            .skip(1)
            .map(str::to_owned)
            .collect()
    })
}

fn expansion_length(body: &str, language: Language) -> usize {
    let source = tree(body);
    let expansion = on_rustc_stack(move || expand(&source, language).to_string());
    assert!(!expansion.contains("compile_error"));
    expansion.len()
}

#[track_caller]
fn assert_refused(body: &str, language: Language, reason: &str) {
    let errors = errors(body, language);
    assert!(matches!(&errors[..], [only] if only.contains(reason)), "{errors:?}");
}

#[test]
fn nesting_is_limited() {
    for (open, close) in
        [("Invert {", "}"), ("Guard(cx.on) {", "}"), ("ReactiveSequence { if cx.on, ", "}")]
    {
        expansion_length(&nested(open, "run Walk", close, MAX_DEPTH), Language::Tree);
        for depth in [MAX_DEPTH + 1, 5000] {
            assert_refused(&nested(open, "run Walk", close, depth), Language::Tree, "256 levels");
        }
    }
}

#[test]
fn nested_parallels_are_limited() {
    expansion_length(&nested("Race { Running, ", "Running", "}", 48), Language::Tree);
    assert_refused(&nested("Race { Running, ", "Running", "}", 49), Language::Tree, "48 levels");
}

#[test]
fn nesting_in_a_formula_is_limited() {
    for (open, close) in [("(", ")"), ("!", "")] {
        let rule = |depth| format!("Default = \"{}\"", nested(open, "Word", close, depth));
        expansion_length(&rule(MAX_DEPTH), Language::Logic);
        assert_refused(&rule(100_000), Language::Logic, "256 levels");
    }
}

#[test]
fn chains_of_rules_are_limited() {
    expansion_length(&chained_rules(MAX_DEPTH, 1), Language::Logic);
    assert_refused(&chained_rules(5000, 1), Language::Logic, "256 levels");
}

#[test]
fn size_is_limited() {
    let wide = |leaves: usize| format!("Sequence {{ {} }}", "Success,".repeat(leaves));
    assert!(errors(&wide(MAX_NODES - 1), Language::Tree).is_empty());
    assert_refused(&wide(MAX_NODES), Language::Tree, "at most 16384 nodes");
}

#[test]
fn deep_expressions_are_left_to_rustc() {
    for expression in
        [nested("(", "1", ")", 300), nested("- ", "1", "", 5000), nested("|x| ", "1", "", 5000)]
    {
        expansion_length(&format!("do {expression}"), Language::Tree);
    }
}

#[test]
fn a_rule_used_many_times_is_expanded_once() {
    let [once, twice] =
        [1, 2].map(|calls| expansion_length(&chained_rules(40, calls), Language::Logic));
    assert!(twice < 3 * once, "{once} and {twice}");
}

#[test]
fn expansion_grows_in_line_with_the_tree() {
    let shapes: [fn(usize) -> String; 4] = [
        |size| format!("Sequence {{ {} }}", "run Walk,".repeat(size)),
        |size| {
            format!(
                "ReactiveFallback {{ {} }}",
                "ReactiveSequence { if cx.on, run Walk },".repeat(size)
            )
        },
        |size| {
            format!(
                "Fallback {{ {} Running }}",
                "Guard(cx.on, abort = both) { run Walk },".repeat(size)
            )
        },
        |size| nested("Timeout(1s) { ReactiveSequence { run Walk, ", "Running", "} }", size / 8),
    ];
    for shape in shapes {
        let [small, large] = [40, 400].map(|size| expansion_length(&shape(size), Language::Tree));
        assert!(large < 12 * small, "{small} and {large}");
    }
}
