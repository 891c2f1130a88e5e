//! `Finally`, whose clean-up goes on working while it is stopped.

use crate::lower::Lowerer;
use crate::lower::blocks::{block, branch, poll};
use crate::lower::site::{Lowered, Site};
use crate::machine::{
    Block, Case, Content, End, FunctionId, Inlining, LaneId, Output, Pass, Poll, Reply, StateId,
    Step, Test, Usage, Verdict,
};
use crate::tree::{Outcome, Status};

/// One of the two children.
#[derive(Clone, Copy)]
pub struct Phase {
    pub lane: LaneId,
    pub state: StateId,
    pub stop: FunctionId,
}

impl<'t> Lowerer<'t> {
    pub(super) fn finally(&mut self, site: &Site<'t>) -> Lowered {
        let Some([main, cleanup]) = self.phases(site) else { return Lowered::instant(site.fail()) };
        // What `main` came to. It has none if that was stopped.
        let result = Verdict(self.progress(site, Usage::Result));

        let clean_up = poll(Poll::Call(self.tick_of(cleanup.lane)), |status| match status {
            Status::Running => site.running(),
            _ => block![Step::Leave => site.succeed_if(Test::HasSucceeded(result))],
        });
        let clean_up = self.label(site, "clean_up", clean_up);
        let work = poll(Poll::Call(self.tick_of(main.lane)), |status| {
            let outcome =
                if status == Status::Failure { Outcome::Failure } else { Outcome::Success };
            match status {
                Status::Running => site.running(),
                _ => {
                    block![Step::SetVerdict(result, outcome), Step::Take(cleanup.state) => clean_up]
                }
            }
        });
        let work = self.label(site, "resume", work);
        self.define_stops(site, main, cleanup, result);

        let cases = vec![Case::new(main.state, work), Case::new(cleanup.state, clean_up)];
        let enter = block![Step::Reset(result.0), Step::Take(main.state) => work];
        self.restoring_phases(site, [main, cleanup], result, Lowered::new(enter, cases))
    }

    /// `main`, and the clean-up. Their functions for a stop are yet to be defined.
    pub(super) fn phases(&mut self, site: &Site<'t>) -> Option<[Phase; 2]> {
        let [main, cleanup] = self.lanes(site, &site.children())[..] else { return None };
        Some([(main, "Main", "stop"), (cleanup, "Cleanup", "stop_cleanup")].map(
            |(lane, phase, verb)| {
                let stop = self.function(site, verb, Output::Ending, Block::default());
                let state = self.state(site, phase, Content::Holder { lanes: vec![lane], stop });
                Phase { lane, stop, state }
            },
        ))
    }

    /// Has a keeper come back to the clean-up if `main` has a `result`, and else to `main`.
    pub(super) fn restoring_phases(
        &mut self,
        site: &Site<'_>,
        [main, cleanup]: [Phase; 2],
        result: Verdict,
        mut lowered: Lowered,
    ) -> Lowered {
        if let Some(suspend) = self.suspended(site, &mut lowered) {
            let restore =
                |phase: Phase| block![Step::Take(phase.state), self.restore_lanes(&[phase.lane])];
            let unfinished = branch(Test::HasResult(result), restore(cleanup), restore(main));
            self.on_restore(site, branch(Test::WasHalted, unfinished, block![suspend]));
        }
        lowered
    }

    fn define_stops(&mut self, site: &Site<'_>, main: Phase, cleanup: Phase, result: Verdict) {
        let ends = |how| Block::from(Reply::Ends(how));
        let finished = branch(Test::HasSucceeded(result), ends(End::Success), ends(End::Failure));
        let ended = branch(Test::HasResult(result), finished, ends(End::Halted));
        // After an unfinished `main` the clean-up is to run again, so its place is not kept.
        let halt = branch(
            Test::HasResult(result),
            block![Step::PassOn(cleanup.lane)],
            block![Step::PassWithin(cleanup.lane)],
        );
        let settle = branch(
            Test::PassIs(Pass::Halt),
            block![halt => ends(End::Halted)],
            branch(Test::IsIdle(cleanup.lane), ended, Reply::Holds(cleanup.state)),
        );
        let settle = self.function(site, "settle", Output::Ending, settle);
        self.inline(settle, Inlining::Splice);

        let tick = block![Step::Call(self.tick_of(cleanup.lane)) => settle];
        self.define(cleanup.stop, branch(Test::PassIs(Pass::Wind), tick.clone(), settle));
        let is_left = Test::PassIs(Pass::Release).or(!Test::IsIdle(main.lane));
        let begin = block![Step::Take(cleanup.state) => tick];
        self.define(
            main.stop,
            block![Step::PassOn(main.lane) => branch(is_left, Reply::Holds(main.state), begin)],
        );
    }
}
