//! Generated names, made from the tree's labels so that an expansion can be followed.

use heck::ToSnakeCase;

use crate::syntax::Node;

/// Text without the markers that editors put at the cursor. To complete a word, they expand the
/// macro with and without one, and the two expansions must line up as far as that place.
pub fn unmarked(text: &str) -> String {
    text.replace("raCompletionMarker", "").replace("intellijRulezz", "")
}

/// The first few words of a label, in snake case. Other scripts than Latin are left out: lints mind
/// mixed ones.
pub fn label(node: &Node) -> String {
    let text = &node.text;
    let is_leaf = node.children.is_empty() && !text.arguments.is_empty();
    let label = text.label.as_deref().unwrap_or(if is_leaf { &text.arguments } else { text.kind });
    let label: String = unmarked(label).chars().filter(char::is_ascii).take(40).collect();
    let label = label.split(['(', '{', '<']).next().unwrap_or_default().to_snake_case();
    let words = label.split('_').skip_while(|word| !word.starts_with(char::is_alphabetic));
    let words: Vec<_> = words.take(3).collect();
    if words.is_empty() { text.kind.to_snake_case() } else { words.join("_") }
}
