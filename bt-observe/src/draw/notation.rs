//! The marks that drawings and traces share.

use core::fmt::{self, Display, Formatter};

use pleach_runtime::shape::Role;

use crate::printable::Printable;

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
pub(crate) struct Name<'a> {
    pub(crate) symbol: char,
    pub(crate) arm: Option<&'a str>,
    pub(crate) label: &'a str,
}

impl Display for Name<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.symbol)?;
        if let Some(arm) = self.arm {
            write!(f, "{} => ", Printable(arm))?;
        }
        Printable(self.label).fmt(f)
    }
}
