//! The instructions that are true or false.

use pleach_machine::machine::{self, Quorum, Test, VariableId};
use pleach_machine::tree::Role;
use pleach_runtime::private::{Command, Count, FullStatus, Probe, Watch, has_round};
use pleach_runtime::{End, Pass};

use super::stopping::keeps;
use super::{Frame, Returned, Run};
use crate::Host;
use crate::state::Tallied;

impl<H: Host> Run<'_, H> {
    #[inline(never)]
    pub(super) fn test(&mut self, test: &Test, frame: &mut Frame, probe: impl Probe) -> bool {
        match *test {
            Test::Not(ref test) => !self.test(test, frame, probe),
            Test::All(ref tests) => tests.iter().all(|test| self.test(test, frame, probe)),
            Test::Any(ref tests) => tests.iter().any(|test| self.test(test, frame, probe)),
            Test::Call(function) => matches!(self.call(function, probe), Returned::Truth(true)),
            Test::Reported(row, ref test) => probe.leave(row, self.test(test, frame, probe)),

            Test::Condition(expr) => self.host.condition(expr, self.cx, probe),
            Test::Script(expr) => self.host.find(expr, 0, self.cx, probe).is_some_and(|it| it != 0),
            Test::Found(role) => *frame.found(role) != 0,
            Test::HasChanged(bindings) => {
                self.state.get::<u32>(bindings) != *frame.found(Role::Pattern) as u32
            }

            Test::AwaitsSuccess => self.view().mark(frame.lane).has_succeeded(),
            Test::Starts(state) => self.start(state, probe),
            Test::IsSubtreeReady(memory, ref lanes) => {
                self.call_subtree(memory, lanes, Command::IsReady, probe) == FullStatus::Success
            }
            Test::IsChildReady(position) => {
                self.host.command(position, Command::IsReady, self.cx) == FullStatus::Success
            }
            Test::SubtreeHasEvent(memory, ref lanes) => {
                self.call_subtree(memory, lanes, Command::Look, probe) == FullStatus::Success
            }
            Test::ChildHasEvent(position) => {
                self.host.command(position, Command::Look, self.cx) == FullStatus::Success
            }
            Test::Interrupts(ref branch, stop, ticked) => {
                let ticked = self.number(ticked, frame);
                self.interrupt(branch, stop, ticked as usize, probe)
            }

            Test::MakesWay(stop, chosen) => self.make_way(frame.lane, stop, chosen, probe),

            Test::PassIs(machine::Pass::Halt) => frame.stop.pass == Pass::Halt,
            Test::PassIs(machine::Pass::Release) => frame.stop.pass == Pass::Release,
            Test::PassIs(machine::Pass::Wind) => frame.stop.pass == Pass::Wind,
            Test::Reaches(row) => frame.stop.reaches(row),
            Test::Keeps(keeper) => keeps(frame.stop, Some(keeper)),
            Test::WasHalted => frame.place.how == End::Halted,

            Test::TakesAnother(attempts) => self
                .guess(attempts.0)
                .unwrap_or_else(|| self.state.variable_mut(attempts.0)[0].take_another()),
            Test::IsBelow(rounds, limit) => {
                let limit = self.number(limit, frame) as i32;
                self.guess(rounds.0).unwrap_or_else(|| has_round(self.state.get(rounds), limit))
            }
            Test::IsUp(timer, at) => {
                let (row, now) = (self.view().node_of(timer.0), self.instant(at, frame));
                self.host.has_passed(row, self.state.get(timer), now)
            }
            Test::Fires(watch, ref is_ready) => {
                let mut seen: Watch = self.state.get(watch);
                let is_ready = self.test(is_ready, frame, probe);
                let fires = self.host.fires(self.view().node_of(watch.0), &mut seen, is_ready);
                self.state.set(watch, seen);
                fires
            }
            Test::Quorum(tally, question) => {
                frame.answer(question, &Tallied(self.state.get(tally)))
            }

            Test::Always(_)
            | Test::IsAmong(_)
            | Test::IsIdle(_)
            | Test::Holds(_)
            | Test::IsAwaited(..)
            | Test::HasPlace(_)
            | Test::IsParked(_)
            | Test::IsSet(_)
            | Test::HasResult(_)
            | Test::HasSucceeded(_)
            | Test::IsAtLeast(..)
            | Test::IsZero(_)
            | Test::IsTallied(..) => self.view().answer(test) == Some(true),
        }
    }

    /// Whether there is another round, if the host does not count them.
    fn guess(&mut self, count: VariableId) -> Option<bool> {
        let variable = &self.state.program.machine.variables[count];
        (!self.host.is_counted(variable.node(), variable.usage))
            .then(|| self.host.has_more(variable.node()))
    }
}

impl Frame {
    #[inline(always)]
    pub(super) fn answer(&self, question: Quorum, counts: &Tallied) -> bool {
        self.quorum.as_ref().is_some_and(|quorum| match question {
            Quorum::HasSucceeded => quorum.verdict(counts) == Some(true),
            Quorum::HasFailed => quorum.verdict(counts) == Some(false),
            Quorum::IsSkipped => quorum.is_skipped(),
            Quorum::IsComplete => quorum.verdict_of_all(counts).is_some(),
            Quorum::HasTooManyFailures => quorum.verdict_of_all(counts) == Some(false),
        })
    }
}
