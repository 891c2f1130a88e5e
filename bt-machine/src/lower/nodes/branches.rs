//! `IfThenElse`, `WhileDoElse` and `TryCatch`, in which one child's result decides on another.

use crate::lower::Lowerer;
use crate::lower::blocks::{block, poll, when};
use crate::lower::site::{Lowered, Site};
use crate::lower::stopping::UNTICKED;
use crate::machine::{Block, Branch, Case, LaneId, Poll, Report, Step, Test, Wake};
use crate::tree::{Outcome, Role, Setting, Skips, Status};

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

    /// While the condition runs, so may a branch. After waiting for a holder, it asks again.
    pub(super) fn while_do_else(&mut self, site: &Site<'t>) -> Lowered {
        let lanes = self.lanes(&site.clone().interruptible(true), &site.children());
        let (state, condition, branches) =
            (self.state_of_lanes(site, &lanes), lanes[0], &lanes[1..]);
        let mut interrupt = |&lane: &LaneId| {
            block![when(
                !self.interrupts(Branch::Lane(lane), site.stop(), UNTICKED),
                site.running()
            )]
        };
        let interruptions: Vec<_> = branches.iter().map(|lane| (*lane, interrupt(lane))).collect();

        let finish = |status| block![(status != Status::Running).then_some(Step::Leave) => site.finish(status)];
        let take = |taken: Option<&LaneId>, otherwise| {
            let others = interruptions.iter().filter(|(lane, _)| Some(lane) != taken);
            let cleared = Vec::from_iter(
                others.map(|(lane, interrupt)| when(!Test::IsIdle(*lane), interrupt.clone())),
            );
            block![cleared => taken.map_or_else(|| finish(otherwise), |&lane| poll(Poll::Call(self.tick_of(lane)), finish))]
        };
        let decide = poll(Poll::Call(self.tick_of(condition)), |status| match status {
            Status::Success => take(branches.first(), status),
            Status::Failure => take(branches.get(1), status),
            Status::Skipped => take(None, status),
            Status::Running => {
                block![Vec::from_iter(branches.iter().copied().map(Report::StillRunning)) => site.running()]
            }
        });
        let waits = interruptions
            .iter()
            .map(|(lane, interrupt)| when(Test::IsAwaited(*lane, site.row), interrupt.clone()));
        let resume = self.label(site, "resume", block![Vec::from_iter(waits) => decide]);
        self.need(site, &state.into(), Wake::PollIf(Test::IsIdle(condition)));
        Lowered::new(block![Step::Take(state) => resume], vec![Case::new(state, resume)])
    }

    pub(super) fn try_catch(
        &mut self,
        site: &Site<'t>,
        on_halt: Setting<bool>,
        skips: Skips,
    ) -> Lowered {
        let (caught, mut children) = (self.declare(site, "catch"), site.children());
        let Some(catch) = children.pop() else { return Lowered::instant(site.fail()) };
        let children =
            children.into_iter().map(|child| child.on(Status::Failure, caught)).collect();
        let mut tried = self.chain(site, children, Outcome::Success, skips, None);

        let is_wanted = match on_halt {
            Setting::Fixed(false) => {
                let catch = self.scoped(site, catch, None, |status| {
                    (status != Status::Failure).then(|| site.fail())
                });
                self.define(caught, catch.enter);
                return Lowered::new(tried.enter, [tried.cases, catch.cases].concat());
            }
            Setting::Fixed(true) => Test::Reaches(site.row),
            Setting::Key => Test::Reaches(site.row).and(Test::Script(site.expr(Role::Flag))),
        };
        // A halt must come back from its tick of the catch, which therefore has a lane of its own.
        let lanes = self.lanes(&site.clone().interruptible(true), std::slice::from_ref(&catch));
        let state = self.state_of_lanes(site, &lanes);
        let resume: Block = poll(Poll::Call(self.tick_of(lanes[0])), |status| match status {
            Status::Running => site.running(),
            _ => block![Step::Leave => site.fail()],
        });
        let resume = self.label(site, "resume", resume);
        self.define(caught, block![Step::Take(state) => resume]);
        self.hook(site, site.row + 1..catch.row, is_wanted, vec![Step::TickOnce(lanes[0])]);
        tried.cases.push(Case::new(state, resume));
        tried
    }
}
