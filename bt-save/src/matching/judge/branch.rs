//! The smallest branch that a fault costs.

use pleach_runtime::shape::Kind;

use super::Judge;
use crate::layout::{Order, Positions};
use crate::matching::nodes::NOBODY;
use crate::refusal::Refusal;

impl Judge<'_, '_, '_> {
    /// Gives up the smallest branch around a saved `node` that is in both trees, and that nothing
    /// active has entered or left.
    pub(super) fn refuse(&mut self, node: u16, refusal: Refusal) {
        let nodes = self.nodes();
        let is_closed = |&[old, new]: &[u16; 2]| {
            let mut active = nodes.branch(self.roots[0]).filter(|&it| nodes[it].is_active());
            active.all(|it| {
                let mate = nodes[it].mate;
                mate == NOBODY
                    || nodes.branch(old).contains(&it) == nodes.branch(new).contains(&mate)
            })
        };
        // A `Resumable` must be able to come back to it. A `SequenceWithMemory` knows only its children.
        let can_restart = |&[old, new]: &[u16; 2]| {
            let (keeper, branch) = (self.node(self.roots[1]), self.node(new));
            !self.is_kept
                || (old > self.roots[0]
                    && !keeper.facts().remembers_child
                    && branch.facts().is_place
                    && branch.keeps_no_progress()
                    && branch.place_keeper().is_some_and(|it| it.number() == keeper.number()))
        };
        let branches = nodes.upwards(node).filter_map(|old| Some([old, self.stand_in(old)?]));
        let [old, new] = branches.filter(can_restart).find(is_closed).unwrap_or(self.roots);
        let lost =
            nodes.child_towards(old, node).filter(|&it| !self.is_kept && !nodes.is_found(it));
        let is_passed = lost.and_then(|it| self.successor(it)) == Some(nodes[new].end);
        self.record(new).drops = [old, self.nodes()[old].end];
        self.pairing.nodes.activate(self.roots[1], new);
        self.matches.refuse(self.node(new), refusal);
        self.record(new).is_passed = is_passed;
        self.faults += 1;
    }

    /// The mate of a saved node, or else the child that has taken its lane or its turn.
    fn stand_in(&self, node: u16) -> Option<u16> {
        let nodes = self.nodes();
        nodes[node].mate().or_else(|| {
            let old = nodes[node].parent()?;
            let new = nodes.twin(old)?;
            if nodes[new].order == Order::Parallel {
                let lane = |it: u16| nodes.child_towards(new, it);
                let found = nodes.branch(node).find_map(|it| nodes[it].mate());
                return found.or_else(|| nodes.rival(node)).and_then(lane).filter(|&it| {
                    nodes.branch(it).all(|it| {
                        nodes[it].mate().is_none_or(|it| nodes.branch(node).contains(&it))
                    })
                });
            }
            if self.node(new).facts().positions == Positions::Free {
                return self.successor(node).filter(|&it| it < nodes[new].end);
            }
            nodes.children(old).zip(nodes.children(new)).find(|it| it.0 == node).map(|it| it.1)
        })
    }

    /// Where a chain goes on whose child is gone, so that no step is repeated or skipped. It may be the end.
    fn successor(&self, child: u16) -> Option<u16> {
        use Kind::{Fallback, Loop, Sequence, SequenceWithMemory};

        let nodes = self.nodes();
        let old = nodes[child].parent()?;
        let new = nodes.twin(old)?;
        let (after_done, rest) = nodes.resumption(child, new);
        let next = rest.unwrap_or(after_done);
        let mut later = nodes[child].end..nodes[old].end;
        let is_sound =
            matches!(nodes[new].class, Some(Sequence | Fallback | SequenceWithMemory | Loop))
                && next >= after_done
                && !later.any(|it| (new..next).contains(&nodes[it].mate));
        is_sound.then_some(next)
    }
}
