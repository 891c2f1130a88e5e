//! Calls, of which the start is copied into the caller.
//!
//! In most ticks a child only asks a condition, or finds its state and ticks an action that goes on running.
//! None of that touches the frame, so it needs no call. The call begins where the copy ends.

use pleach_machine::machine::{FunctionId, LaneId, Reply};
use pleach_machine::tree::Status;

use super::assemble::Assembler;
use super::{Address, Instruction};

/// How many instructions of one call are copied, so that code grows in line with the tree.
const BUDGET: usize = 24;

#[derive(Clone, Copy)]
pub(super) enum Callee {
    InThisFrame(LaneId),
    InOwnFrame(LaneId),
    /// With the function that halts what was running.
    Beside(FunctionId),
}

struct Call {
    callee: Callee,
    /// What follows each status.
    next: [Address; 4],
    budget: usize,
}

impl Assembler<'_> {
    pub(super) fn call(&mut self, at: Address, callee: Callee, next: [Address; 4]) -> Address {
        self.copy(at, &mut Call { callee, next, budget: BUDGET })
    }

    /// A copy of a function that gives a truth, if that only asks after a few lanes.
    pub(super) fn question(&mut self, at: Address, next: [Address; 2]) -> Option<Address> {
        self.only_asks(at, &mut { BUDGET }).then(|| self.copy_question(at, next))
    }

    fn only_asks(&self, at: Address, budget: &mut usize) -> bool {
        match self.instructions[at as usize] {
            Instruction::Return(Reply::Truth(_)) => true,
            Instruction::IsAmong(_, _, to) if *budget > 0 => {
                *budget -= 1;
                to.iter().all(|&it| self.only_asks(it, budget))
            }
            _ => false,
        }
    }

    fn copy_question(&mut self, at: Address, next @ [yes, no]: [Address; 2]) -> Address {
        match self.instructions[at as usize] {
            Instruction::IsAmong(lane, ref states, to) => {
                let (states, to) = (states.clone(), to.map(|it| self.copy_question(it, next)));
                self.push(Instruction::IsAmong(lane, states, to))
            }
            Instruction::Return(Reply::Truth(true)) => yes,
            _ => no,
        }
    }

    fn copy(&mut self, at: Address, call: &mut Call) -> Address {
        // One that is entered beside another sees an idle lane, and if it runs, has that other halted.
        let own = match call.callee {
            Callee::InThisFrame(lane) | Callee::InOwnFrame(lane) => Some(lane),
            Callee::Beside(_) => None,
        };
        let is_beside = own.is_none();
        let has_budget = call.budget > 0;
        call.budget = call.budget.saturating_sub(1);
        let instruction = match self.instructions[at as usize] {
            Instruction::ReturnStatus(status) if !is_beside || status != Status::Running => {
                call.budget += usize::from(has_budget);
                return call.next[status as usize];
            }
            _ if !has_budget => call.from(at),
            Instruction::Condition(expr, to) => {
                Instruction::Condition(expr, to.map(|it| self.copy(it, call)))
            }
            Instruction::Script(expr, to) => {
                Instruction::Script(expr, to.map(|it| self.copy(it, call)))
            }
            _ if is_beside => call.from(at),
            Instruction::IsAmong(lane, ref states, to) => {
                let states = states.clone();
                Instruction::IsAmong(lane, states, to.map(|it| self.copy(it, call)))
            }
            Instruction::Take(state, to) => Instruction::Take(state, self.copy(to, call)),
            Instruction::Leave(lane, to) => Instruction::Leave(lane.or(own), self.copy(to, call)),
            Instruction::Set(word, value, to) => Instruction::Set(word, value, self.copy(to, call)),
            Instruction::HasMarks([marked, unmarked]) => {
                Instruction::HasMarks([self.rest(marked, call), self.copy(unmarked, call)])
            }
            Instruction::Resume { lane, first, ref states } if states.len() <= call.budget => {
                let states = states.clone().iter().map(|&it| self.copy(it, call)).collect();
                Instruction::Resume { lane, first, states }
            }
            Instruction::Tick(lane, row, to) => {
                let running = to[Status::Running as usize];
                let to =
                    to.map(
                        |it| if it == running { self.copy(it, call) } else { self.rest(it, call) },
                    );
                Instruction::Tick(lane, row, to)
            }
            _ => call.from(at),
        };
        self.push(instruction)
    }

    /// For what is rare.
    fn rest(&mut self, at: Address, call: &Call) -> Address {
        self.copy(at, &mut Call { budget: 0, ..*call })
    }
}

impl Call {
    fn from(&self, at: Address) -> Instruction {
        match self.callee {
            Callee::InThisFrame(lane) => Instruction::Call(at, lane, self.next),
            Callee::InOwnFrame(lane) => Instruction::Execute(at, lane, self.next),
            Callee::Beside(halt) => Instruction::Beside(at, halt, self.next),
        }
    }
}
