//! `Guard`, which interrupts its own child or a later sibling when its condition changes.

use crate::lower::builder::Builder;
use crate::lower::dispatch::Case;
use crate::lower::site::{Lowered, Site, Watcher};
use crate::lower::stopping::{halt_below, is_waiting, unless_holding};
use crate::plan::{
    Access, Block, FunctionId, Inlining, LocalId, Pattern, Scrutinee, Status, Step, Trait, Type,
    Usage, Value, branch, give, if_some, probe, runtime, set, state, values, variable, when,
};
use crate::syntax::{Check, Expr};

/// Each guard of a row goes on to the next from several places. After this many states in a lane they
/// are no longer inlined, for which LLVM would take more than linear time.
const MOST_INLINED: usize = 96;

/// When a node that looks at the context on every tick needs one.
pub struct Watch {
    pub need: Value,
    /// `wake()` has no context, so an expression that reads one is evaluated with each look.
    pub refresh: Option<Step>,
    local: Option<LocalId>,
}

struct Guard<'a> {
    site: &'a Site<'a>,
    /// A `bool`, or with a pattern, an `Option` of its bindings.
    condition: Value,
    has_pattern: bool,
    bound: Option<LocalId>,
    watch: Watch,
    /// What a guard that watches later siblings last saw.
    seen: Option<LocalId>,
    /// Checks the condition, and enters the child.
    begin: FunctionId,
    /// Enters the child.
    admit: FunctionId,
}

impl Guard<'_> {
    /// `yes` has what the pattern matched as `bound`.
    fn look(&self, yes: Block, no: Block) -> Block {
        let condition = self.condition.clone();
        let look = if self.has_pattern {
            if_some("bound", condition, yes, no)
        } else {
            branch(condition, yes, no)
        };
        look.after(self.watch.refresh.clone())
    }

    fn see(&self, sight: Value) -> Option<Step> {
        self.seen.map(|seen| set(seen, sight))
    }
}

