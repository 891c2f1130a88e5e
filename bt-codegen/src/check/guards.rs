//! An abort mode must have something to abort.

use pleach_machine::tree::Pace;

use crate::errors::Errors;
use crate::syntax::{Node, Op, Outcome};

const MISPLACED: &str = "so the guard must be a direct child of a `Fallback`";

pub fn check(root: &mut Node, errors: &mut Errors) {
    forbid(root, &format!("{MISPLACED}, and it is the root"), errors);
    root.visit_mut(&mut |parent| {
        let kind = parent.text.kind;
        let (misplaced, reason) = match parent.op {
            Op::Chain { onward: Outcome::Failure, pace: Pace::Plain, .. } => {
                let reason = "and this is the last: move the guard before what it should interrupt";
                (parent.children.len().saturating_sub(1), reason.to_owned())
            }
            Op::Custom { .. } => (0, format!("{MISPLACED}, not of an `@` node")),
            Op::Use(_) => (0, format!("{MISPLACED}, not of a `use`")),
            _ => (0, format!("{MISPLACED}, not of a `{kind}`")),
        };
        for child in &mut parent.children[misplaced..] {
            forbid(child, &reason, errors);
        }
    });
}

fn forbid(node: &mut Node, reason: &str, errors: &mut Errors) {
    if let Op::Guard(check) = &mut node.op
        && check.lower
    {
        let mode = if check.own { "both" } else { "lower" };
        let message = format!(
            "`abort = {mode}` interrupts later children of a `Fallback`, {reason}; \
             to watch only its own child, write `abort = self`"
        );
        errors.at(node.code.watching_span.unwrap_or(node.span), message);
        check.lower = false;
    }
}
