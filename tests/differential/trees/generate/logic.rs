//! Grows the rules of a `logic!` tree.

use std::collections::BTreeSet;

use super::Grower;
use crate::trees::{Kind, Node};

impl Grower {
    /// The root, and the body of each rule. A rule uses only those after it, and each is used.
    pub(super) fn rules(&mut self, budget: usize) -> (Node, Vec<Node>) {
        let (count, mut used) = (self.rng.usize(1..=3), BTreeSet::new());
        let mut bodies = Vec::new();
        while bodies.len() < count && (bodies.is_empty() || used.contains(&bodies.len())) {
            let next = bodies.len() + 1;
            bodies.push(self.formula(budget, (next < count).then_some(next), &mut used));
        }
        (self.term(Kind::Rule(0), Vec::new()), bodies)
    }

    fn formula(&mut self, budget: usize, rule: Option<usize>, used: &mut BTreeSet<usize>) -> Node {
        let (kind, len) = match (self.rng.u32(..5), rule) {
            (0 | 1, Some(rule)) if budget <= 1 => {
                used.insert(rule);
                (Kind::Rule(rule), 0)
            }
            (2, _) if budget <= 1 => (Kind::Do, 0),
            _ if budget <= 1 => (Kind::If, 0),
            (0, _) => (Kind::Invert, 1),
            (1 | 2, _) => (Kind::Sequence, self.rng.usize(2..=3)),
            _ => (Kind::Fallback, self.rng.usize(2..=3)),
        };
        let mut children = Vec::from_iter((0..len).map(|_| self.formula(budget / 2, rule, used)));
        // As people write them: conditions, and then what to do.
        if matches!(kind, Kind::Sequence) && self.rng.bool() {
            children.push(self.term(Kind::Do, Vec::new()));
        }
        self.term(kind, children)
    }

    fn term(&mut self, kind: Kind, children: Vec<Node>) -> Node {
        Node { label: None, reads: None, ..self.finish(kind, children) }
    }
}
