//! `Guard`, which interrupts its own child or a later sibling when its condition changes.

use std::mem;

use crate::lower::Lowerer;
use crate::lower::blocks::{block, branch, find, when};
use crate::lower::site::{Lowered, Site, Watcher};
use crate::lower::stopping::UNTICKED;
use crate::machine::{
    Bindings, Block, Branch, Case, FunctionId, Inlining, Report, Sight, Step, Stop, StoredWake,
    Test, Usage, VariableId, Wake, Watch,
};
use crate::tree::{Check, Role, Status, Waking};

/// Each guard of a row goes on to the next from several places. After this many states in a lane they
/// are no longer inlined, for which LLVM would take more than linear time.
const MOST_INLINED: usize = 96;

/// When a node that looks at the context on every tick needs one.
pub struct Lookout {
    pub need: Wake,
    /// `wake()` has no context, so an expression that reads one is evaluated with each look.
    pub refresh: Option<Step>,
    pub variable: Option<VariableId>,
}

struct Guard<'a> {
    site: &'a Site<'a>,
    check: Check,
    bindings: Option<Bindings>,
    lookout: Lookout,
    /// What a guard that watches later siblings last saw.
    seen: Option<Watch>,
    /// Checks the condition, and enters the child.
    begin: FunctionId,
    /// Enters the child.
    admit: FunctionId,
}

impl Guard<'_> {
    /// `yes` sees what a pattern has found.
    fn look(&self, yes: impl Into<Block>, no: impl Into<Block>) -> Block {
        block![self.lookout.refresh.clone() => match self.check.pattern {
            Some(_) => find(self.site.expr(Role::Pattern), yes, no),
            None => branch(Test::Condition(self.site.expr(Role::Condition)), yes, no),
        }]
    }

    fn see(&self, sight: Sight) -> Option<Step> {
        self.seen.map(|seen| Step::See(seen, sight))
    }

    fn store(&self) -> Option<Step> {
        self.bindings.map(Step::Store)
    }
}

impl<'t> Lowerer<'t> {
    pub(super) fn lookout(&mut self, site: &Site<'_>, waking: Waking) -> Lookout {
        let (need, variable) = match waking {
            Waking::Poll => (Wake::Poll, None),
            Waking::Constant => (Wake::Computed(site.expr(Role::Wake)), None),
            Waking::Contextual => {
                let variable = self.local(site, Usage::Wake);
                (Wake::Stored(StoredWake(variable)), Some(variable))
            }
        };
        Lookout {
            need,
            refresh: variable.map(|it| Step::StoreWake(StoredWake(it), site.expr(Role::Wake))),
            variable,
        }
    }

    /// The bindings of a `Guard` or a `While`, and the test that stores them.
    pub(super) fn admission(&mut self, site: &Site<'_>, check: Check) -> (Option<Bindings>, Test) {
        let Some(pattern) = check.pattern else {
            return (None, Test::Condition(site.expr(Role::Condition)));
        };
        let bindings = self.bindings(site, pattern);
        (bindings, self.bind(site, bindings))
    }

    pub(super) fn guard(&mut self, site: &Site<'t>, check: Check) -> Lowered {
        let ((bindings, is_true), lookout) =
            (self.admission(site, check), self.lookout(site, check.waking));
        let seen = check.lower.then(|| Watch(self.progress(site, Usage::Watch)));
        let (begin, admit) = (self.declare(site, "guard"), self.declare(site, "admit"));
        let guard = Guard { site, check, bindings, lookout, seen, begin, admit };

        // The condition may have been false while the child ran, and turn true before the next look.
        let look_again = check.lower.then(|| self.declare(site, "look_again"));
        let after = |status| look_again.filter(|_| status == Status::Failure).map(Block::from);
        let mut child = self.scoped(site, site.child().interruptible(check.own), bindings, after);
        self.define(admit, mem::take(&mut child.enter));
        let saw_true = guard.see(Sight::Admitted(child.is_ready()));
        let admitted = block![saw_true.clone() => admit];
        let refused = block![guard.see(Sight::False) => site.fail()];
        if let Some(look_again) = look_again {
            let look = guard.look(block![saw_true], block![guard.see(Sight::False)]);
            self.define(look_again, block![look => site.fail()]);
        }
        self.define(
            begin,
            block![guard.lookout.refresh.clone() => branch(is_true, admitted, refused)],
        );
        if check.lower && self.machine.lanes[site.lane].states.len() > MOST_INLINED {
            self.inline(begin, Inlining::Never);
        }

        let watcher = seen.map(|seen| self.watch_lower(&guard, seen, &child));
        let cases = if check.own { self.watch_own(&guard, &child) } else { child.cases };
        Lowered { watcher, ..Lowered::new(begin, cases) }
    }

