//! The nodes that repeat their child. A repetition starts in the next tick, from a state of its own.

use super::leaves::suspend;
use crate::lower::builder::Builder;
use crate::lower::dispatch::Case;
use crate::lower::lane::Conduct;
use crate::lower::lane_functions::leave;
use crate::lower::site::{Lowered, Site};
use crate::lower::stopping::is_waiting;
use crate::plan::{
    Access, Block, FunctionId, Scrutinee, Status, Type, Usage, Value, branch, probe, set, values,
    when,
};
use crate::syntax::{Check, Count, Expr, Outcome, Pattern};

/// The wait between two runs of a child.
struct Repetition {
    /// Ends the tick.
    pause: Block,
    /// Where each run begins.
    round: FunctionId,
    case: Case,
}

impl Builder<'_> {
    fn repetition(&mut self, site: &Site<'_>) -> Repetition {
        let (variant, round) = (self.pause(site, Conduct::PLAIN), self.declare(site, "round"));
        let case = Case::new(variant, Block::from(round).after([leave()]));
        Repetition { pause: suspend(site, variant), round, case }
    }

    fn repeating(&mut self, repetition: Repetition, round: Block, mut cases: Vec<Case>) -> Lowered {
        self.define(repetition.round, round);
        cases.push(repetition.case);
        Lowered::new(repetition.round.into(), cases)
    }

    /// `Loop`.
    pub(super) fn endless_sequence(&mut self, site: &Site<'_>) -> Lowered {
        let repetition = self.repetition(site);
        let steps = self.chain(site, Outcome::Success, Some(repetition.pause.clone()));
        self.repeating(repetition, steps.enter, steps.cases)
    }

    pub(super) fn forever(&mut self, site: &Site<'_>) -> Lowered {
        let repetition = self.repetition(site);
        let again = self.place(site, "again", repetition.pause.clone());
        let child =
            self.results().iter().fold(site.child(0), |child, &status| child.on(status, again));
        let child = self.node(&child);
        self.repeating(repetition, child.enter, child.cases)
    }

    /// `Retry` and `Repeat`, which go on while the child's result is `repeats`.
    pub(super) fn counted(&mut self, site: &Site<'_>, repeats: Outcome, count: &Count) -> Lowered {
        let (first, most) = match count {
            Count::Literal(count) => (Value::from(*count), *count),
            Count::Computed(count) => (self.read(site, "count", "u32", count), u32::MAX),
        };
        let attempts =
            self.progress(site, Usage::Attempts, Type::integer(most.into()), 0_u32.into());
        let repetition = self.repetition(site);
        let left = Value::Local(attempts);
        let again = repetition.pause.clone().after([set(attempts, left.clone().infix("-", 1_u32))]);
        let again = self.place(
            site,
            "again",
            branch(left.clone().infix(">", 1_u32), again, site.finish(repeats)),
        );
        let child = self.node(&site.child(0).on(repeats, again));

        let mut lowered = self.repeating(repetition, child.enter, child.cases);
        if let Count::Computed(_) = count {
            lowered.enter = branch(left.infix("==", 0_u32), site.finish(repeats), lowered.enter);
        }
        lowered.enter = lowered.enter.after([set(attempts, first)]);
        lowered
    }

    pub(super) fn repeat_while(&mut self, site: &Site<'_>, check: &Check) -> Lowered {
        let repetition = self.repetition(site);
        let watch = self.watch(site, check.wake.as_ref());
        let (is_true, local) = match &check.pattern {
            None => (self.read(site, "check", "bool", &check.condition), None),
            Some(pattern) => {
                let found = self.find(
                    site,
                    Access::Mutable,
                    Scrutinee::Expr(check.condition.clone()),
                    pattern,
                    None,
                );
                (self.bind(site, &found), found.local)
            }
        };
        let again = |status| (status == Status::Success).then(|| repetition.pause.clone());
        let child = self.with_bindings(site, site.child(0).interruptible(check.own), local, again);

        let mut cases = child.cases.clone();
        if check.own {
            let abort = self.abort(site, false, site.succeed());
            let abort = self.place(site, "abort", abort);
            let lapse = Block::from(abort).after([probe("lapsed", values![site.row])]);
            let resume =
                branch(is_true.clone(), child.resume(), lapse).after(watch.refresh.clone());
            let resume = self.place(site, "resume", resume.after([when(is_waiting(site), abort)]));
            cases = Case::all(&child.states, resume);
            self.need(site, &child.states, watch.need);
        }
        self.repeating(
            repetition,
            branch(is_true, child.enter, site.succeed()).after(watch.refresh),
            cases,
        )
    }

    pub(super) fn for_each(&mut self, site: &Site<'_>, pattern: &Pattern, items: &Expr) -> Lowered {
        let index = self.progress(site, Usage::Round, Type::named("u32"), 0_u32.into());
        let repetition = self.repetition(site);
        let found = self.find(
            site,
            Access::Shared,
            Scrutinee::Item(items.clone()),
            pattern,
            Some(index.into()),
        );
        let has_item = self.bind(site, &found);
        let next = set(index, Value::Local(index).method("wrapping_add", values![1_u32]));
        let again = |status| {
            (status == Status::Success).then(|| repetition.pause.clone().after([next.clone()]))
        };
        let child = self.with_bindings(site, site.child(0), found.local, again);

        let lowered =
            self.repeating(repetition, branch(has_item, child.enter, site.succeed()), child.cases);
        Lowered { enter: lowered.enter.after([set(index, 0_u32)]), ..lowered }
    }
}
