//! Uses of subtrees, and the children that they hand over.

use super::Grower;
use crate::trees::{Binding, Kind, Link, Mode, Node};

impl Grower {
    /// Now and then, a use of one of the trees so far.
    pub(super) fn subtree(&mut self) -> Option<Node> {
        if self.case.trees.is_empty() || self.depth > 1 || !self.one_in(3 + 6 * self.depth as u32) {
            return None;
        }
        let tree = self.rng.usize(..self.case.trees.len());
        self.use_of(tree)
    }

    pub(super) fn use_of(&mut self, tree: usize) -> Option<Node> {
        let (takes, argument) = (self.case.trees[tree].takes, self.count());
        let link = match takes {
            0 if self.has_listeners => Link::Use,
            0 => self.pick(&[Link::Use, Link::Use, Link::Use, Link::Run, Link::Boxed]),
            // It would need a `with`.
            _ if self.borrows => return None,
            _ => Link::Use,
        };
        self.depth += 1;
        let budgets = Vec::from_iter((0..takes).map(|_| self.pick(&[1, 1, 1, 2])));
        let children = budgets.into_iter().map(|budget| self.handed(budget)).collect();
        self.depth -= 1;
        Some(self.finish(Kind::Subtree { tree, link, argument }, children))
    }

    fn handed(&mut self, budget: usize) -> Node {
        if !self.has_listeners {
            return self.node(budget);
        }
        if self.rng.bool() {
            return self.listener(budget);
        }
        let binding = Binding { name: "x", mode: Mode::Copy };
        self.scope.push(binding);
        let mut child = self.node(budget);
        if let Kind::On { .. } = child.kind {
            child = self.finish(Kind::Sequence, vec![child]);
        }
        self.scope.pop();
        Node { label: None, ..self.finish(Kind::Inputs(binding), vec![child]) }
    }

    /// Says how many children the tree takes. Its two `Child` leaves may stand for the same one.
    pub(super) fn number_children(&mut self, root: &mut Node) -> usize {
        let is_one = !may_overlap(root) && self.rng.bool();
        let mut leaves = Vec::new();
        child_leaves(root, &mut leaves);
        match &mut leaves[..] {
            [first, second] if !is_one => {
                **(if self.rng.bool() { first } else { second }) = 1;
                2
            }
            all => all.len().min(1),
        }
    }
}

fn child_leaves<'a>(node: &'a mut Node, indices: &mut Vec<&'a mut usize>) {
    match &mut node.kind {
        Kind::Child(index, _) => indices.push(index),
        _ => node.children.iter_mut().for_each(|child| child_leaves(child, indices)),
    }
}

fn has_child_leaf(node: &Node) -> bool {
    matches!(node.kind, Kind::Child(..)) || node.children.iter().any(has_child_leaf)
}

/// Whether two `Child` leaves in here could be active at once.
fn may_overlap(node: &Node) -> bool {
    match Vec::from_iter(node.children.iter().filter(|child| has_child_leaf(child)))[..] {
        [] => false,
        [only] => may_overlap(only),
        _ => matches!(
            node.kind,
            Kind::Parallel { .. }
                | Kind::Race
                | Kind::SimpleParallel
                | Kind::ReactiveSequence
                | Kind::ReactiveFallback
                | Kind::Custom(_)
                | Kind::Subtree { .. }
        ),
    }
}
