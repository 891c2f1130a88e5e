//! `use`, and `Child`, by which a subtree reaches the children that its `use` hands it.

use std::mem;

use crate::lower::Lowerer;
use crate::lower::blocks::{NEXT, block, branch, find};
use crate::lower::site::{Lowered, Site};
use crate::machine::{
    Bindings, Block, Case, Content, Listener, Poll, Readiness, ReadyAt, Reply, Source, Step,
    Subtree, Test, Usage, Wake,
};
use crate::tree::{Role, Use};

impl<'t> Lowerer<'t> {
    pub(super) fn subtree(&mut self, site: &Site<'t>, used: Use) -> Lowered {
        let keeper = self.keeper(site);
        let (memory, lent) = (self.memory(site, Usage::Memory(keeper)), self.lend(site, true));
        let subtree =
            Subtree { memory, keeper, lanes: lent.lanes.clone(), is_marked: site.is_interruptible };
        let state = self.state(site, "", Content::Subtree(subtree));
        let mut lowered = self.stored(site, state, false);
        let enter = block![Step::Start(state, site.source) => site.follow(Poll::Entry(state))];
        lowered.enter = with_presets(site, used.has_presets, enter);
        if let Some(presets) = self.presets_again(site, used.has_presets) {
            lowered.cases.iter_mut().for_each(|case| case.resume.steps.insert(0, presets.clone()));
        }

        // A save may have the place of a `use`, and none inside it.
        let can_be_empty = self.options.is_loaded && site.source == Source::Own;
        let descend = block![Step::Descend(state)];
        let restore = match can_be_empty.then(|| self.suspended(site, &mut lowered)).flatten() {
            Some(suspend) => branch(Test::IsParked(memory), descend, block![suspend]),
            None => descend,
        };
        self.on_restore(site, restore);

        let ready_at =
            if used.has_own_clock { ReadyAt::OtherClock(memory) } else { ReadyAt::Subtree(memory) };
        let listener = used.watches.then(|| {
            let has_event = Test::SubtreeHasEvent(memory, lent.lanes.clone());
            let look = branch(has_event, Reply::Truth(true), Reply::Truth(false));
            Listener {
                has_event: self.stateless_test(site, "look", look),
                needs: vec![Wake::Subtree(memory)],
            }
        });
        let readiness =
            Some(Readiness { is_ready: Test::IsSubtreeReady(memory, lent.lanes), ready_at });
        Lowered {
            readiness,
            listener,
            is_readiness_local: used.reads_locals || lent.is_readiness_local,
            ..lowered
        }
    }

    pub(super) fn handed_child(&mut self, site: &Site<'_>, position: usize) -> Lowered {
        self.machine.children = self.machine.children.max(position + 1);
        let state = self.state(site, "", Content::Child { position, keeper: self.keeper(site) });
        self.on_restore(site, block![Step::Descend(state)]);
        let readiness = Some(Readiness {
            is_ready: Test::IsChildReady(position),
            ready_at: ReadyAt::Child(position),
        });
        let listener = Some(Listener {
            has_event: Test::ChildHasEvent(position),
            needs: vec![Wake::Child(position)],
        });
        Lowered { readiness, listener, ..self.stored(site, state, false) }
    }

    /// The subtree's nodes follow as the node's child, and its parameters are kept as bindings are.
    pub(super) fn inlined_subtree(
        &mut self,
        site: &Site<'t>,
        has_parameters: bool,
        has_presets: bool,
    ) -> Lowered {
        let parameters = has_parameters.then(|| Bindings(self.progress(site, Usage::Parameters)));
        let mut child = self.scoped(site, site.child(), parameters, |_| None);
        if !has_parameters && !has_presets && site.source == Source::Own {
            self.enters_first_child(site);
        }
        let enter = self.label(&site.child(), "enter", mem::take(&mut child.enter));
        let enter = block![parameters.map(|parameters| Step::StoreParameters(parameters, site.source)) => enter];
        let cases = match self.presets_again(site, has_presets) {
            Some(presets) => {
                let resume = self.label(site, "resume", block![presets => child.resume()]);
                Case::all(&child.states, resume)
            }
            None => child.cases,
        };
        // An idle subtree has no parameters or bindings. Its user has.
        let (is_local, depth) = (child.is_readiness_local, child.readiness_depth.checked_sub(1));
        Lowered {
            readiness: child.readiness.filter(|_| !is_local || depth.is_some()),
            is_readiness_local: is_local && depth.is_some(),
            readiness_depth: depth.unwrap_or(0),
            listener: child.listener,
            ..Lowered::new(with_presets(site, has_presets, enter), cases)
        }
    }

    /// A subtree that never ends must get the constants of a patch too.
    fn presets_again(&self, site: &Site<'_>, has_presets: bool) -> Option<Step> {
        let presets = || Step::Nested(find(site.expr(Role::Presets), NEXT, NEXT));
        (has_presets && self.options.is_loaded && !self.options.is_mission).then(presets)
    }

    /// The values are stored before the node is entered, by the `use` that lends its lane.
    pub(super) fn inputs(&mut self, site: &Site<'t>) -> Lowered {
        let values = Bindings(self.progress(site, Usage::Bound));
        let child = self.scoped(site, site.child(), Some(values), |_| None);
        let readiness = child.readiness.filter(|_| !child.is_readiness_local);
        Lowered { readiness, ..Lowered::new(child.enter, child.cases) }
    }

    pub(super) fn inlined_child(&mut self, site: &Site<'t>) -> Lowered {
        self.enters_first_child(site);
        let child = self.node(&site.child());
        Lowered {
            readiness: child.readiness,
            listener: child.listener,
            is_readiness_local: child.is_readiness_local,
            readiness_depth: child.readiness_depth + 1,
            ..Lowered::new(child.enter, child.cases)
        }
    }
}

fn with_presets(site: &Site<'_>, has_presets: bool, enter: Block) -> Block {
    if has_presets { find(site.expr(Role::Presets), enter, site.fail()) } else { enter }
}
