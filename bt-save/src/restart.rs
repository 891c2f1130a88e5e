//! Entering afresh a branch that cannot go on, and leaving the rest of the tree as it was loaded.

use core::time::Duration;

use crate::check::{Checker, can_interrupt};
use crate::draft::{AFRESH, PASSED, PENDING, Parts};
use crate::layout::Local;
use crate::loader::Request;
use crate::node::Node;
use crate::purpose::Purpose;
use crate::refusal::Refusal;
use pleach_runtime::private::NO_NODE;
use pleach_runtime::shape::{self, Kind};

/// The first branch that was restarted and why, the next ones, and how many there were.
#[derive(Clone, Debug)]
pub(crate) struct Restart {
    pub branch: shape::Node,
    pub refusal: Refusal,
    pub others: [Option<shape::Node>; 15],
    pub count: usize,
}

impl Restart {
    pub fn of(branch: shape::Node, refusal: Refusal) -> Self {
        Self { branch, refusal, others: [None; 15], count: 1 }
    }

    pub fn branches(&self) -> impl Iterator<Item = shape::Node> {
        [self.branch].into_iter().chain(self.others.into_iter().flatten())
    }
}

impl PartialEq for Restart {
    fn eq(&self, other: &Self) -> bool {
        (&self.refusal, self.count) == (&other.refusal, other.count)
            && self.branches().map(shape::Node::id).eq(other.branches().map(shape::Node::id))
    }
}

impl Eq for Restart {}

/// What a node's progress is before its first run, if that is known without a tick.
fn initial(local: &Local) -> Option<u32> {
    match local.purpose {
        Purpose::Attempts => Some(local.most).filter(|&it| it < u32::MAX),
        Purpose::Round | Purpose::Rounds | Purpose::Result => Some(0),
        _ => None,
    }
}

/// The locals that the `Resumable` around a node keeps for it.
fn progress(node: Node) -> impl Iterator<Item = &'static Local> {
    let is_kept = move |it: &&Local| node.keeper(it).is_some_and(|by| by.number() != node.number());
    node.locals().map(|it| it.1).filter(is_kept).filter(|it| it.purpose != Purpose::Place)
}

/// For a node that is yet to be entered. A keeper that stops it first comes back to it as if it had been.
pub(crate) fn reset_progress(parts: &mut dyn Parts<'_>, node: Node) -> Result<(), Refusal> {
    progress(node)
        .try_for_each(|it| initial(it).map_or(Ok(()), |to| parts.set(node, it.purpose, &to)))
}

/// Starts a new count or timeout around a running `Finally`, whose clean-up a restart would lose.
/// Says whether it could.
pub(crate) fn start_in_place(parts: &mut dyn Parts<'_>, node: Node, local: &Local) -> bool {
    let is_finally = |it: Node| it.described().kind() == Kind::Finally;
    if !node.branch().skip(1).any(|it| is_finally(it) && parts.is_active(it)) {
        return false;
    }
    match local.purpose {
        Purpose::Attempts => {
            initial(local).is_some_and(|it| parts.set(node, local.purpose, &it).is_ok())
        }
        // A deadline that has passed asks for the tick in which it is set.
        Purpose::Deadline if node.local(Purpose::Stale).is_some() => {
            let passed = parts.set(node, local.purpose, &Duration::ZERO);
            passed.and(parts.set(node, Purpose::Stale, &true)).is_ok()
        }
        _ => false,
    }
}

impl Checker<'_, '_> {
    /// Gives up a branch, of which some may be loaded already.
    pub fn refuse(&mut self, parts: &mut dyn Parts<'_>, branch: Node, refusal: Refusal) {
        self.matches.refuse(branch, refusal);
        if parts.is_active(branch) {
            self.enter_afresh(parts, branch);
        }
        if self.may_restart {
            for node in branch.branch() {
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
        let is_handing = |&it: &Node| {
            let may_run = match self.matches.is_edited {
                true => self.matches.of(it).was_lending,
                false => branch.branch().any(|it| it.described().kind() == Kind::Child),
            };
            may_run
                && it.own_children().next().is_some()
                && it.subtree_root().is_some_and(|it| it.contains(branch))
        };
        let branch = branch.ancestry().filter(is_handing).last().unwrap_or(branch);
        for node in branch.ancestry() {
            self.matches.restart(node);
            parts.reach(node, Request::Leave, &mut |_| {});
            let is_passed = self.matches.of(node).is_passed && parts.enter(node, PASSED);
            if node.number() == 0 {
                break;
            }
            let can_wait = node.place_keeper().is_none()
                || node.keeps_no_progress()
                || progress(node).all(|it| initial(it).is_some());
            if is_passed || (can_wait && parts.enter(node, AFRESH)) || parts.enter(node, PENDING) {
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
        let mut others = self.matches.restarts().filter(|it| it.number() != branch.number());
        Ok(Some(Restart {
            others: core::array::from_fn(|_| others.next().map(Node::described)),
            count: self.matches.restarts().count(),
            ..Restart::of(branch.described(), refusal)
        }))
    }
}
