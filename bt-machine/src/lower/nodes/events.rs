//! `On`, which takes an event and has its child handle it.
//!
//! An event that has to wait for a holder is in the node's memory, since an earlier sibling may take
//! over meanwhile and end the `Fallback`. It is then handled on the node's next entry.

use crate::lower::Lowerer;
use crate::lower::blocks::{block, branch, find, when};
use crate::lower::site::{Lowered, Site, Watcher};
use crate::machine::{
    Bindings, Block, Flag, ReadyAt, Report, Sight, Step, Test, Usage, Wake, Watch,
};
use crate::tree::{Check, Role, Row, Waking};

impl<'t> Lowerer<'t> {
    pub(super) fn on_event(&mut self, site: &Site<'t>, check: Check) -> Lowered {
        if !check.lower {
            let (bindings, is_taken) = self.admission(site, check);
            let child = self.scoped(site, site.child(), bindings, |_| None);
            return Lowered::new(branch(is_taken, child.enter, site.fail()), child.cases);
        }
        let binds = check.pattern.is_some_and(|pattern| pattern.binds);
        let bindings = binds.then(|| Bindings(self.memory(site, Usage::Bound)));
        let has_event = Flag(self.memory(site, Usage::HasEvent));
        let (store, drop) = (bindings.map(Step::Store), bindings.map(|it| Step::Reset(it.0)));

        // More events may lie behind one that is taken, so the node sleeps only once it has found none.
        let lookout = self.lookout(site, check.waking);
        let seen = (check.waking != Waking::Poll).then(|| Watch(self.progress(site, Usage::Watch)));
        let see =
            |sight| block![lookout.refresh.clone(), seen.map(|it| Step::See(it, sight))].steps;
        let (found_one, found_none) = (see(Sight::Admitted(Test::TRUE)), see(Sight::False));

        let child = self.scoped(site, site.child(), None, |status| {
            drop.clone().map(|drop| block![drop => site.finish(status)])
        });
        let (parent, forget) = (self.facts(site.row).parent, Step::Reset(has_event.0));
        self.on_halt_of(site, site.child().row, block![drop.clone()]);
        self.on_halt_of(site, parent, block![forget.clone(), drop]);

        let admit = self.label(site, "admit", child.enter);
        let admit_kept = block![forget, found_one.clone() => admit];
        let take = branch(
            self.bind(site, bindings),
            block![found_one.clone() => admit],
            block![found_none.clone() => site.fail()],
        );
        let enter = branch(Test::IsSet(has_event), admit_kept.clone(), take);

        let entered = Report::Entered(site.row);
        let (is_free, wait) = self.preempt(site, block![entered => admit_kept]);
        let take_over = branch(
            is_free,
            block![entered, store.clone(), found_one => admit],
            block![store, Step::SetFlag(has_event, Test::TRUE) => wait],
        );
        let look = find(site.expr(Role::Pattern), take_over, block![found_none]);
        let unseen = seen.map(|seen| Wake::Watch(seen, ReadyAt::Unknown));
        let watcher = Watcher {
            check: block![when(Test::IsSet(has_event), wait), look].steps,
            needs: unseen.into_iter().chain([lookout.need]).collect(),
            variables: seen.map(Into::into).into_iter().chain(lookout.variable).collect(),
        };
        Lowered { watcher: Some(watcher), ..Lowered::new(enter, child.cases) }
    }

    /// Runs the steps of `block` when the node at `row` is halted, unless its place is kept.
    fn on_halt_of(&mut self, site: &Site<'_>, row: Row, block: Block) {
        if !block.is_empty() {
            let is_kept = self.keeper(site).map_or(Test::Always(false), Test::Keeps);
            self.hook(site, self.tree.rows(row), Test::Reaches(row).and(!is_kept), block.steps);
        }
    }
}
