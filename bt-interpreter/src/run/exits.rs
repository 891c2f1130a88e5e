//! The loop that follows the instructions.

use std::mem;

use pleach_machine::machine::{FunctionId, LaneId, Poll, Reply, RuleCall, StateId};
use pleach_machine::tree;
use pleach_runtime::private::{
    Blind, FullStatus, OnPanic, Place, Probe, Ruling, Stop, Suspended, status_of,
};
use pleach_runtime::{End, Pass, Status};
use pleach_xml::private::{Quorum, checked};

use super::{Frame, Returned, Run};
use crate::code::{Address, Instruction, Restore};
use crate::state::Tallied;
use crate::{Host, Slot};

#[inline]
pub fn full(status: tree::Status) -> FullStatus {
    match status {
        tree::Status::Success => FullStatus::Success,
        tree::Status::Failure => FullStatus::Failure,
        tree::Status::Running => FullStatus::Running,
        tree::Status::Skipped => FullStatus::Skipped,
    }
}

#[inline]
pub fn end(how: pleach_machine::machine::End) -> End {
    match how {
        pleach_machine::machine::End::Success => End::Success,
        pleach_machine::machine::End::Failure => End::Failure,
        pleach_machine::machine::End::Halted => End::Halted,
    }
}

#[inline]
fn either(addresses: &[Address; 2], yes: bool) -> Address {
    addresses[usize::from(!yes)]
}

/// The last address takes all positions that are left.
#[inline]
fn nth(addresses: &[Address], position: usize) -> Address {
    addresses.get(position).or(addresses.last()).copied().unwrap_or_default()
}

