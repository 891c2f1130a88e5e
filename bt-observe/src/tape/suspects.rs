//! Where a tick was when it stopped.
//!
//! A node reports its entry, but not that it is resumed. So between a running leaf and the nodes that
//! check something on the way down to it, the events cannot decide.

use alloc::vec;
use alloc::vec::Vec;
use core::iter;

use pleach_runtime::observe::Event;
use pleach_runtime::shape::{Kind, NodeId};

use crate::mark::Mark;

/// What has to be known of a node to read its events.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    pub(crate) parent: Option<NodeId>,
    /// `None` for one from a later release.
    pub(crate) kind: Option<Kind>,
}

/// The node that was next to report, and then those whose own code may have been running instead.
#[inline]
pub(super) fn suspects(
    nodes: &[Outline],
    tick_before: &[(NodeId, Event)],
    events: &[(NodeId, Event)],
) -> Vec<NodeId> {
    if let Some(&(node, Event::Entered)) = events.last() {
        return vec![node];
    }
    let parent = |node: NodeId| nodes[node.index()].parent;
    let all = || (0..nodes.len() as u32).map(NodeId::new);

    let (mut is_due, mut is_reached) = (vec![false; nodes.len()], vec![false; nodes.len()]);
    for &(node, event) in tick_before {
        is_due[node.index()] = Mark::of(event).0 <= Mark::Held;
    }
    for &(node, event) in events {
        is_due[node.index()] = event == Event::Entered;
        for node in iter::successors(Some(node), |&node| parent(node)) {
            is_reached[node.index()] = true;
        }
    }
    let descend = |above, node| if parent(node) == Some(above) { node } else { above };
    let next = all().filter(|node| is_due[node.index()]).fold(NodeId::new(0), descend);

    // Once a node below has reported, the checks on the way down are over.
    let above = iter::successors(parent(next), |&node| parent(node));
    let unpassed = Vec::from_iter(above.take_while(|node| !is_reached[node.index()]));
    let kind = |node: NodeId| nodes[node.index()].kind;
    let is_watching = |node: NodeId| {
        // An `On` watches through a `use` too, and a `Child` may stand for one.
        let is_passed_through =
            |&it: &NodeId| kind(node) == Some(Kind::On) && kind(it) == Some(Kind::Use);
        let above =
            iter::successors(parent(node), |&it| parent(it)).find(|it| !is_passed_through(it));
        matches!(kind(node), Some(Kind::Guard | Kind::On | Kind::Child))
            && above.is_some_and(|it| kind(it) == Some(Kind::Fallback) && unpassed.contains(&it))
    };
    let is_suspect = |&node: &NodeId| {
        if unpassed.contains(&node) {
            kind(node).is_none_or(checks_on_resuming)
        } else {
            is_watching(node)
        }
    };
    iter::once(next).chain(all().take(next.index()).filter(is_suspect)).collect()
}

/// Whether it may run the user's code before it resumes its child.
#[inline]
fn checks_on_resuming(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Guard | While | Service | Match | Priority | Utility | Custom | Scripts)
}
