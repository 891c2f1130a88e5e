//! `Uninterruptible`. Its child has a lane of its own, which only a hard stop reaches.

use crate::lower::Lowerer;
use crate::lower::blocks::{block, branch, poll};
use crate::lower::site::{Lowered, Site};
use crate::machine::{Block, Case, Content, End, Output, Pass, Poll, Reply, Step, Test};
use crate::tree::Status;

impl<'t> Lowerer<'t> {
    pub(super) fn uninterruptible(&mut self, site: &Site<'t>) -> Lowered {
        let (lane, child) = self.lane(site.child().row, self.keeper(site), false, Self::node);
        let stop = self.function(site, "stop", Output::Ending, Block::default());
        let state = self.state(site, "", Content::Holder { lanes: vec![lane], stop });
        let tick = Poll::Call(self.tick_of(lane));

        let wind = poll(tick.clone(), |status| match status {
            Status::Running => Reply::Holds(state).into(),
            Status::Success | Status::Skipped => Reply::Ends(End::Success).into(),
            Status::Failure => Reply::Ends(End::Failure).into(),
        });
        let interrupted = branch(Test::PassIs(Pass::Wind), wind, Reply::Holds(state));
        let halted = block![Step::PassOn(lane) => Reply::Ends(End::Halted)];
        self.define(stop, branch(Test::PassIs(Pass::Halt), halted, interrupted));

        let resume = poll(tick, |status| match status {
            Status::Running => site.running(),
            _ => block![Step::Leave => site.finish(status)],
        });
        let resume = self.label(site, "resume", resume);
        let mut lowered =
            Lowered::new(block![Step::Take(state) => resume], vec![Case::new(state, resume)]);
        if let Some(suspend) = self.suspended(site, &mut lowered) {
            let go_on = block![Step::Take(state), self.restore_lanes(&[lane])];
            self.on_restore(site, branch(Test::WasHalted, go_on, block![suspend]));
        }
        let Lowered { readiness, is_readiness_local, .. } = child;
        Lowered { readiness, is_readiness_local, ..lowered }
    }
}