impl<H: Host> Run<'_, H> {
    #[inline]
    pub(super) fn call(&mut self, function: FunctionId, probe: impl Probe) -> Returned {
        self.call_with(function, 0, probe)
    }

    #[inline]
    pub(super) fn call_with(
        &mut self,
        function: FunctionId,
        argument: u16,
        probe: impl Probe,
    ) -> Returned {
        let (entry, lane) = self.state.program.code(probe).entries[function];
        self.execute(entry, &mut Frame { argument, ..Frame::new(lane) }, probe)
    }

    #[inline(never)]
    pub(super) fn execute(
        &mut self,
        at: Address,
        frame: &mut Frame,
        probe: impl Probe,
    ) -> Returned {
        self.follow(at, frame, probe)
    }

    /// A jump is a turn of the loop, so only a node within another takes room on the stack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn follow(
        &mut self,
        mut at: Address,
        frame: &mut Frame,
        probe: impl Probe,
    ) -> Returned {
        let code = self.state.program.code(probe);
        let instructions = &code.instructions[..];
        // Where to go on after an `Instruction::Call`, and in which lane.
        let mut caller: Option<(&[Address; 4], LaneId)> = None;
        loop {
            at = match &instructions[at as usize] {
                Instruction::Done => return Returned::Nothing,
                Instruction::Return(reply) => return self.reply(reply, frame),
                Instruction::ReturnStatus(status) => {
                    let Some((next, lane)) = caller.take() else {
                        return Returned::Status(full(*status));
                    };
                    frame.lane = lane;
                    next[*status as usize]
                }
                Instruction::Call(entry, lane, next) if caller.is_none() => {
                    caller = Some((next, mem::replace(&mut frame.lane, *lane)));
                    *entry
                }
                Instruction::Beside(entry, halt, next) => {
                    next[self.enter_beside(*entry, *halt, probe) as usize]
                }
                Instruction::Call(entry, lane, next) | Instruction::Execute(entry, lane, next) => {
                    next[self.execute(*entry, &mut Frame::new(*lane), probe).status() as usize]
                }
                Instruction::Tick(lane, row, next) => {
                    let status = self.host.tick(*row, self.state.data_mut(*lane), self.cx, probe);
                    if let Some(how) = status.end() {
                        self.end_action(*lane, *row, how, None);
                    }
                    next[FullStatus::from(status) as usize]
                }
                Instruction::Control(lane, memory, lanes, next) => {
                    let how = self.step_control(*lane, *memory, lanes, None, probe);
                    next[FullStatus::from(status_of(how)) as usize]
                }
                Instruction::Start(state, row, next) => {
                    let mut word = 0;
                    let is_started = self.host.start(*row, &mut word, self.cx, probe);
                    if is_started {
                        self.state.set_slot(state.lane, Slot::new(*state, word));
                    }
                    either(next, is_started)
                }
                Instruction::Take(state, next) => {
                    self.state.set_slot(state.lane, Slot::new(*state, 0));
                    *next
                }
                Instruction::Leave(lane, next) => {
                    self.state.leave(lane.unwrap_or(frame.lane));
                    *next
                }
                Instruction::IsAmong(lane, states, next) => {
                    either(next, states.contains(&(self.state.index(*lane) as u32)))
                }
                Instruction::HasBit(word, mask, next) => {
                    either(next, self.state.words[*word] & mask != 0)
                }
                Instruction::AskQuorum(word, question, next) => {
                    either(next, frame.answer(*question, &Tallied(self.state.words[*word])))
                }
                Instruction::Verdict(word, [succeeded, failed, open]) => {
                    let counts = Tallied(self.state.words[*word]);
                    match frame.quorum.as_ref().and_then(|quorum| quorum.verdict(&counts)) {
                        Some(true) => *succeeded,
                        Some(false) => *failed,
                        None => *open,
                    }
                }
                Instruction::Script(expr, next) => {
                    either(next, self.host.find(*expr, 0, self.cx, probe).is_some_and(|it| it != 0))
                }
                Instruction::HasMarks(next) => either(next, self.state.has_marks()),
                Instruction::Jump(function) => code.entries[*function].0,
                Instruction::SetArgument(argument, next) => {
                    frame.argument = *argument;
                    *next
                }
                Instruction::Set(word, value, next) => {
                    self.state.words[*word] = *value;
                    *next
                }
                Instruction::IsFound(role, next) => either(next, *frame.found(*role) != 0),
                Instruction::Report(report, next) => {
                    self.report(*report, probe);
                    *next
                }
                Instruction::Step(step, next) => {
                    self.perform(step, frame, probe);
                    *next
                }
                Instruction::If(test, next) => either(next, self.test(test, frame, probe)),
                Instruction::Condition(expr, next) => {
                    either(next, self.host.condition(*expr, self.cx, probe))
                }
                Instruction::Poll(poll, row, next) => {
                    let status = self.poll(poll, probe);
                    next[row.map_or(status, |row| probe.leave(row, status)) as usize]
                }
                Instruction::Select(choice, next) => nth(next, self.choose(choice, frame, probe)),
                Instruction::Resume { lane, first, states } => {
                    let position = self.state.index(*lane).wrapping_sub(*first as usize);
                    states.get(position).copied().unwrap_or_default()
                }
                Instruction::Find(expr, round, next) => {
                    let round = round.map_or(0, |round| self.state.get(round));
                    let found = self.host.find(*expr, round, self.cx, probe);
                    *frame.found(expr.role) = found.unwrap_or(0);
                    either(next, found.is_some())
                }
                Instruction::Arms(expr, next) => {
                    let found = self.host.find(*expr, 0, self.cx, probe);
                    nth(next, found.map_or(usize::MAX, |arm| arm as usize))
                }
                Instruction::Quorum(row, children, thresholds, next) => {
                    let [successes, failures] =
                        (**thresholds).map(|it| self.number(it, frame) as i32);
                    let quorum = Quorum::new(*children, successes, failures);
                    frame.quorum = checked(quorum, probe, *row);
                    either(next, frame.quorum.is_some())
                }
                Instruction::Restore(restore) => match self.restore(restore, frame, probe) {
                    Some(next) => next,
                    None => return Returned::Nothing,
                },
                Instruction::Rule(call, next) => match self.rule(call, probe) {
                    Ruling::True => next[0],
                    Ruling::False => next[1],
                    acted @ (Ruling::Success(_) | Ruling::Failure(_) | Ruling::Running(_)) => {
                        return Returned::Acted(acted.below(call.offset));
                    }
                },
                Instruction::Act(work, offset) => {
                    let status = self.host.work(*work, self.cx, probe);
                    return Returned::Acted(Ruling::acted(status, *offset));
                }
            };
        }
    }

    #[inline]
    fn reply(&mut self, reply: &Reply, frame: &Frame) -> Returned {
        match *reply {
            Reply::Status(status) => Returned::Status(full(status)),
            Reply::Truth(truth) => Returned::Truth(truth),
            Reply::Position(position) => Returned::Position(position as u32),
            Reply::Ends(how) => Returned::Ends(end(how)),
            Reply::Holds(state) => {
                // A clean-up is owed no tick beyond those that it asks for, so it is never pending.
                self.mark(state.lane, frame.stop.with(Pass::Wind), None);
                Returned::Nothing
            }
        }
    }

    #[inline(never)]
    fn poll(&mut self, poll: &Poll, probe: impl Probe) -> FullStatus {
        match poll {
            Poll::Work(expr) => self.host.work(*expr, self.cx, probe).into(),
            Poll::Content(state) | Poll::Entry(state) => self.tick_content(*state, probe),
            Poll::Suspended(state) => self.wake_suspended(*state).into(),
            Poll::Call(function) => self.call(*function, probe).status(),
            Poll::Either { states, resume, .. } if self.state.is_among(states) => {
                self.call(*resume, probe).status()
            }
            Poll::Either { enter, .. } => self.poll(enter, probe),
            Poll::Beside { enter, halt } => {
                self.enter_beside(self.state.program.code(probe).entries[*enter].0, *halt, probe)
            }
            Poll::Rules(call, state) => self.follow_rules(call, *state, probe).into(),
        }
    }

    /// Leaves a suspended state. A node that is to start again gives `Running`.
    pub(super) fn wake_suspended(&mut self, state: StateId) -> Status {
        let how = self.state.slot(state.lane).suspension().unwrap_or(End::Halted);
        self.state.leave(state.lane);
        Suspended(Place { node: 0, how }).status()
    }

    /// The two states have no lanes or variables in common, so only the slot must take turns. If a panic
    /// comes, the one that has the slot is halted, and the other gets it back.
    #[inline(never)]
    fn enter_beside(&mut self, enter: Address, halt: FunctionId, probe: impl Probe) -> FullStatus {
        let lane = self.state.program.machine.functions[halt].lane;
        let old = self.state.slot(lane);
        self.state.leave(lane);
        let mut guard = OnPanic::new((self, old), move |(run, aside)| {
            let machine = &run.state.program.machine;
            let by = machine.node(machine.functions[halt].node).parent;
            run.stop(lane, Stop::below(by, by), Blind);
            run.state.set_slot(lane, *aside);
        });
        let (run, aside) = &mut guard.lent;
        let status = run.execute(enter, &mut Frame::new(lane), probe).status();
        if status == FullStatus::Running {
            *aside = run.state.slot(lane);
            run.state.set_slot(lane, old);
            run.call(halt, probe);
        }
        run.state.set_slot(lane, *aside);
        guard.disarm();
        status
    }

    fn follow_rules(&mut self, call: &RuleCall, state: StateId, probe: impl Probe) -> Status {
        let before = (!self.state.is_idle(state.lane)).then(|| self.state.slot(state.lane).data);
        let (status, action) = self.rule(call, probe).conclude(before, probe);
        self.state
            .set_slot(state.lane, action.map_or_else(Slot::default, |it| Slot::new(state, it)));
        status
    }

    fn rule(&mut self, call: &RuleCall, probe: impl Probe) -> Ruling {
        match self.call(call.function, probe.subtree(call.node)) {
            Returned::Acted(ruling) => ruling,
            Returned::Truth(true) => Ruling::True,
            Returned::Truth(false) | Returned::Nothing | Returned::Status(_) => Ruling::False,
            Returned::Position(_) | Returned::Ends(_) => Ruling::False,
        }
    }

    /// Gives what takes the state, if there is one to take.
    #[cold]
    fn restore(
        &mut self,
        restore: &Restore,
        frame: &mut Frame,
        probe: impl Probe,
    ) -> Option<Address> {
        frame.place = self.state.get::<Option<Place>>(restore.place)?;
        self.state.set(restore.place, None::<Place>);
        if let Some(pending) = restore.pending.filter(|_| frame.place == Place::PENDING) {
            self.state.set_slot(pending.lane, Slot::new(pending, 0));
            return None;
        }
        let node = frame.place.node;
        let position = restore.states.partition_point(|&(row, _)| row < node);
        let &(_, take) = restore.states.get(position).filter(|&&(row, _)| row == node)?;
        probe.enter_path(restore.top, node);
        for (_, restart) in restore.restarts.iter().filter(|(rows, _)| rows.contains(&node)) {
            self.execute(*restart, frame, probe);
        }
        Some(take)
    }
}
