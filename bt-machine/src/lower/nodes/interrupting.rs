//! The `ReactiveSequence` and `ReactiveFallback` of XML, which wait for a later child that holds.
//!
//! An earlier child may have begun to run by then, so each child has a lane of its own, unless
//! only the last can run.

use crate::lower::Lowerer;
use crate::lower::blocks::{NEXT, block, branch, poll, when};
use crate::lower::site::{Lowered, Site};
use crate::lower::stopping::UNTICKED;
use crate::machine::{
    Block, Branch, Case, FunctionId, Inlining, LaneId, Output, Poll, Reply, Report, Step, Stop,
    Test, Wake,
};
use crate::tree::{Op, Outcome, Pace, Skips, Status};

/// What a child needs of the lanes after its own. Each function goes on to that for the next lane.
#[derive(Clone, Copy)]
struct Later {
    are_running: FunctionId,
    /// Interrupts them, and gives `Running`.
    displace: FunctionId,
}

impl<'t> Lowerer<'t> {
    /// The mark's result says whether the node has one of its own, or a child that runs.
    pub(super) fn interrupting(
        &mut self,
        site: &Site<'t>,
        onward: Outcome,
        skips: Skips,
    ) -> Lowered {
        let children = site.children();
        // An edit may let an earlier child run, and a save must load then too.
        let has_one_lane = |child: &Site<'_>| {
            !self.options.is_loaded && child.rows().all(|row| never_runs(self.tree.op(row)))
        };
        if children.iter().rev().skip(1).all(has_one_lane) {
            return self.reactive(site, onward, skips, children.len() > 1);
        }
        let (acted, decisive) = (self.acted(site, skips), Status::from(onward.opposite()));
        let lanes = self.lanes(&site.clone().interruptible(true), &children);
        let state = self.state_of_lanes(site, &lanes);
        self.need(site, &state.into(), Wake::PollIf(Test::IsIdle(lanes[0])));

        let finish = block![Step::Leave => site.finish(decisive)];
        let stop = Stop { has_succeeded: true, ..site.stop() };
        let are_gone = self.interrupts(Branch::Lanes(state), stop, UNTICKED);
        let conclude =
            self.label(site, "conclude", branch(are_gone, finish.clone(), site.running()));

        let (mut steps, mut waits, mut later) = (Vec::new(), Vec::new(), None::<Later>);
        for (child, &lane) in children.iter().zip(&lanes).rev() {
            let stop_later = |status, then: Option<FunctionId>| {
                let cause = Report::Decided { node: site.row, child: child.row, status };
                later.map(|later| {
                    let then = then.unwrap_or(later.displace);
                    when(Test::Call(later.are_running), block![cause => then])
                })
            };
            let tick = self.tick_of(lane);
            if child.rows().len() == 1 {
                // The optimiser takes a call that follows many conditions for a rare one.
                self.inline(tick, Inlining::Always);
            }
            steps.push(Step::Nested(poll(Poll::Call(tick), |status| match status {
                Status::Running => block![stop_later(status, None) => site.running()],
                Status::Skipped => NEXT.into(),
                _ if status == decisive => {
                    block![stop_later(status, Some(conclude)) => finish.clone()]
                }
                _ => block![acted.set(Test::TRUE)],
            })));
            if !self.machine.lanes[lane].is_stateless() {
                let is_gone = self.interrupts(Branch::Lane(lane), site.stop(), UNTICKED);
                let interrupt = block![when(!is_gone, site.running())];
                let passed_over = block![Report::StillRunning(lane)];
                waits.push(Step::Nested(branch(
                    Test::IsAwaited(lane, site.row),
                    interrupt.clone(),
                    passed_over,
                )));
                later = Some(self.later(site, lane, interrupt, later));
            }
        }
        steps.extend(acted.set(Test::Always(false)));
        steps.reverse();
        waits.reverse();

        let tick = self.in_turn(site, steps, block![Step::Leave => acted.finish(site, onward)]);
        let (tick, wait) =
            (self.label(site, "poll", tick), self.in_turn(site, waits, site.running()));
        let resume = branch(site.is_waiting(), branch(Test::AwaitsSuccess, conclude, wait), tick);
        let resume = self.label(site, "resume", resume);
        Lowered::new(block![Step::Take(state) => tick], vec![Case::new(state, resume)])
    }

    /// `lane`, and those that come `next`.
    fn later(
        &mut self,
        site: &Site<'_>,
        lane: LaneId,
        interrupt: Block,
        next: Option<Later>,
    ) -> Later {
        let others = next.map_or(Reply::Truth(false).into(), |it| Block::from(it.are_running));
        let are_running = branch(Test::IsIdle(lane), others, Reply::Truth(true));
        let are_running = self.function(site, "are_running", Output::Truth, are_running);
        let others = next.map_or_else(|| site.running(), |it| it.displace.into());
        let displace = block![when(!Test::IsIdle(lane), interrupt) => others];
        Later { are_running, displace: self.label(site, "displace", displace) }
    }
}

/// Whether it finishes in the tick that enters it, if its children do. It errs towards no.
fn never_runs(op: &Op) -> bool {
    matches!(
        op,
        Op::Condition
            | Op::Script { .. }
            | Op::Constant(_)
            | Op::Scripted(_)
            | Op::Map { .. }
            | Op::Chain { pace: Pace::Plain, .. }
    )
}
