//! `IfThenElse` and `WhileDoElse`, in which the first child's result decides on another.

use crate::lower::Lowerer;
use crate::lower::blocks::{block, branch, poll, when};
use crate::lower::site::{Lowered, Site};
use crate::lower::stopping::UNTICKED;
use crate::machine::{Branch, Case, Poll, Report, Step, Stop, Test, Wake};
use crate::tree::{Outcome, Status};

impl<'t> Lowerer<'t> {
    pub(super) fn if_then_else(&mut self, site: &Site<'t>) -> Lowered {
        let branches = site.children().split_off(1);
        let entries: Vec<_> = branches.iter().map(|branch| self.declare(branch, "enter")).collect();
        let edges = Outcome::BOTH.into_iter().zip(&entries);
        let mut condition = self
            .node(&edges.fold(site.child(), |child, (outcome, &entry)| child.on(outcome, entry)));
        for (branch, entry) in branches.iter().zip(entries) {
            let branch = self.node(branch);
            self.define(entry, branch.enter);
            condition.cases.extend(branch.cases);
        }
        Lowered::new(condition.enter, condition.cases)
    }

    /// While the condition runs, so may a branch. A holder's mark says whether the condition was skipped.
    /// If it was not, it has chosen the other branch.
    pub(super) fn while_do_else(&mut self, site: &Site<'t>) -> Lowered {
        let lanes = self.lanes(&site.clone().interruptible(true), &site.children());
        let (state, condition, branches) =
            (self.state_of_lanes(site, &lanes), lanes[0], &lanes[1..]);
        let finish = |status| block![(status != Status::Running).then_some(Step::Leave) => site.finish(status)];

        let choices = [
            ("then", Status::Success, branches.first()),
            ("otherwise", Status::Failure, branches.get(1)),
            ("skip", Status::Skipped, None),
        ];
        let [then, otherwise, skip] = choices.map(|(verb, status, taken)| {
            let stop = Stop { has_succeeded: status == Status::Skipped, ..site.stop() };
            let others = branches.iter().filter(|&lane| Some(lane) != taken).map(|&lane| {
                let is_gone = self.interrupts(Branch::Lane(lane), stop, UNTICKED);
                when((!Test::IsIdle(lane)).and(!is_gone), site.running())
            });
            let cleared = Vec::from_iter(others);
            let tick = taken.map(|&lane| poll(Poll::Call(self.tick_of(lane)), finish));
            self.label(site, verb, block![cleared => tick.unwrap_or_else(|| finish(status))])
        });
        let decide = poll(Poll::Call(self.tick_of(condition)), |status| match status {
            Status::Success => then.into(),
            Status::Failure => otherwise.into(),
            Status::Skipped => skip.into(),
            Status::Running => {
                block![Vec::from_iter(branches.iter().copied().map(Report::StillRunning)) => site.running()]
            }
        });
        let was_skipped =
            if self.machine.skips { Test::AwaitsSuccess } else { Test::Always(false) };
        let waits = branches.iter().zip([otherwise, then]).map(|(&lane, other)| {
            when(Test::IsAwaited(lane, site.row), branch(was_skipped.clone(), skip, other))
        });
        let resume = self.label(site, "resume", block![Vec::from_iter(waits) => decide]);
        self.need(site, &state.into(), Wake::PollIf(Test::IsIdle(condition)));
        Lowered::new(block![Step::Take(state) => resume], vec![Case::new(state, resume)])
    }
}
