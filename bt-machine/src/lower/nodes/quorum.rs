//! `Parallel` and `ParallelAll` of XML, whose thresholds may be keys.

use super::scripts::with_number;
use crate::lower::Lowerer;
use crate::lower::blocks::{NEXT, block, branch, poll, when};
use crate::lower::site::{Lowered, Site};
use crate::machine::{Block, Case, Exit, Poll, Quorum, Step, Tally, Test, Usage, Wake};
use crate::tree::Outcome::{Failure, Success};
use crate::tree::{Role, Setting, Status};

impl<'t> Lowerer<'t> {
    /// A child that is skipped has not finished, and is entered again in the next tick.
    pub(super) fn quorum(
        &mut self,
        site: &Site<'t>,
        successes: Option<Setting<i32>>,
        failures: Setting<i32>,
    ) -> Lowered {
        let lanes =
            self.lanes_by(&site.clone().interruptible(true), &site.children(), Self::pending);
        let (fork, tally) =
            (self.fork(site, &lanes), Tally(self.progress(site, Usage::Tally(lanes.len()))));
        let (ask, is_open) = (
            |question| Test::Quorum(tally, question),
            |position| !Test::IsTallied(tally, position),
        );

        let mut steps = Vec::new();
        for (position, &lane) in lanes.iter().enumerate() {
            let tick = poll(Poll::Call(self.tick_of(lane)), |status| match status {
                Status::Running => NEXT.into(),
                _ => block![Step::Tally(tally, position, status)],
            });
            steps.push(when(is_open(position), tick));
            if successes.is_some() {
                steps.push(when(ask(Quorum::HasSucceeded), fork.conclude(Success, position + 1)));
                steps.push(when(ask(Quorum::HasFailed), fork.conclude(Failure, position + 1)));
            }
        }
        steps.push(when(
            ask(Quorum::IsSkipped),
            block![Step::Leave => site.finish(Status::Skipped)],
        ));
        if successes.is_none() {
            let [success, failure] =
                [Success, Failure].map(|outcome| fork.conclude(outcome, lanes.len()));
            steps.push(when(
                ask(Quorum::IsComplete),
                branch(ask(Quorum::HasTooManyFailures), failure, success),
            ));
        }

        let faulty = || fork.conclude(Failure, 0);
        let tick = with_number(
            site,
            Role::Successes,
            successes.unwrap_or(Setting::Fixed(-1)),
            faulty(),
            |successes| {
                with_number(site, Role::Failures, failures, faulty(), |failures| {
                    let blocks = Box::new([block![steps => site.running()], faulty()]);
                    Block::from(Exit::Quorum(tally, [successes, failures], blocks))
                })
            },
        );
        let resume = self.label(site, "resume", block![fork.waits(site) => tick]);
        let is_due = lanes
            .iter()
            .enumerate()
            .map(|(position, &lane)| Test::IsIdle(lane).and(is_open(position)));
        self.need(site, &fork.state.into(), Wake::PollIf(Test::Any(is_due.collect())));
        Lowered::new(
            block![Step::Reset(tally.0), fork.begin() => resume],
            vec![Case::new(fork.state, resume)],
        )
    }
}
