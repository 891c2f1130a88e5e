//! Calls, of which the start is copied into the caller.
//!
//! In most ticks a child only asks a condition, or finds its state and ticks an action that goes on running.
//! None of that touches the frame, so it needs no call. The call begins where the copy ends.

use pleach_machine::machine::{FunctionId, LaneId};
use pleach_machine::tree::Status;

use super::assemble::Assembler;
use super::{Address, Instruction};

/// How many instructions of one call are copied, so that code grows in line with the tree.
const BUDGET: usize = 12;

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

    fn copy(&mut self, at: Address, call: &mut Call) -> Address {
        // One that is entered beside another sees an idle lane, and if it runs, has that other halted.
        let is_beside = matches!(call.callee, Callee::Beside(_));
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
