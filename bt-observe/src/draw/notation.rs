//! The marks that drawings and traces share.

use core::fmt::Display;

use pleach_runtime::shape::{Node, Role};

use crate::printable::{Printable, display};

/// Takes a kind by name, since a saved trace may hold kinds from a later release.
pub(crate) fn symbol(role: Role, kind: &str) -> char {
    match (role, kind) {
        (Role::Condition, _) => '○',
        (Role::Action, _) => '□',
        (Role::Decorator, _) => '◇',
        (Role::Subtree, _) => '▣',
        (_, "Sequence" | "ReactiveSequence") => '→',
        (_, "Fallback" | "ReactiveFallback") => '?',
        (_, "Parallel" | "Race" | "SimpleParallel") => '⇉',
        (_, "Loop") => '↻',
        (_, "Match" | "Random") => '⋔',
        _ => '✱',
    }
}

/// What to call a node, where a blank label would leave a hole.
pub(crate) fn caption<'a>(label: &'a str, source: &'a str) -> &'a str {
    if label.trim().is_empty() { source } else { label }
}

/// The lines to the left of a node, at its own depth.
pub(crate) fn guide_to(last_child: bool) -> &'static str {
    if last_child { "└─ " } else { "├─ " }
}

/// The lines at a node's depth, to the left of its descendants.
pub(crate) fn guide_below(last_child: bool) -> &'static str {
    if last_child { "   " } else { "│  " }
}

/// How a line of text names a node.
pub(crate) fn name(symbol: char, arm: Option<&str>, label: &str) -> impl Display {
    display(move |f| match arm {
        Some(arm) => write!(f, "{symbol} {} => {}", Printable(arm), Printable(label)),
        None => write!(f, "{symbol} {}", Printable(label)),
    })
}

/// What a drawing writes on a node: its caption, and its source unless that is the same.
pub(super) fn captions(node: Node) -> (&'static str, Option<&'static str>) {
    let label = caption(node.label(), node.source());
    (label, Some(node.source()).filter(|&source| source != label))
}

/// Printable text of a length that diagrams can take: Graphviz and Mermaid both refuse long input.
pub(super) fn brief(text: &str) -> impl Display {
    const MOST_CHARS: usize = 200;

    display(move |f| match text.char_indices().nth(MOST_CHARS) {
        None => Printable(text).fmt(f),
        Some((end, _)) => write!(f, "{}…", Printable(&text[..end])),
    })
}
