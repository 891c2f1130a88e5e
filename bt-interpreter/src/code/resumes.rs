//! Where a tick begins in each state of the root, while no lane is marked.
//!
//! Until something changes the state, each question about it has a known answer, and is left out.

use pleach_machine::machine::LaneId;

use super::assemble::Assembler;
use super::{Address, DONE, Instruction};

/// How many instructions are looked at for one state, so that code grows in line with the tree.
const BUDGET: usize = 24;

impl Assembler<'_> {
    pub(super) fn resumes(&mut self, tick: Address, states: usize) -> Box<[Address]> {
        (0..states as u32).map(|state| self.knowing(state, tick, &mut { BUDGET })).collect()
    }

    fn knowing(&mut self, state: u32, at: Address, budget: &mut usize) -> Address {
        let Some(left) = budget.checked_sub(1) else { return at };
        *budget = left;
        let known = match self.instructions[at as usize] {
            Instruction::HasMarks([_, unmarked]) => Some(unmarked),
            Instruction::IsAmong(LaneId::ROOT, ref states, [yes, no]) => {
                Some(if states.contains(&state) { yes } else { no })
            }
            Instruction::Resume { lane: LaneId::ROOT, first, ref states } => {
                Some(states.get(state.wrapping_sub(first) as usize).copied().unwrap_or(DONE))
            }
            _ => None,
        };
        if let Some(next) = known {
            return self.knowing(state, next, budget);
        }
        let (before, rebuild): (_, &dyn Fn([Address; 2]) -> Instruction) = match self.instructions
            [at as usize]
        {
            Instruction::Condition(expr, to) => (to, &move |to| Instruction::Condition(expr, to)),
            Instruction::Script(expr, to) => (to, &move |to| Instruction::Script(expr, to)),
            Instruction::Set(word, value, to) => {
                ([to, DONE], &move |[to, _]| Instruction::Set(word, value, to))
            }
            Instruction::Call(to, lane, next) => {
                ([to, DONE], &move |[to, _]| Instruction::Call(to, lane, next))
            }
            Instruction::Execute(to, lane, next) => {
                ([to, DONE], &move |[to, _]| Instruction::Execute(to, lane, next))
            }
            _ => return at,
        };
        let after = before.map(|it| self.knowing(state, it, budget));
        if after == before { at } else { self.push(rebuild(after)) }
    }
}
