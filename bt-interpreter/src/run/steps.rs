//! The instructions that change something.

use std::time::Duration;

use pleach_machine::machine::{Instant, Length, Report, Sight, Step, Usage, VariableId};
use pleach_machine::tree::{Outcome, Role, Status};
use pleach_runtime::private::{Command, Deadline, Place, Probe, Watch, jitter};
use pleach_xml::private::{Quorum, millis, time_limit};

use super::exits::{end, full};
use super::stopping::stop_by;
use super::{Frame, Run};
use crate::{Host, Slot};

impl<H: Host> Run<'_, H> {
    #[inline(never)]
    pub(super) fn perform(&mut self, step: &Step, frame: &mut Frame, probe: impl Probe) {
        let machine = &self.state.program.machine;
        match *step {
            Step::Nested(_) => unreachable!("the code has no blocks"),
            Step::Call(function) => _ = self.call(function, probe),
            Step::Report(report) => self.report(report, probe),
            Step::Perform(expr) => self.host.perform(expr, self.cx, probe),

            Step::Take(state) => self.state.set_slot(state.lane, Slot::new(state, 0)),
            Step::Start(state, _) => _ = self.start(state, probe),
            Step::Leave => self.state.leave(frame.lane),
            Step::Suspend(state) => {
                self.state.set_slot(state.lane, Slot::suspended(state, frame.place.how));
            }
            Step::Descend(state) => self.descend(state, probe),
            Step::Abandon(memory) => self.abandon_subtree(memory),

            Step::Halt(ref branch, stop) => self.pass(branch, stop_by(stop), 0, probe.by(stop.by)),
            Step::PassOn(lane) => self.stop(lane, frame.stop, probe),
            Step::PassWithin(lane) => {
                self.stop(lane, frame.stop.within(machine.lanes[lane].root), probe);
            }
            Step::Keep { place, node, how } => {
                let node = node.unwrap_or(frame.place.node);
                self.state.set(place, Some(Place { node, how: how.map_or(frame.place.how, end) }));
            }
            Step::ForgetChild(position) => {
                _ = self.host.command(position, Command::Forget, self.cx)
            }

            Step::Reset(variable) => self.reset(variable),
            Step::Store(bindings) => self.state.set(bindings, *frame.found(Role::Pattern) as u32),
            Step::StoreParameters(bindings, _) => {
                let row = machine.variables[bindings.0].node();
                self.host.start(row, &mut self.state.variable_mut(bindings.0)[0], self.cx, probe);
            }
            Step::SetFlag(flag, ref test) => {
                let answer = self.test(test, frame, probe);
                self.state.set(flag, answer);
            }
            Step::SetVerdict(verdict, outcome) => {
                self.state.set(verdict, Some(outcome == Outcome::Success));
            }
            Step::SetPosition(variable, position) => self.state.set(variable, position as u32),
            Step::Advance(position) => self.state.variable_mut(position.0)[0] += 1,
            Step::Allow(attempts, count) => {
                let count = self.number(count, frame);
                self.state.set(attempts, count as u32);
            }
            Step::CountRound(rounds) => {
                let variable = &machine.variables[rounds.0];
                if self.host.is_counted(variable.node(), variable.usage) {
                    self.state.set(rounds, self.state.get::<u32>(rounds).saturating_add(1));
                }
            }
            Step::StoreLength(stored, ref length) => {
                let length = self.length(length, frame);
                self.state.set(stored, length);
            }
            Step::StoreWake(stored, expr) => {
                self.state.set(stored, self.host.wake_by(expr, Some(self.cx)));
            }
            Step::See(watch, ref sight) => {
                let seen = match sight {
                    Sight::False => Watch::False,
                    Sight::WasFalse => Watch::WasFalse,
                    Sight::Admitted(is_ready) => {
                        Watch::admitting(self.test(is_ready, frame, probe))
                    }
                };
                let seen = self.host.see(machine.variables[watch.0].node(), seen);
                self.state.set(watch, seen);
            }
            Step::NoteTime(_) => frame.noted = self.host.now(self.cx),
            Step::StartTimer(timer, from, ref length) => {
                let length = self.length(length, frame);
                self.state.set(timer, Deadline::after(self.instant(from, frame), length));
            }
            Step::CancelTimer(timer) => self.state.set(timer, Deadline::NEVER),
            Step::Tally(_, _, Status::Running) => {}
            Step::Tally(_, _, Status::Skipped) => frame.quorum.iter_mut().for_each(Quorum::skip),
            Step::Tally(tally, position, status @ (Status::Success | Status::Failure)) => {
                self.state.tally(tally, position, status == Status::Success);
            }
        }
    }

    #[inline]
    pub(super) fn instant(&self, instant: Instant, frame: &Frame) -> Duration {
        match instant {
            Instant::Now => self.host.now(self.cx),
            Instant::Noted => frame.noted,
        }
    }

    fn reset(&mut self, id: VariableId) {
        let variable = &self.state.program.machine.variables[id];
        self.state.variable_mut(id).fill(0);
        if matches!(variable.usage, Usage::Memory(_) | Usage::Control) {
            self.host.forget(variable.node());
        }
    }

    fn length(&mut self, length: &Length, frame: &mut Frame) -> Duration {
        match *length {
            Length::Literal(length) => length,
            Length::Computed(expr) => self.host.length(expr, self.cx),
            Length::Stored(stored) => self.state.get(stored),
            Length::Found { zero_is_endless: true } => {
                time_limit(*frame.found(Role::Length) as u32)
            }
            Length::Found { zero_is_endless: false } => millis(*frame.found(Role::Length) as u32),
            Length::Jittered(_, ref lengths) => {
                let [every, spread] = lengths.each_ref().map(|length| self.length(length, frame));
                jitter(every, spread, self.host.draw(self.cx))
            }
        }
    }

    #[inline]
    pub(super) fn report(&self, report: Report, probe: impl Probe) {
        match report {
            Report::Entered(row) => probe.enter(row),
            Report::Returned(row, status) => _ = probe.leave(row, full(status)),
            Report::StillRunning(lane) => self.view().report(lane, probe),
            Report::TimedOut(row) => probe.timed_out(row),
            Report::Lapsed(row) => probe.lapsed(row),
            Report::Decided { node, child, status } => {
                probe.decided(node, child, full(status).status());
            }
        }
    }
}
