//! What a tree's shape says of each node.

use super::model::{Kind, Node};
use super::source::Sources;
use crate::parse::cut_text;
use crate::syntax::xml::{Pace, Verdict};
use crate::syntax::{Origin, Text};

pub fn described(node: &Node, sources: &Sources) -> Text {
    let source = if node.arguments.is_empty() {
        node.id.clone()
    } else {
        format!("{} {}", node.id, node.arguments)
    };
    Text {
        kind: kind(node),
        label: node.name.clone(),
        source: cut_text(&source),
        arguments: cut_text(&node.arguments),
        origin: Some(origin(node, sources)),
        ..Text::default()
    }
}

/// The decorator that stands for the node's attributes that are scripts, if it has any.
pub fn of_scripts(node: &Node, sources: &Sources) -> Option<Text> {
    let (source, origin) = (cut_text(&node.scripts), Some(origin(node, sources)));
    let text =
        Text { kind: "Scripts", arguments: source.clone(), source, origin, ..Text::default() };
    (!node.hooks.is_empty()).then_some(text)
}

fn origin(node: &Node, sources: &Sources) -> Origin {
    let (line, column) = sources.line_and_column(node.place);
    Origin {
        file: sources.0[node.place.file].name.clone(),
        line: line as u32,
        column: column as u32,
    }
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
        Kind::IfThenElse | Kind::Switch { .. } => "Match",
        Kind::WhileDoElse => "Priority",
        Kind::TryCatch { .. } => "TryCatch",
        Kind::Map { success: Success, .. } => "ForceSuccess",
        Kind::Map { failure: Failure, .. } => "ForceFailure",
        Kind::Map { .. } => "Invert",
        Kind::Counted { repeats: Failure, .. } => "Retry",
        Kind::Counted { .. } | Kind::KeepRunningUntilFailure => "Repeat",
        Kind::RunOnce { .. } => "Once",
        Kind::Timeout(_) => "Timeout",
        Kind::Delay(_) => "Delay",
        Kind::Precondition { .. } | Kind::UnlessUpdated { .. } => "Guard",
        Kind::Loop { .. } => "For",
        Kind::Subtree(_) => "Use",
        Kind::Always(Success) => "Success",
        Kind::Always(_) | Kind::Faulty => "Failure",
        Kind::Script(_) | Kind::Set { .. } | Kind::Unset(_) => "Do",
        Kind::ScriptCondition(_) | Kind::WasUpdated(_) => "If",
        Kind::Sleep(_) => "Wait",
        Kind::Own(_) if node.children.is_empty() => "Run",
        Kind::Own(_) => "Custom",
    }
}
