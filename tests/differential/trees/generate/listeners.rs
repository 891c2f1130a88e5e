//! Three trees: a handler of events, a `Fallback` that begins with a `Child`, and one that uses both.

use super::Grower;
use crate::trees::{Kind, Node};

const HANDLER: usize = 0;
const BRAIN: usize = 1;

impl Grower {
    pub(super) fn listening_root(&mut self, budget: usize) -> Node {
        let first = match self.case.trees.len() {
            HANDLER => {
                self.to_hand = 0;
                return self.handler(budget);
            }
            BRAIN => {
                (self.to_hand, self.borrows) = (2, false);
                vec![self.child_leaf()]
            }
            _ => [HANDLER, BRAIN, BRAIN].into_iter().filter_map(|tree| self.use_of(tree)).collect(),
        };
        let children = first.into_iter().chain([self.node(budget.min(5))]).collect();
        self.finish(Kind::Fallback, children)
    }

    /// A child to hand over, which may stand for an `On`.
    pub(super) fn listener(&mut self, budget: usize) -> Node {
        let used = self.one_in(3).then(|| self.use_of(HANDLER)).flatten();
        used.unwrap_or_else(|| self.handler(budget))
    }

    /// An `On`, or a `Fallback` of them.
    fn handler(&mut self, budget: usize) -> Node {
        if budget > 1 && self.one_in(3) {
            let children = vec![self.handler(budget / 2), self.handler(budget / 2)];
            return self.finish(Kind::Fallback, children);
        }
        let on = self.on(true);
        self.watching(on, budget)
    }
}