    fn watch_own(&mut self, guard: &Guard<'_>, child: &Lowered) -> Vec<Case> {
        let site = guard.site;
        // A wait for a holder leaves the sighting some ticks old.
        let sighting = guard.seen.map(|_| {
            let [old, fresh] = [Sight::WasFalse, Sight::False].map(|it| block![guard.see(it)]);
            branch(Test::Holds(site.lane), old, fresh)
        });
        let abort = block![sighting => self.abort(site, site.stop(), site.fail())];
        let abort = self.label(site, "abort", abort);

        let (mut go_on, mut wait) = (block![guard.store() => child.resume()], Block::from(abort));
        if let Some(bindings) = guard.bindings.filter(|_| guard.check.restarts) {
            // The mark's result tells a restart from a failure.
            let restart =
                self.abort(site, Stop { has_succeeded: true, ..site.stop() }, guard.begin);
            let restart = self.label(site, "restart", restart);
            wait = branch(Test::AwaitsSuccess, restart, wait);
            let is_free = site.makes_way(site.row, site.row + 1);
            go_on = branch(
                Test::HasChanged(bindings),
                branch(is_free, block![guard.store() => guard.admit], restart),
                go_on,
            );
        }
        let resume = block![when(site.is_waiting(), wait) => guard.look(go_on, block![Report::Lapsed(site.row) => abort])];
        let resume = self.label(site, "resume", resume);
        if guard.bindings.is_some() {
            // Spliced, the values of all guards would have room in one frame of a debug build.
            self.inline(resume, Inlining::Hint);
        }
        self.need(site, &child.states, guard.lookout.need.clone());
        Case::all(&child.states, resume)
    }

    /// How a child of a `Fallback` stops a later sibling: a test that halts that unless it holds, and
    /// a function that waits for it and then goes on with `then`.
    pub(super) fn preempt(&mut self, site: &Site<'_>, then: Block) -> (Test, FunctionId) {
        let parent = self.facts(site.row).parent;
        let stop = Stop { below: parent, ..site.stop() };
        let is_gone = self.interrupts(Branch::Lane(site.lane), stop, UNTICKED);
        let waiting =
            block![Report::Returned(parent, Status::Running) => site.edge(Status::Running)];
        let wait = self.label(site, "preempt", branch(is_gone, then, waiting));
        (site.makes_way(parent, site.row + 1), wait)
    }

    fn watch_lower(&mut self, guard: &Guard<'_>, seen: Watch, child: &Lowered) -> Watcher {
        let (site, entered) = (guard.site, Report::Entered(guard.site.row));
        let (is_free, wait) = self.preempt(site, block![entered => guard.begin]);
        let take_over = branch(is_free, block![entered, guard.store() => guard.admit], wait);
        let fires = when(Test::Fires(seen, Box::new(child.is_ready())), take_over);
        Watcher {
            check: block![
                when(site.is_waiting(), wait),
                guard.look(block![fires], block![guard.see(Sight::False)])
            ]
            .steps,
            needs: vec![Wake::Watch(seen, child.ready_at()), guard.lookout.need.clone()],
            variables: [seen.0].into_iter().chain(guard.lookout.variable).collect(),
        }
    }
}
