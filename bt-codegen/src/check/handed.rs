//! A child that a tree is handed has one state, so it runs in one place at a time.

use std::collections::BTreeSet;

use pleach_machine::tree::Order;

use crate::errors::Errors;
use crate::syntax::{Node, Op};

/// Gives the positions of the `Child`s at or below `node`.
pub fn check(node: &mut Node, errors: &mut Errors) -> BTreeSet<usize> {
    let mut seen = BTreeSet::new();
    if let Op::Child(position) = node.op {
        seen.insert(position);
    }
    let parent = match node.op {
        Op::Custom { .. } => Some("an `@` node".to_owned()),
        _ if matches!(node.op.order(), Order::SideBySide | Order::Reactive(_) | Order::Lent) => {
            Some(format!("a `{}`", if node.text.kind == "Use" { "use" } else { node.text.kind }))
        }
        _ => None,
    };
    for child in &mut node.children {
        for position in check(child, errors) {
            if let (false, Some(parent)) = (seen.insert(position), &parent) {
                refuse(child, position, parent, errors);
            }
        }
    }
    seen
}

/// Reports the first `Child(position)` in `branch`, and removes them all.
fn refuse(branch: &mut Node, position: usize, parent: &str, errors: &mut Errors) {
    let mut reported = false;
    branch.visit_mut(&mut |node| {
        if !matches!(node.op, Op::Child(at) if at == position) {
            return;
        }
        node.op = Op::FAULTY;
        if !std::mem::replace(&mut reported, true) {
            let message = format!(
                "`{}` is in two branches of {parent}, which could run both at once: \
                 hand this tree another child, and write `Child(n)` with its position here",
                node.text.source
            );
            errors.at(node.span, message);
        }
    });
}
