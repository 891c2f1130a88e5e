//! `Parallel`, `Race` and `SimpleParallel`. A child that has finished is an idle lane.

use crate::lower::Lowerer;
use crate::lower::blocks::{NEXT, block, branch, poll, when};
use crate::lower::site::{Lowered, Site};
use crate::machine::{
    Block, Branch, Case, Content, Exit, FunctionId, Inlining, LaneId, Number, Poll, Position,
    Report, StateId, Step, Stop, Test, Usage, Verdict, Wake,
};
use crate::tree::{Outcome, Status, Thresholds};

/// How a parallel knows that enough children have had one result.
#[derive(Clone, Copy, PartialEq)]
enum Threshold {
    /// The first decides.
    First,
    /// All must have it, and the other result decides at once: so it is when all lanes are idle.
    All,
    Counted(Position, usize),
}

/// A state with lanes, whose node stops those that still run once it has a result.
pub struct Fork {
    pub state: StateId,
    /// For each [`Outcome`]. The argument is the number of lanes that have had this tick.
    conclusions: [FunctionId; 2],
    /// A mark has the result while a holder is left, but a place has no marks.
    verdict: Option<Verdict>,
    /// The result for which it stops them, if it can have the other only once they are all idle.
    only: Option<Outcome>,
}

impl Fork {
    pub fn begin(&self) -> Vec<Step> {
        block![self.verdict.map(|verdict| Step::Reset(verdict.0)), Step::Take(self.state)].steps
    }

    pub fn conclude(&self, outcome: Outcome, ticked: usize) -> Block {
        Exit::JumpWith(self.conclusions[outcome as usize], ticked as u16).into()
    }

    /// Goes on stopping, if the node has its result already.
    pub fn waits(&self, site: &Site<'_>) -> Vec<Step> {
        if let Some(only) = self.only {
            let kept = self.verdict.map_or(Test::Always(false), Test::HasResult);
            return vec![when(kept.or(site.is_waiting()), self.conclude(only, 0))];
        }
        let concluded = |has_succeeded| {
            branch(
                has_succeeded,
                self.conclude(Outcome::Success, 0),
                self.conclude(Outcome::Failure, 0),
            )
        };
        let kept = self
            .verdict
            .map(|verdict| when(Test::HasResult(verdict), concluded(Test::HasSucceeded(verdict))));
        block![kept, when(site.is_waiting(), concluded(Test::AwaitsSuccess))].steps
    }
}

impl<'t> Lowerer<'t> {
    pub(super) fn parallel(&mut self, site: &Site<'t>, thresholds: Thresholds) -> Lowered {
        let lower = if thresholds.background { Self::node } else { Self::pending };
        let lanes = self.lanes_by(&site.clone().interruptible(true), &site.children(), lower);
        let (counted, background) = thresholds.split(&lanes);
        let enough = [
            (thresholds.successes, Usage::Successes as fn(_) -> _),
            (thresholds.failures, Usage::Failures),
        ];
        let enough = enough.map(|(enough, usage)| match enough {
            0 | 1 => Threshold::First,
            _ if enough == counted.len() => Threshold::All,
            _ => Threshold::Counted(Position(self.progress(site, usage(enough))), enough),
        });
        // A save may have been made with other thresholds.
        let needs_all =
            |it: &Outcome| enough[*it as usize] == Threshold::All && !self.options.is_loaded;
        let only = Outcome::BOTH.into_iter().find(needs_all).map(Outcome::opposite);
        let fork = Fork { only, ..self.fork(site, &lanes) };
        for &lane in background {
            self.need(site, &fork.state.into(), Wake::PollIf(Test::IsIdle(lane)));
        }

        let cleared = Vec::from_iter(enough.iter().filter_map(|threshold| match *threshold {
            Threshold::Counted(count, _) => Some(Step::Reset(count.0)),
            Threshold::First | Threshold::All => None,
        }));
        let tick =
            |is_entering| self.tick_lanes(site, &fork, (counted, background), enough, is_entering);
        let (enter, resume) =
            (block![cleared, fork.begin() => tick(true)], block![fork.waits(site) => tick(false)]);
        Lowered::new(
            self.label(site, "begin", enter),
            vec![Case::new(fork.state, self.label(site, "resume", resume))],
        )
    }

    pub(super) fn fork(&mut self, site: &Site<'_>, lanes: &[LaneId]) -> Fork {
        let state = self.state_of_lanes(site, lanes);
        let verdict = site.kept.map(|_| Verdict(self.progress(site, Usage::Verdict)));
        let conclusions =
            [(Outcome::Success, "succeed"), (Outcome::Failure, "fail")].map(|(outcome, verb)| {
                let stop = Stop { has_succeeded: outcome == Outcome::Success, ..site.stop() };
                let are_gone = self.interrupts(Branch::Lanes(state), stop, Number::Argument);
                let body = block![
                    verdict.map(|verdict| Step::SetVerdict(verdict, outcome))
                    => branch(are_gone, block![Step::Leave => site.finish(outcome)], site.running())
                ];
                let conclusion = self.function_of_number(site, verb, site.output, body);
                // Inlined, little is left of the stop. The optimiser sees that by itself only for two lanes.
                let is_forced = (3..=4).contains(&lanes.len());
                self.inline(conclusion, if is_forced { Inlining::Always } else { Inlining::Hint })
            });
        Fork { state, conclusions, verdict, only: None }
    }

    /// A state that has the lanes, and that a keeper comes back to with each lane at its own place.
    pub(super) fn state_of_lanes(&mut self, site: &Site<'_>, lanes: &[LaneId]) -> StateId {
        let state = self.state(site, "", Content::Lanes(lanes.to_vec()));
        self.on_restore(site, block![Step::Take(state), self.restore_lanes(lanes)]);
        state
    }

    fn tick_lanes(
        &self,
        site: &Site<'_>,
        fork: &Fork,
        (counted, background): (&[LaneId], &[LaneId]),
        enough: [Threshold; 2],
        is_entering: bool,
    ) -> Block {
        let can_idle = enough != [Threshold::First; 2];
        let mut steps = Vec::new();
        for (position, &id) in counted.iter().enumerate() {
            let lane = &self.machine.lanes[id];
            if lane.is_stateless() && !is_entering {
                continue;
            }
            let count = |outcome: Outcome| {
                let cause =
                    Report::Decided { node: site.row, child: lane.root, status: outcome.into() };
                let decide = block![cause => fork.conclude(outcome, position + 1)];
                match enough[outcome as usize] {
                    Threshold::First => decide,
                    Threshold::All => NEXT.into(),
                    Threshold::Counted(count, enough) => {
                        block![Step::Advance(count), when(Test::IsAtLeast(count, enough), decide)]
                    }
                }
            };
            let tick =
                poll(Poll::Call(if is_entering { lane.enter } else { lane.resume }), |status| {
                    match status {
                        Status::Success => count(Outcome::Success),
                        Status::Failure => count(Outcome::Failure),
                        Status::Running | Status::Skipped => NEXT.into(),
                    }
                });
            steps.push(when(
                if can_idle && !is_entering { !Test::IsIdle(id) } else { Test::TRUE },
                tick,
            ));
        }
        steps.extend(background.iter().map(|&lane| Step::Call(self.tick_of(lane))));

        let outcome = if enough[0] == Threshold::All { Outcome::Success } else { Outcome::Failure };
        let are_idle = if can_idle {
            Test::All(counted.iter().copied().map(Test::IsIdle).collect())
        } else {
            Test::Always(false)
        };
        block![steps => branch(are_idle, block![Step::Leave => site.finish(outcome)], site.running())]
    }
}
