//! `On`, which takes an event and has its child handle it.
//!
//! An event that has to wait for a holder is in the node's memory, since the `Fallback` may end or be
//! halted meanwhile. It is then handled on the node's next entry. An `On` that watches from behind a
//! `use` or a `Child` passes each event on in that way.

use crate::lower::Lowerer;
use crate::lower::blocks::{block, branch, find, when};
use crate::lower::site::{Lowered, Site, Watcher};
use crate::machine::{
    Bindings, Flag, FunctionId, Listener, ReadyAt, Reply, Report, Sight, Step, StoredWake, Test,
    Usage, Wake, Watch,
};
use crate::tree::{Check, Role, Waking};

/// An event that is taken, and its bindings.
#[derive(Clone, Copy)]
struct Event {
    is_kept: Flag,
    bindings: Option<Bindings>,
}

impl Event {
    fn store(self) -> Option<Step> {
        self.bindings.map(Step::Store)
    }

    fn keep(self) -> Vec<Step> {
        block![self.store(), Step::SetFlag(self.is_kept, Test::TRUE)].steps
    }
}

impl<'t> Lowerer<'t> {
    pub(super) fn on_event(&mut self, site: &Site<'t>, check: Check) -> Lowered {
        if !check.lower {
            let (bindings, is_taken) = self.admission(site, check);
            let child = self.scoped(site, site.child(), bindings, |_| None);
            return Lowered::new(branch(is_taken, child.enter, site.fail()), child.cases);
        }
        let binds = check.pattern.is_some_and(|pattern| pattern.binds);
        let bindings = binds.then(|| Bindings(self.memory(site, Usage::Bound)));
        let event = Event { is_kept: Flag(self.memory(site, Usage::HasEvent)), bindings };
        let parent = self.facts(site.row).parent;
        if self.tree.op(parent).is_fallback() {
            self.watching_on(site, event, check.waking)
        } else {
            self.listening_on(site, event, check.waking)
        }
    }

    /// A child of a `Fallback`.
    fn watching_on(&mut self, site: &Site<'t>, event: Event, waking: Waking) -> Lowered {
        // More events may lie behind one that is taken, so the node sleeps only once it has found none.
        let lookout = self.lookout(site, waking);
        let seen = (waking != Waking::Poll).then(|| Watch(self.progress(site, Usage::Watch)));
        let see =
            |sight| block![lookout.refresh.clone(), seen.map(|it| Step::See(it, sight))].steps;
        let (found_one, found_none) = (see(Sight::Admitted(Test::TRUE)), see(Sight::False));

        let child = self.handler(site, event);
        let admit = self.label(site, "admit", child.enter);
        let admit_kept = block![Step::Reset(event.is_kept.0), found_one.clone() => admit];
        let take = branch(
            self.bind(site, event.bindings),
            block![found_one.clone() => admit],
            block![found_none.clone() => site.fail()],
        );
        let enter = branch(Test::IsSet(event.is_kept), admit_kept.clone(), take);

        let entered = Report::Entered(site.row);
        let (is_free, wait) = self.preempt(site, block![entered => admit_kept]);
        let take_over = branch(
            is_free,
            block![entered, event.store(), found_one => admit],
            block![event.keep() => wait],
        );
        let look = find(site.expr(Role::Pattern), take_over, block![found_none]);
        let unseen = seen.map(|seen| Wake::Watch(seen, ReadyAt::Unknown));
        let watcher = Watcher {
            check: block![when(Test::IsSet(event.is_kept), wait), look].steps,
            needs: unseen.into_iter().chain([lookout.need]).collect(),
            variables: seen.map(Into::into).into_iter().chain(lookout.variable).collect(),
        };
        Lowered { watcher: Some(watcher), ..Lowered::new(enter, child.cases) }
    }

    /// The root of a tree, or a child that is handed to one. Only memory lasts while it is idle.
    fn listening_on(&mut self, site: &Site<'t>, event: Event, waking: Waking) -> Lowered {
        let wake = (waking != Waking::Poll).then(|| StoredWake(self.memory(site, Usage::Wake)));
        let (poll, sleep) = wake
            .map(|wake| (Step::Reset(wake.0), Step::StoreWake(wake, site.expr(Role::Wake))))
            .unzip();
        let take = find(
            site.expr(Role::Pattern),
            block![event.keep(), poll => Reply::Truth(true)],
            block![sleep => Reply::Truth(false)],
        );
        let look = branch(Test::IsSet(event.is_kept), Reply::Truth(true), take);
        let has_event = self.stateless_test(site, "look", look);

        let child = self.handler(site, event);
        let admit = block![Step::Reset(event.is_kept.0) => child.enter];
        let enter = branch(has_event.clone(), admit, site.fail());
        let listener = Some(Listener { has_event, need: wake.map_or(Wake::Poll, Wake::Stored) });
        Lowered { listener, ..Lowered::new(enter, child.cases) }
    }

    /// The child, after which the event is dropped unless the child's place is kept.
    fn handler(&mut self, site: &Site<'t>, event: Event) -> Lowered {
        let (child, drop) = (site.child(), event.bindings.map(|it| Step::Reset(it.0)));
        let lowered = self.scoped(site, child.clone(), None, |status| {
            drop.clone().map(|drop| block![drop => site.finish(status)])
        });
        if let Some(drop) = drop {
            let is_kept = self.keeper(site).map_or(Test::Always(false), Test::Keeps);
            self.hook(site, child.rows(), Test::Reaches(child.row).and(!is_kept), vec![drop]);
        }
        lowered
    }

    /// For a `use` or a `Child` in a `Fallback`, which is entered by `enter`.
    pub(super) fn watch_through(
        &mut self,
        site: &Site<'_>,
        listener: Listener,
        enter: FunctionId,
    ) -> Watcher {
        let (_, take_over) = self.preempt(site, enter.into());
        let check = vec![when(site.is_waiting().or(listener.has_event), take_over)];
        Watcher { check, needs: vec![listener.need], variables: Vec::new() }
    }
}
