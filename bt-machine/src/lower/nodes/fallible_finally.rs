//! The `Finally` of XML. It fails if its clean-up does, and a stop gives that one tick, or a limited time.

use super::finally::Phase;
use super::timed::{is_up, start};
use crate::lower::Lowerer;
use crate::lower::blocks::{NEXT, block, branch, poll, when};
use crate::lower::site::{Lowered, Site};
use crate::machine::{
    Block, Branch, Case, End, Flag, Inlining, Need, Number, Output, Pass, Poll, Reply, States,
    Step, Test, Usage, Verdict, Wake,
};
use crate::tree::{Length, Outcome, Status};

/// The time that a stop leaves the clean-up.
struct Grace {
    /// For when the node is entered.
    clear: Vec<Step>,
    /// Starts the time, unless an earlier pass has.
    begin: Option<Step>,
    lasts: Test,
    /// Keeps the time from coming back, as it could in a proof.
    end: Option<Step>,
}

impl<'t> Lowerer<'t> {
    pub(super) fn fallible_finally(
        &mut self,
        site: &Site<'t>,
        halt_timeout: Option<Length>,
    ) -> Lowered {
        // A place is restored from the outside in, so this comes before the children.
        let (is_fresh, time) = (
            Flag(self.local(site, Usage::IsFresh)),
            halt_timeout.map(|length| {
                (self.timer(site), Verdict(self.local(site, Usage::Verdict)), length)
            }),
        );
        let mut grace = match time {
            None => Grace { clear: Vec::new(), begin: None, lasts: Test::Always(false), end: None },
            Some((timer, is_stopping, length)) => {
                let started =
                    start(site, timer, length, false, NEXT.into(), block![Step::Reset(timer.0)]);
                let begin = block![Step::SetVerdict(is_stopping, Outcome::Failure), started];
                Grace {
                    clear: vec![Step::Reset(is_stopping.0), Step::CancelTimer(timer)],
                    begin: Some(when(!Test::HasResult(is_stopping), begin)),
                    lasts: !is_up(timer),
                    end: Some(Step::Reset(timer.0)),
                }
            }
        };
        grace.clear.push(Step::SetFlag(is_fresh, Test::Always(false)));
        self.on_resume(site, block![grace.clear.clone()]);

        let Some([main, cleanup]) = self.phases(site) else { return Lowered::instant(site.fail()) };
        // The node's own needs do not count while it is interrupted, and those of the clean-up do.
        let lane = &mut self.machine.lanes[cleanup.lane];
        let states = States { lane: cleanup.lane, indices: 1..lane.states.len() };
        let timer = time.filter(|_| !states.is_empty()).map(|(timer, ..)| timer);
        lane.needs.extend(timer.map(|it| Need { states, node: site.row, wake: Wake::At(it) }));

        // What `main` came to. It has none if that was stopped or skipped.
        let result = Verdict(self.progress(site, Usage::Result));
        let finish = site.succeed_if(Test::HasSucceeded(result));
        let finish = match self.machine.skips {
            true => branch(Test::HasResult(result), finish, site.finish(Status::Skipped)),
            false => finish,
        };
        let clean_up = poll(Poll::Call(self.tick_of(cleanup.lane)), |status| match status {
            Status::Running => site.running(),
            Status::Failure => block![Step::Leave => site.fail()],
            Status::Success | Status::Skipped => block![Step::Leave => finish.clone()],
        });
        let clean_up = self.label(site, "clean_up", clean_up);
        let after = |outcome: Option<Outcome>| block![outcome.map(|it| Step::SetVerdict(result, it)), Step::Take(cleanup.state) => clean_up];
        let work = |skipped: Block| {
            poll(Poll::Call(self.tick_of(main.lane)), |status| match status {
                Status::Running => site.running(),
                Status::Success => after(Some(Outcome::Success)),
                Status::Failure => after(Some(Outcome::Failure)),
                Status::Skipped => skipped.clone(),
            })
        };
        let (first, later) =
            (work(block![Step::Leave => site.finish(Status::Skipped)]), work(after(None)));
        let later = self.label(site, "resume", later);
        self.define_short_stops(site, [main, cleanup], result, is_fresh, &grace);

        let cases = vec![Case::new(main.state, later), Case::new(cleanup.state, clean_up)];
        let enter = block![grace.clear, Step::Reset(result.0), Step::Take(main.state) => first];
        self.restoring_phases(site, [main, cleanup], result, Lowered::new(enter, cases))
    }

    /// The clean-up begins in the very pass that ends `main`, so that a branch in which nothing holds is
    /// stopped from left to right. `is_fresh` then keeps the next pass from giving it a second tick.
    fn define_short_stops(
        &mut self,
        site: &Site<'_>,
        [main, cleanup]: [Phase; 2],
        result: Verdict,
        is_fresh: Flag,
        grace: &Grace,
    ) {
        let settle = branch(
            Test::IsIdle(cleanup.lane),
            Reply::Ends(End::Halted),
            Reply::Holds(cleanup.state),
        );
        let settle = self.function(site, "settle", Output::Ending, settle);
        self.inline(settle, Inlining::Splice);
        let tick = Step::Call(self.tick_of(cleanup.lane));
        let is_graced = (!Test::PassIs(Pass::Halt)).and(grace.lasts.clone());

        // After an unfinished `main` the clean-up is to run again, so its place is not kept.
        let pass_on = branch(
            Test::HasResult(result),
            block![Step::PassOn(cleanup.lane)],
            block![Step::PassWithin(cleanup.lane)],
        );
        let is_second_pass = Test::PassIs(Pass::Wind).and(Test::IsSet(is_fresh));
        self.define(cleanup.stop, block![
            when(is_second_pass, block![Step::SetFlag(is_fresh, Test::Always(false)) => settle]),
            when(!Test::PassIs(Pass::Release), block![Step::SetFlag(is_fresh, Test::Always(false))]),
            grace.begin.clone(),
            when(is_graced.clone(), block![when(Test::PassIs(Pass::Wind), block![tick.clone()]) => settle]),
            grace.end.clone(),
            pass_on
            => settle
        ]);

        let is_gone = self.interrupts(Branch::Lane(cleanup.lane), site.stop(), Number::Literal(1));
        self.define(
            main.stop,
            block![
                Step::PassOn(main.lane),
                when(!Test::IsIdle(main.lane), Reply::Holds(main.state)),
                Step::Take(cleanup.state),
                Step::SetFlag(is_fresh, Test::PassIs(Pass::Release)),
                grace.begin.clone(),
                tick,
                when(is_graced, settle),
                grace.end.clone(),
                when(Test::PassIs(Pass::Halt), block![Step::PassWithin(cleanup.lane) => settle])
                => branch(is_gone, Reply::Ends(End::Halted), Reply::Holds(cleanup.state))
            ],
        );
    }
}
