//! `ReactiveSequence` and `ReactiveFallback`.

use crate::lower::Lowerer;
use crate::lower::blocks::{NEXT, block, poll, when};
use crate::lower::site::{Lowered, Site};
use crate::machine::{
    Block, Branch, Case, FunctionId, Inlining, Output, Poll, Report, States, Step, Stop, Test, Wake,
};
use crate::tree::{Op, Outcome, Skips, Status};

/// The code for halting this many states is small enough to stand where it is needed.
const FEW_STATES: usize = 2;

impl<'t> Lowerer<'t> {
    /// One function serves entry and later ticks: it goes through the children in a straight line, and
    /// each that can run asks whether it is the state. If only the last can run, the node `waits` for a holder in
    /// it where that is wanted.
    pub(super) fn reactive(
        &mut self,
        site: &Site<'t>,
        onward: Outcome,
        skips: Skips,
        waits: bool,
    ) -> Lowered {
        // An earlier child runs for a moment beside the later one.
        self.facts(site.row).overlaps_children = true;
        let (acted, decisive, sites) =
            (self.acted(site, skips), Status::from(onward.opposite()), site.children());
        let is_condition = |child: &Site<'_>| *child.op() == Op::Condition && skips != Skips::All;
        let (mut children, mut exits) = (Vec::new(), Vec::new());
        for child in &sites {
            let decide = self.declare(child, "decide");
            children.push(self.node(&match is_condition(child) {
                true => child.clone().leaving(onward.into(), NEXT).on(decisive, decide),
                false => child.clone().interruptible(waits).returning(),
            }));
            exits.push(decide);
        }
        let Some(last) = children.last().map(|child| child.states.clone()) else {
            return Lowered::instant(site.finish(onward));
        };
        let states = children[0].states.through(&last);
        self.need(site, &children[0].states.later(&last), Wake::Poll);

        let conclude = (waits && !states.is_empty()).then(|| {
            let stop = Stop { has_succeeded: true, ..site.stop() };
            let body = self.abort(site, stop, site.finish(decisive));
            self.label(site, "conclude", body)
        });
        let mut steps = Vec::from_iter(conclude.map(|it| when(site.is_waiting(), it)));
        steps.extend(acted.set(Test::Always(false)));
        for ((child, lowered), decide) in sites.iter().zip(children).zip(exits) {
            let later = lowered.states.later(&last);
            let stop_later = match conclude.filter(|_| !later.is_empty()) {
                Some(conclude) => {
                    let cause =
                        Report::Decided { node: site.row, child: child.row, status: decisive };
                    Some(when(!Test::IsIdle(site.lane), block![cause => conclude]))
                }
                None => halt_later(site, child, &later, decisive),
            };
            self.define(decide, block![stop_later => site.finish(decisive)]);
            if is_condition(child) {
                steps.push(Step::Nested(lowered.enter));
                continue;
            }
            steps.push(Step::Nested(poll(
                self.tick_child(site, child, lowered, &later),
                |status| match status {
                    Status::Running => site.running(),
                    Status::Skipped => NEXT.into(),
                    _ if status == decisive => decide.into(),
                    _ => block![acted.set(Test::TRUE)],
                },
            )));
        }
        let body = self.in_turn(site, steps, acted.finish(site, onward));
        let tick = self.label(site, "poll", body);
        if site.rows().len() == sites.len() + 1 && states.indices.len() <= FEW_STATES {
            self.inline(tick, Inlining::Always);
        }
        Lowered::new(tick, Case::all(&states, tick))
    }

    fn tick_child(
        &mut self,
        site: &Site<'_>,
        child: &Site<'_>,
        lowered: Lowered,
        later: &States,
    ) -> Poll {
        let resume = lowered.resume();
        let enter = self.in_line(child, "enter", Output::Status, lowered.enter);
        if lowered.states.is_empty() {
            return Poll::Call(enter);
        }
        // A child's tick comes before the halt of a later one, so it is entered in a lane of its own.
        let enter = match halt_later(site, child, later, Status::Running) {
            Some(halt) => Poll::Beside {
                enter,
                halt: self.in_line(child, "halt_for", Output::Nothing, block![halt]),
            },
            None => Poll::Call(enter),
        };
        let resume = self.in_line(child, "resume", Output::Status, resume);
        Poll::Either { states: lowered.states, resume, enter: Box::new(enter) }
    }

    /// The optimiser takes a call that follows many conditions for a rare one, and leaves it a call.
    fn in_line(
        &mut self,
        child: &Site<'_>,
        verb: &'static str,
        output: Output,
        body: Block,
    ) -> FunctionId {
        let function = self.function(child, verb, output, body);
        self.inline(function, Inlining::Always)
    }
}

/// Halts what runs of the `later` states, since `child` has returned `status`.
fn halt_later(site: &Site<'_>, child: &Site<'_>, later: &States, status: Status) -> Option<Step> {
    let branch = match later.indices.len() {
        0 => return None,
        1..=FEW_STATES => Branch::Among(later.clone()),
        _ => Branch::Lane(site.lane),
    };
    let cause = Report::Decided { node: site.row, child: child.row, status };
    Some(when(!Test::IsIdle(site.lane), block![cause, Step::Halt(branch, site.stop())]))
}
