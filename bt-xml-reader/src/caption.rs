//! What a tree's shape says of each node.

use crate::model::{Kind, Node, Pace, Verdict};
use crate::operation::Operation;

/// Saved trees know a node by its source, so this cannot change.
const LONGEST: usize = 120;

#[derive(Clone)]
pub struct Caption {
    /// A variant of the runtime's `Kind`.
    pub kind: &'static str,
    pub label: Option<String>,
    pub source: String,
    pub arguments: String,
    /// All of the source, if that is cut.
    pub uncut: Option<String>,
}

impl Caption {
    pub fn of(node: &Node) -> Self {
        let space = if node.arguments.is_empty() { "" } else { " " };
        let whole = format!("{}{space}{}", node.id, node.arguments);
        Self::new(kind(node), node.name.clone(), &whole, &node.arguments)
    }

    /// The decorator that stands for the node's attributes that are scripts, if it has any.
    pub fn of_scripts(node: &Node) -> Option<Self> {
        (!node.hooks.is_empty()).then(|| Self::new("Scripts", None, &node.scripts, &node.scripts))
    }

    fn new(kind: &'static str, label: Option<String>, whole: &str, arguments: &str) -> Self {
        let source = cut(whole);
        let uncut = (source != whole).then(|| whole.to_owned());
        Self { kind, label, source, arguments: cut(arguments), uncut }
    }
}

fn cut(text: &str) -> String {
    text.char_indices()
        .nth(LONGEST)
        .map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// The nearest of the runtime's `Kind`s.
fn kind(node: &Node) -> &'static str {
    use Verdict::{Failure, Success};

    match node.kind {
        Kind::Chain { goes_on: Success, pace: Pace::Reactive } => "ReactiveSequence",
        Kind::Chain { goes_on: Success, pace: Pace::Memory } => "SequenceWithMemory",
        Kind::Chain { goes_on: Success, .. } => "Sequence",
        Kind::Chain { pace: Pace::Reactive, .. } => "ReactiveFallback",
        Kind::Chain { .. } => "Fallback",
        Kind::Parallel { .. } | Kind::ParallelAll { .. } => "Parallel",
        Kind::IfThenElse | Kind::Switch(_) => "Match",
        Kind::WhileDoElse => "Priority",
        Kind::Finally { .. } => "Finally",
        Kind::TryCatch { .. } => "TryCatch",
        Kind::Map { success: Success, .. } => "ForceSuccess",
        Kind::Map { failure: Failure, .. } => "ForceFailure",
        Kind::Map { .. } => "Invert",
        Kind::Counted { repeats: Failure, .. } => "Retry",
        Kind::Counted { .. } | Kind::KeepRunningUntilFailure => "Repeat",
        Kind::RunOnce { .. } => "Once",
        Kind::Timeout(_) => "Timeout",
        Kind::Delay(_) => "Delay",
        Kind::Precondition { .. } => "Guard",
        Kind::Loop { .. } => "For",
        Kind::Subtree(_) => "Use",
        Kind::Always(Success) => "Success",
        Kind::Always(_) | Kind::Faulty => "Failure",
        Kind::Test(Operation::Condition(_) | Operation::WasUpdated(_)) => "If",
        Kind::Test(_) => "Do",
        Kind::Sleep(_) => "Wait",
        Kind::Own(_) if node.children.is_empty() => "Run",
        Kind::Own(_) => "Custom",
    }
}
