//! Dividing a model into pieces.
//!
//! A subtree behaves as if written in place, so a branch can become one without a change of
//! meaning. The checker explores each piece alone and joins the states that look alike from outside.
//! So lanes side by side, and memories in a row, multiply only what is left of them.

use super::draft::{Draft, Link};
use crate::syntax::{Op, Outcome};

/// A branch with more nodes than this becomes a piece.
const MOST_NODES: usize = 24;
/// A longer `Sequence` or `Fallback` is made one of shorter ones.
const MOST_IN_A_ROW: usize = 6;

/// The first piece has the root.
pub fn cut(mut root: Draft) -> Vec<Draft> {
    let mut cutter = Cutter { pieces: Vec::new() };
    cutter.below(&mut root, false);
    cutter.pieces.insert(0, root);
    cutter.pieces
}

struct Cutter {
    /// All but the first.
    pieces: Vec<Draft>,
}

/// What is left of a branch in the piece of its root.
#[derive(Clone, Copy, Default)]
struct Rest {
    nodes: usize,
    remembers: bool,
    has_child_leaf: bool,
}

impl Rest {
    fn and(self, other: Self) -> Self {
        Self {
            nodes: self.nodes + other.nodes,
            remembers: self.remembers || other.remembers,
            has_child_leaf: self.has_child_leaf || other.has_child_leaf,
        }
    }
}

/// Such a guard must stay a child of its `Fallback`.
fn watches_lower(node: &Draft) -> bool {
    node.op.check().is_some_and(|check| check.lower)
}

impl Cutter {
    /// A `Resumable` keeps no place inside a subtree, so a node that `is_resumed` stays whole.
    fn below(&mut self, node: &mut Draft, is_resumed: bool) -> Rest {
        // The checker follows these children by the states of their pieces.
        let hands_over = matches!(node.op, Op::Custom(_) | Op::Use(_));
        let is_resumed = !hands_over && (is_resumed || matches!(node.op, Op::Resumable));
        let (has_lanes, has_several) = (node.op.has_lanes(), node.children.len() > 1);

        let remembers =
            matches!(node.kind, "Once" | "Cooldown" | "Resumable" | "SequenceWithMemory");
        let mut rest =
            Rest { nodes: 1, remembers, has_child_leaf: matches!(node.op, Op::Child(_)) };
        for child in &mut node.children {
            let mut left = self.below(child, is_resumed);
            let is_free = !is_resumed && !left.has_child_leaf && !watches_lower(child);
            let pays = left.nodes > MOST_NODES
                || (has_lanes && left.nodes > 1)
                || (has_several && left.remembers);
            if hands_over || (is_free && pays) {
                self.detach(child);
                left = Rest { nodes: 1, remembers: false, ..left };
            }
            rest = rest.and(left);
        }

        let is_plain =
            !is_resumed && !rest.has_child_leaf && !node.children.iter().any(watches_lower);
        let goes_on = match node.op {
            Op::Chain(goes_on) => Some(goes_on),
            Op::Loop => Some(Outcome::Success),
            _ => None,
        };
        if let Some(goes_on) =
            goes_on.filter(|_| is_plain && node.children.len() > 2 * MOST_IN_A_ROW)
        {
            while node.children.len() > MOST_IN_A_ROW {
                node.children = self.grouped(std::mem::take(&mut node.children), goes_on);
            }
            rest = Rest { nodes: 1 + node.children.len(), ..Rest::default() };
        }
        rest
    }

    fn grouped(&mut self, children: Vec<Draft>, goes_on: Outcome) -> Vec<Draft> {
        let kind = if goes_on == Outcome::Success { "Sequence" } else { "Fallback" };
        let (mut children, mut groups) = (children.into_iter().peekable(), Vec::new());
        while let Some(origin) = children.peek().map(|first| first.origin) {
            let members = children.by_ref().take(MOST_IN_A_ROW).collect();
            let mut group = Draft::added(Op::Chain(goes_on), kind, origin, members);
            self.detach(&mut group);
            groups.push(group);
        }
        groups
    }

    /// Puts a `use` in the branch's place, which hands on each `Child` that the branch has.
    fn detach(&mut self, branch: &mut Draft) {
        let (origin, mut handed) = (branch.origin, Vec::new());
        branch.visit_mut(&mut |node| {
            if let Op::Child(index) = &mut node.op {
                let known = handed.iter().position(|known| known == index);
                let position = known.unwrap_or(handed.len());
                handed.extend(known.is_none().then_some(*index));
                *index = position;
            }
        });
        let handed = handed
            .into_iter()
            .map(|index| Draft::added(Op::Child(index), "Child", origin, Vec::new()));
        let link = Some(Link::Piece(self.pieces.len() + 1));
        let user =
            Draft { link, ..Draft::added(Draft::unlinked_use(), "Use", origin, handed.collect()) };
        self.pieces.push(std::mem::replace(branch, user));
    }
}
