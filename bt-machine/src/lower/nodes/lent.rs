//! `@` nodes, and lanes that are lent to code from elsewhere: to such a node, or to a subtree.

use super::scripts::ask;
use crate::lower::Lowerer;
use crate::lower::blocks::{block, poll, when};
use crate::lower::site::{Lowered, Site};
use crate::machine::{Content, Keeper, LaneId, Lifetime, Poll, Step, Test, Usage, Variable};
use crate::tree::{Op, Role, Status};

pub struct Lent {
    pub lanes: Vec<LaneId>,
    /// Whether asking if one of them is ready reads parameters or bindings.
    pub is_readiness_local: bool,
}

impl<'t> Lowerer<'t> {
    /// The runtime has the rules that stand around the user's `Control`. The node lies in its memory
    /// between runs, and in the state during one.
    pub(super) fn custom(&mut self, site: &Site<'t>, has_ports: bool, can_skip: bool) -> Lowered {
        let memory = self.memory(site, Usage::Control);
        let lanes = self.lend(site, false).lanes;
        let state = self.state(site, "", Content::Control { memory, lanes, has_ports });
        let tick = if can_skip {
            poll(Poll::Content(state), |status| match status {
                Status::Success => {
                    let skip = site.finish(Status::Skipped);
                    ask(site.expr(Role::Flag), site.succeed(), skip, site.succeed())
                }
                _ => site.finish(status),
            })
        } else {
            site.follow(Poll::Content(state))
        };
        let lowered = self.stored_with(site, state, has_ports, tick);
        self.restarting(site, lowered)
    }

    /// A lane for each child. A subtree `can_keep` their places.
    pub(super) fn lend(&mut self, site: &Site<'t>, can_keep: bool) -> Lent {
        self.facts(site.row).overlaps_children = true;
        let mut lent = Lent { lanes: Vec::new(), is_readiness_local: false };
        for row in self.tree.children(site.row) {
            let (mut forget, keeper) = (Vec::new(), can_keep.then_some(Keeper::Subtree(row)));
            let since = self.now();
            let (id, lowered) = self.lane(row, keeper, false, |lowerer, root| {
                let lowered = if let Some(keeper) = keeper {
                    lowerer.kept_child(root, keeper)
                } else {
                    lowerer.node(root)
                };
                forget = lowerer.forgetting(root, since);
                lowered
            });
            let lane = &mut self.machine.lanes[id];
            (lane.forget, lane.is_ready) = (forget, lowered.is_ready());
            lane.ready_at = lowered.ready_at();
            lent.is_readiness_local |= lowered.is_readiness_local;
            lent.lanes.push(id);
        }
        lent
    }

    fn kept_child(&mut self, root: &Site<'t>, keeper: Keeper) -> Lowered {
        let since = self.now();
        let (mut lowered, cleared) = self.clearing_counts(root, root.clone(), keeper);
        if !cleared.is_empty() {
            self.hook(
                root,
                root.rows(),
                Test::Reaches(root.row).and(!Test::Keeps(keeper)),
                cleared,
            );
        }
        // Another `Child` for the same position may have kept a place, which this run gives up.
        let is_input = |it: &Variable| *root.op() == Op::Inputs && it.node() == root.row;
        let mut stale =
            self.resets(since, |it| it.lifetime == Lifetime::Progress(keeper) && !is_input(it));
        stale.extend(
            self.added(since, |it| it.usage == Usage::Memory(Some(keeper))).map(Step::Abandon),
        );
        let give_up = root
            .kept
            .map(|kept| self.place(kept))
            .map(|place| when(Test::HasPlace(place), block![Step::Reset(place.0), stale]));
        lowered.enter = block![give_up => lowered.enter];
        lowered
    }
}