impl Builder<'_> {
    pub(super) fn watch(&mut self, site: &Site<'_>, wake: Option<&Expr>) -> Watch {
        let poll = Value::Runtime("Wake::POLL");
        let Some(wake) = wake else { return Watch { need: poll, refresh: None, local: None } };
        if !wake.mentions(&self.plan.header.context.name) {
            let need = self.evaluate(site, "wake", Access::None, "Wake", wake);
            return Watch { need, refresh: None, local: None };
        }
        let local = self.local(site, Usage::Wake, Type::named("Wake"), poll);
        let refresh = Some(set(local, self.read(site, "wake", "Wake", wake)));
        Watch { need: local.into(), refresh, local: Some(local) }
    }

    pub(super) fn guard(&mut self, site: &Site<'_>, check: &Check) -> Lowered {
        let (condition, bound) = match &check.pattern {
            None => (self.read(site, "check", "bool", &check.condition), None),
            Some(pattern) => {
                let found = self.find(
                    site,
                    Access::Shared,
                    Scrutinee::Expr(check.condition.clone()),
                    pattern,
                    None,
                );
                (found.value, found.local)
            }
        };
        let unseen = Value::Runtime("Watch::False");
        let guard = Guard {
            site,
            condition,
            has_pattern: check.pattern.is_some(),
            bound,
            watch: self.watch(site, check.wake.as_ref()),
            seen: check
                .lower
                .then(|| self.progress(site, Usage::Watch, Type::named("Watch"), unseen.clone())),
            begin: self.declare(site, "guard"),
            admit: self.declare(site, "admit"),
        };
        let mut child =
            self.with_bindings(site, site.child(0).interruptible(check.own), bound, |_| None);
        self.define(guard.admit, std::mem::take(&mut child.enter));

        let is_ready = child.readiness.as_ref().map_or(true.into(), |it| it.is_ready.clone());
        let admit = Block::from(guard.admit)
            .after(guard.see(runtime("Watch::admitting", values![&is_ready])));
        let is_true = match check.pattern {
            Some(_) => self.bind_after(site, [], guard.condition.clone(), bound),
            None => guard.condition.clone(),
        };
        let begin = branch(is_true, admit, site.fail().after(guard.see(unseen)));
        self.define(guard.begin, begin.after(guard.watch.refresh.clone()));

        if check.lower && self.plan.enums[site.lane].variants.len() > MOST_INLINED {
            self.plan.functions[guard.begin].inlining = Inlining::Never;
        }
        let watcher = guard.seen.map(|seen| self.watch_lower(&guard, seen, is_ready, &child));
        let cases =
            if check.own { self.watch_own(&guard, check.restarts, &child) } else { child.cases };
        Lowered { watcher, ..Lowered::new(guard.begin.into(), cases) }
    }

    fn watch_own(&mut self, guard: &Guard<'_>, restarts: bool, child: &Lowered) -> Vec<Case> {
        let site = guard.site;
        let failure =
            site.fail().after(guard.see(runtime("Watch::after", vec![variable("stopped")])));
        let abort = self.abort(site, false, failure);
        let abort = self.place(site, "abort", abort);
        let (mut go_on, mut wait) =
            (child.resume().after(self.store(guard.bound)), Block::from(abort));

        if let Some(bound) = guard.bound.filter(|_| restarts) {
            // The mark's result tells a restart from a failure.
            let stop = halt_below(site.row, site).method("with_result", values![true]);
            let restart = unless_holding(
                self.interrupt(site, stop, false),
                site.running(),
                guard.begin.into(),
            );
            let restart = self.place(site, "restart", restart);
            wait = branch(state("mark", Vec::new()).ask("has_succeeded"), restart, wait);

            let is_free = self.make_way(site, site.row).call(values![site.row + 1]);
            let anew =
                branch(is_free, Block::from(guard.admit).after(self.store(guard.bound)), restart);
            let differs =
                Value::Item(self.plan.locals[bound].ty.clone(), Trait::Plain("PartialEq"), "ne");
            let differs =
                give(differs.apply(vec![variable("before"), variable("bound").borrowed()]));
            let before = Step::Let(Pattern::Bound(bound, "before"), Value::Local(bound).borrowed());
            go_on = branch(differs.after([before]).into(), anew, go_on);
        }
        let lapse = Block::from(abort).after([probe("lapsed", values![site.row])]);
        let resume = guard.look(go_on, lapse).after([when(is_waiting(site), wait)]);
        self.need(site, &child.states, guard.watch.need.clone());
        let resume = self.place(site, "resume", resume);
        if guard.bound.is_some() {
            // Spliced, the values of all guards would have room in one frame of a debug build.
            self.plan.functions[resume].inlining = Inlining::Hint;
        }
        Case::all(&child.states, resume)
    }

    fn watch_lower(
        &mut self,
        guard: &Guard<'_>,
        seen: LocalId,
        is_ready: Value,
        child: &Lowered,
    ) -> Watcher {
        let site = guard.site;
        let entered = [Step::Enter(site.row, site.row)];
        let interruption = self.interrupt(site, halt_below(site.parent, site), false);
        let afresh = Block::from(guard.begin).after(entered.clone());
        let wait =
            unless_holding(interruption, site.finish_from(site.parent, Status::Running), afresh);
        let wait = self.place(site, "preempt", wait);

        let admit = Block::from(guard.admit).after(self.store(guard.bound)).after(entered);
        let take_over =
            branch(self.make_way(site, site.parent).call(values![site.row + 1]), admit, wait);
        let fires = when(Value::Local(seen).method("fires", vec![is_ready]), take_over);
        let look = guard.look(fires.into(), set(seen, Value::Runtime("Watch::False")).into());

        let ready_at =
            child.readiness.as_ref().filter(|it| it.is_on_clock).map(|it| it.ready_at.clone());
        let need =
            Value::Local(seen).method("wake", vec![ready_at.unwrap_or(Value::Runtime("None"))]);
        Watcher {
            check: vec![when(is_waiting(site), wait), Step::Nested(look)],
            need: need.method("or", values![&guard.watch.need]),
            locals: [seen].into_iter().chain(guard.watch.local).collect(),
        }
    }
}
