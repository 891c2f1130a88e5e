//! Entering afresh a branch that cannot go on, and leaving the rest of the tree as it was loaded.

use crate::check::{Checker, can_interrupt};
use crate::draft::{AFRESH, PENDING, Parts};
use crate::layout::{Keeper, Local};
use crate::loader::Request;
use crate::node::Node;
use crate::purpose::Purpose;
use crate::refusal::Refusal;
use pleach_runtime::private::NO_NODE;
use pleach_runtime::shape;

/// The first branch that was restarted and why, and how many there were.
#[derive(Clone, Debug)]
pub(crate) struct Restart {
    pub branch: shape::Node,
    pub refusal: Refusal,
    pub count: usize,
}

impl PartialEq for Restart {
    fn eq(&self, other: &Self) -> bool {
        (self.branch.id(), &self.refusal, self.count)
            == (other.branch.id(), &other.refusal, other.count)
    }
}

impl Eq for Restart {}

impl Checker<'_, '_> {
    /// Gives up a branch, of which some may be loaded already.
    pub fn refuse(&mut self, parts: &mut dyn Parts<'_>, branch: Node, refusal: Refusal) {
        self.matches.refuse(branch, refusal);
        if parts.is_active(branch) {
            self.enter_afresh(parts, branch);
        }
        if self.may_restart {
            for node in branch.numbers().filter_map(|number| branch.numbered(number)) {
                if node.place_keeper().is_some_and(|keeper| branch.contains(keeper)) {
                    let _ = parts.set(node, Purpose::Place, &[NO_NODE.into(), 0]);
                    if let Some(root) = node.subtree_root() {
                        parts.reach(root, Request::Park, &mut |_| {});
                    }
                }
            }
            if branch.facts().remembers_child {
                let _ = parts.set(branch, Purpose::Next, &0_u32);
            }
        }
    }

    /// Has the next tick enter `branch`, or else the nearest one around it that a tick can enter.
    pub fn enter_afresh(&mut self, parts: &mut dyn Parts<'_>, branch: Node) {
        if !self.may_restart {
            return;
        }
        let stop = parts.first_stop(branch.numbers()).filter(|(it, _)| it.is_beside(branch));
        let mark = stop.map(|(stop, _)| parts.mark(stop));
        // The children that a subtree is handed run only for as long as its `Child` does.
        let is_handing = |it: &Node| {
            it.own_children().next().is_some()
                && it.subtree_root().is_some_and(|it| it.contains(branch))
        };
        let branch = branch.ancestry().filter(is_handing).last().unwrap_or(branch);
        for node in branch.ancestry() {
            self.matches.restart(node);
            parts.reach(node, Request::Leave, &mut |_| {});
            if node.number() == 0 {
                break;
            }
            // A keeper that stopped such a node now would come back to it as if it had been entered.
            let is_progress = |it: &Local| {
                it.purpose != Purpose::Place
                    && ![Keeper::Nobody, Keeper::Node(node.row)].contains(&it.keeper)
            };
            let can_wait = node.place_keeper().is_none()
                || node.children().next().is_none()
                || !node.locals().any(|(_, it)| is_progress(it));
            if (can_wait && parts.enter(node, AFRESH)) || parts.enter(node, PENDING) {
                // Whoever was interrupting the branch still is.
                let mark = mark.filter(|&it| {
                    it.row().is_some() && node.is_beside(branch) && can_interrupt(it, node)
                });
                let _ = mark.map(|mark| parts.set(node, Purpose::Mark, &mark.0));
                break;
            }
        }
    }

    pub fn outcome(self) -> Result<Option<Restart>, Refusal> {
        let Some((first, refusal)) = self.matches.refusal.clone() else { return Ok(None) };
        let Some(branch) = self.matches.restarted(first).filter(|_| self.may_restart) else {
            return Err(refusal);
        };
        Ok(Some(Restart {
            branch: branch.described(),
            refusal,
            count: self.matches.restarts().count(),
        }))
    }
}
