//! The nodes that repeat their child. A repetition starts in the next tick, from a state of its own.

use super::paced::Timed;
use super::scripts::{ask, with_number};
use crate::lower::Lowerer;
use crate::lower::blocks::{block, branch, when};
use crate::lower::site::{Lowered, Site};
use crate::machine::{
    Attempts, Block, Case, FunctionId, Number, Report, Rounds, Step, Test, Usage,
};
use crate::tree::{Check, Count, Outcome, Pattern, Role, Setting, Skips, Status};

/// The wait between two runs of a child.
struct Repetition {
    /// Ends the tick.
    pause: Block,
    paused: Case,
    /// Where each run begins.
    round: FunctionId,
}

impl<'t> Lowerer<'t> {
    fn repetition(&mut self, site: &Site<'_>) -> Repetition {
        let round = self.declare(site, "round");
        let (pause, paused) = self.next_tick(site, round);
        Repetition { pause, paused, round }
    }

    fn repeating(&mut self, repetition: Repetition, round: Block, mut cases: Vec<Case>) -> Lowered {
        self.define(repetition.round, round);
        cases.push(repetition.paused);
        Lowered::new(repetition.round, cases)
    }

    /// `Loop`, and `KeepRunningUntilFailure`.
    pub(super) fn endless_sequence(&mut self, site: &Site<'t>, skips: Skips) -> Lowered {
        let repetition = self.repetition(site);
        let steps = self.chain(
            site,
            site.children(),
            Outcome::Success,
            skips,
            Some(repetition.pause.clone()),
        );
        self.repeating(repetition, steps.enter, steps.cases)
    }

    pub(super) fn forever(&mut self, site: &Site<'t>) -> Lowered {
        let repetition = self.repetition(site);
        let again = self.label(site, "again", repetition.pause.clone());
        let child = self.node(
            &self.results().iter().fold(site.child(), |child, &status| child.on(status, again)),
        );
        self.repeating(repetition, child.enter, child.cases)
    }

    /// `Retry` and `Repeat`, which go on while the child's result is `repeats`.
    pub(super) fn counted(&mut self, site: &Site<'t>, repeats: Outcome, count: Count) -> Lowered {
        let (attempts, repetition) =
            (Attempts(self.progress(site, Usage::Attempts(count))), self.repetition(site));
        let again =
            branch(Test::TakesAnother(attempts), repetition.pause.clone(), site.finish(repeats));
        let again = self.label(site, "again", again);
        let child = self.node(&site.child().on(repeats, again));
        let lowered = self.repeating(repetition, child.enter, child.cases);
        let (count, is_zero) = match count {
            Count::Literal(count) => (Number::Literal(count.into()), Test::Always(false)),
            Count::Computed => (Number::Computed(site.expr(Role::Count)), Test::IsZero(attempts)),
        };
        Lowered::new(
            block![Step::Allow(attempts, count) => branch(is_zero, site.finish(repeats), lowered.enter)],
            lowered.cases,
        )
    }

    /// The same in XML, where a child that had been running starts again at once.
    pub(super) fn counted_at_once(
        &mut self,
        site: &Site<'t>,
        repeats: Outcome,
        count: Setting<i32>,
    ) -> Lowered {
        let repetition = self.repetition(site);
        let Timed { lowered: child, after, is_fresh } = self.timed(site, site.child(), repeats);
        let (round, next) =
            (repetition.round, branch(is_fresh, repetition.pause.clone(), repetition.round));
        let (enter, again) = match count {
            Setting::Fixed(-1) => (round.into(), next),
            Setting::Fixed(..=0) => (site.finish(repeats), next),
            Setting::Fixed(count) => {
                let attempts = Attempts(
                    self.progress(site, Usage::Attempts(Count::Literal(count.unsigned_abs()))),
                );
                let enter = block![Step::Allow(attempts, Number::Literal(count.into())) => round];
                (enter, branch(Test::TakesAnother(attempts), next, site.finish(repeats)))
            }
            Setting::Key => {
                let done = Rounds(self.progress(site, Usage::Rounds(Count::Computed)));
                let unless_over = |then: Block| {
                    with_number(site, Role::Count, count, site.fail(), |limit| {
                        branch(Test::IsBelow(done, limit), then, site.finish(repeats))
                    })
                };
                (
                    block![Step::Reset(done.0) => unless_over(round.into())],
                    block![Step::CountRound(done) => unless_over(next)],
                )
            }
        };
        self.define(after, again);
        Lowered::new(enter, self.repeating(repetition, child.enter, child.cases).cases)
    }

    pub(super) fn repeat_while(&mut self, site: &Site<'t>, check: Check) -> Lowered {
        let (repetition, lookout) = (self.repetition(site), self.lookout(site, check.waking));
        let (bindings, is_true) = self.admission(site, check);
        let again = |status| (status == Status::Success).then(|| repetition.pause.clone());
        let child = self.scoped(site, site.child().interruptible(check.own), bindings, again);
        let mut cases = child.cases.clone();
        if check.own {
            let abort = self.abort(site, site.stop(), site.succeed());
            let abort = self.label(site, "abort", abort);
            let resume = block![
                when(site.is_waiting(), abort),
                lookout.refresh.clone()
                => branch(is_true.clone(), child.resume(), block![Report::Lapsed(site.row) => abort])
            ];
            cases = Case::all(&child.states, self.label(site, "resume", resume));
            self.need(site, &child.states, lookout.need);
        }
        self.repeating(
            repetition,
            block![lookout.refresh => branch(is_true, child.enter, site.succeed())],
            cases,
        )
    }

    pub(super) fn for_each(&mut self, site: &Site<'t>, pattern: Pattern) -> Lowered {
        let (index, repetition) =
            (Rounds(self.progress(site, Usage::Round)), self.repetition(site));
        let bindings = self.bindings(site, pattern);
        let has_item = self.bind(site, bindings);
        let again = |status| {
            (status == Status::Success)
                .then(|| block![Step::CountRound(index) => repetition.pause.clone()])
        };
        let child = self.scoped(site, site.child(), bindings, again);
        let lowered =
            self.repeating(repetition, branch(has_item, child.enter, site.succeed()), child.cases);
        Lowered::new(block![Step::Reset(index.0) => lowered.enter], lowered.cases)
    }

    /// `LoopInt` and its like.
    pub(super) fn queue(&mut self, site: &Site<'t>, if_empty: Status) -> Lowered {
        let (index, repetition) =
            (Rounds(self.progress(site, Usage::Round)), self.repetition(site));
        let again = self.label(site, "again", repetition.pause.clone());
        let child = self.node(&site.child().on(Status::Success, again).on(Status::Skipped, again));
        let empty = if if_empty == Status::Running { again.into() } else { site.finish(if_empty) };
        let round = ask(
            site.expr(Role::Item),
            block![Step::CountRound(index) => child.enter],
            empty,
            site.fail(),
        );
        let lowered = self.repeating(repetition, round, child.cases);
        Lowered::new(block![Step::Reset(index.0) => lowered.enter], lowered.cases)
    }
}
