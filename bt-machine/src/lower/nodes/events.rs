//! `On`, which takes an event and has its child handle it.
//!
//! An event that has to wait for a holder is in the node's memory, since the `Fallback` may end or be
//! halted meanwhile. It is then handled on the node's next entry. An `On` that watches from behind a
//! `use`, a `Child` or an inner `Fallback` passes each event on in that way.
//!
//! No event is taken while the child cannot start, as when it is a `Cooldown`.

use crate::lower::Lowerer;
use crate::lower::blocks::{NEXT, block, branch, find, when};
use crate::lower::site::{Lowered, Site, Watcher};
use crate::machine::{
    Bindings, Flag, FunctionId, Listener, Reply, Report, Sight, Step, StoredWake, Test, Usage,
    Wake, Watch,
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
            let child = askable(child, bindings);
            let enter = branch(child.is_ready().and(is_taken), child.enter, site.fail());
            return Lowered::new(enter, child.cases);
        }
        let binds = check.pattern.is_some_and(|pattern| pattern.binds);
        let bindings = binds.then(|| Bindings(self.memory(site, Usage::Bound)));
        let event = Event { is_kept: Flag(self.memory(site, Usage::HasEvent)), bindings };
        let child = askable(self.handler(site, event), bindings);
        let listener = self.listener(site, event, check.waking, &child);

        let parent = self.facts(site.row).parent;
        let has_later_sibling =
            self.tree.op(parent).is_fallback() && site.rows().end < self.tree.rows(parent).end;
        let lowered = if has_later_sibling && check.waking == Waking::Poll {
            self.polling_on(site, event, child)
        } else {
            let admit = block![Step::Reset(event.is_kept.0) => child.enter];
            Lowered::new(branch(listener.has_event.clone(), admit, site.fail()), child.cases)
        };
        Lowered { listener: Some(listener), ..lowered }
    }

    /// The commonest kind is quicker without its listener, since it need not keep each event first.
    fn polling_on(&mut self, site: &Site<'t>, event: Event, child: Lowered) -> Lowered {
        let is_ready = child.is_ready();
        let admit = self.label(site, "admit", child.enter);
        let admit_kept = block![Step::Reset(event.is_kept.0) => admit];
        let is_taken = is_ready.clone().and(self.bind(site, event.bindings));
        let take = branch(is_taken, admit, site.fail());
        let enter = branch(Test::IsSet(event.is_kept), admit_kept.clone(), take);

        let entered = Report::Entered(site.row);
        let (is_free, wait) = self.preempt(site, block![entered => admit_kept]);
        let take_over =
            branch(is_free, block![entered, event.store() => admit], block![event.keep() => wait]);
        let look = when(is_ready, find(site.expr(Role::Pattern), take_over, NEXT));
        let check = vec![when(Test::IsSet(event.is_kept), wait), look];
        let watcher = Watcher { check, needs: vec![Wake::Poll], variables: Vec::new() };
        Lowered { watcher: Some(watcher), ..Lowered::new(enter, child.cases) }
    }

    /// It has only memory, since nothing else lasts while a subtree is idle.
    fn listener(
        &mut self,
        site: &Site<'t>,
        event: Event,
        waking: Waking,
        child: &Lowered,
    ) -> Listener {
        // More events may lie behind one that is taken, so the node sleeps only once it has found none.
        let wake = (waking != Waking::Poll).then(|| StoredWake(self.memory(site, Usage::Wake)));
        let (poll, sleep) = wake
            .map(|wake| (Step::Reset(wake.0), Step::StoreWake(wake, site.expr(Role::Wake))))
            .unzip();
        let may_cool = wake.is_some() && child.readiness.is_some();
        let seen = may_cool.then(|| Watch(self.memory(site, Usage::Watch)));
        let see = |sight| seen.map(|seen| Step::See(seen, sight));

        let none = block![sleep => Reply::Truth(false)];
        let kept = block![event.keep(), poll => Reply::Truth(true)];
        let take = branch(
            child.is_ready(),
            block![see(Sight::False) => find(site.expr(Role::Pattern), kept, none.clone())],
            block![see(Sight::Admitted(Test::Always(false))) => none],
        );
        let look = branch(Test::IsSet(event.is_kept), Reply::Truth(true), take);
        let cooling = seen.map(|seen| Wake::Watch(seen, child.ready_at()));
        Listener {
            has_event: self.stateless_test(site, "look", look),
            needs: [wake.map_or(Wake::Poll, Wake::Stored)].into_iter().chain(cooling).collect(),
        }
    }

    /// That of a `Fallback` whose children have these.
    pub(super) fn any_listener(
        &mut self,
        site: &Site<'_>,
        mut listeners: Vec<Listener>,
    ) -> Option<Listener> {
        if listeners.len() < 2 {
            return listeners.pop();
        }
        let (tests, needs): (Vec<_>, Vec<_>) =
            listeners.into_iter().map(|it| (it.has_event, it.needs)).unzip();
        let looks = Vec::from_iter(tests.into_iter().map(|it| when(it, Reply::Truth(true))));
        let has_event = self.stateless_test(site, "look", block![looks => Reply::Truth(false)]);
        Some(Listener { has_event, needs: needs.concat() })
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

    /// For a child of a `Fallback`, which is entered by `enter`.
    pub(super) fn watch_through(
        &mut self,
        site: &Site<'_>,
        listener: Listener,
        enter: FunctionId,
    ) -> Watcher {
        let (_, take_over) = self.preempt(site, enter.into());
        let check = vec![when(site.is_waiting().or(listener.has_event), take_over)];
        Watcher { check, needs: listener.needs, variables: Vec::new() }
    }
}

/// A child cannot be asked whether it is ready, if the answer may depend on the event.
fn askable(child: Lowered, bindings: Option<Bindings>) -> Lowered {
    let can_ask = bindings.is_none() || !child.is_readiness_local;
    Lowered { readiness: child.readiness.filter(|_| can_ask), ..child }
}
