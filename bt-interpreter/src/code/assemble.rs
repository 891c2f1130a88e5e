//! From a machine's blocks to instructions.

use std::ops::Range;

use pleach_machine::machine::{
    Action, Block, Case, Content, Exit, FunctionId, LaneId, Machine, Poll, Quorum, Reply, State,
    States, Step, Table, Test, Usage, VariableId,
};
use pleach_machine::tree::Row;

use super::calls::Callee;
use super::{Address, Code, DONE, Instruction, Restore};

/// Code that is not `observed` has no reports. Each of the `functions` comes after those that it calls.
pub fn assemble(
    machine: &Machine,
    functions: &[FunctionId],
    words: &Table<Range<usize>, VariableId>,
    is_observed: bool,
) -> Code {
    let mut rounds = vec![None; machine.nodes.len()];
    for (id, variable) in machine.variables.iter().filter(|(_, it)| it.usage == Usage::Round) {
        rounds[usize::from(variable.node())] = Some(id);
    }
    let (instructions, entries) = (vec![Instruction::Done], machine.functions.map(|_| None));
    let mut assembler = Assembler {
        machine,
        words,
        is_observed,
        rounds,
        instructions,
        entries,
        needs_frame: false,
    };
    for &function in functions {
        assembler.needs_frame = false;
        let address = assembler.block(&machine.functions[function].body, DONE);
        assembler.entries[function] = Some(Entry { address, needs_frame: assembler.needs_frame });
    }
    let hooks = machine.lanes.map(|lane| {
        Vec::from_iter(lane.hooks.iter().map(|hook| {
            let steps = assembler.steps(&hook.steps, DONE);
            assembler.branch(&hook.condition, [steps, DONE])
        }))
    });
    let forgets = machine.lanes.map(|lane| assembler.steps(&lane.forget, DONE));
    let mut addresses = assembler.entries.values();
    let entries = machine
        .functions
        .map(|it| (addresses.next().copied().flatten().map_or(DONE, |it| it.address), it.lane));
    let tick = entries[machine.lanes[LaneId::ROOT].tick].0;
    let resumes = assembler.resumes(tick, machine.lanes[LaneId::ROOT].states.len());
    Code { instructions: assembler.instructions, tick, resumes, entries, hooks, forgets }
}

/// Works backwards, so that what follows an instruction has its address already.
pub(super) struct Assembler<'a> {
    machine: &'a Machine,
    /// Where each variable lies.
    words: &'a Table<Range<usize>, VariableId>,
    is_observed: bool,
    /// By row.
    rounds: Vec<Option<VariableId>>,
    pub instructions: Vec<Instruction>,
    entries: Table<Option<Entry>, FunctionId>,
    /// Of the function that is being assembled.
    needs_frame: bool,
}

#[derive(Clone, Copy)]
struct Entry {
    address: Address,
    /// Whether it may set anything in its frame but the lane.
    needs_frame: bool,
}

impl Assembler<'_> {
    pub fn push(&mut self, instruction: Instruction) -> Address {
        self.needs_frame |= matches!(
            instruction,
            Instruction::Jump(_)
                | Instruction::SetArgument(..)
                | Instruction::Find(..)
                | Instruction::Quorum(..)
                | Instruction::Restore(_)
        ) || matches!(&instruction, Instruction::Step(step, _) if matches!(**step, Step::NoteTime(_)));
        self.instructions.push(instruction);
        self.instructions.len() as Address - 1
    }

    fn block(&mut self, block: &Block, next: Address) -> Address {
        let exit = self.exit(&block.exit, next);
        self.steps(&block.steps, exit)
    }

    fn blocks<const N: usize>(&mut self, blocks: &[Block; N], next: Address) -> [Address; N] {
        blocks.each_ref().map(|block| self.block(block, next))
    }

    fn table(&mut self, blocks: &[Block], next: Address) -> Box<[Address]> {
        blocks.iter().map(|block| self.block(block, next)).collect()
    }

    fn steps(&mut self, steps: &[Step], next: Address) -> Address {
        steps.iter().rfold(next, |next, step| match step {
            Step::Nested(block) => self.block(block, next),
            Step::Report(_) if !self.is_observed => next,
            Step::Report(report) => self.push(Instruction::Report(*report, next)),
            Step::Take(state) => self.push(Instruction::Take(*state, next)),
            &Step::SetFlag(flag, Test::Always(is_set)) => {
                self.push(Instruction::Set(self.words[flag.0].start, is_set.into(), next))
            }
            Step::Leave => self.push(Instruction::Leave(None, next)),
            step => self.push(Instruction::Step(Box::new(step.clone()), next)),
        })
    }

    fn branch(&mut self, test: &Test, [yes, no]: [Address; 2]) -> Address {
        let instruction = match test {
            Test::Always(answer) => return if *answer { yes } else { no },
            Test::Not(test) => return self.branch(test, [no, yes]),
            Test::All(all) => return all.iter().rfold(yes, |yes, it| self.branch(it, [yes, no])),
            Test::Any(any) => return any.iter().rfold(no, |no, it| self.branch(it, [yes, no])),
            Test::Reported(_, test) if !self.is_observed => return self.branch(test, [yes, no]),
            &Test::IsIdle(lane) => match self.instructions[no as usize] {
                Instruction::Resume { lane: same, first: 1, ref states } if same == lane => {
                    Instruction::Resume {
                        lane,
                        first: 0,
                        states: [&[yes], &states[..]].concat().into(),
                    }
                }
                _ => Instruction::IsAmong(lane, 0..1, [yes, no]),
            },
            Test::IsAmong(States { lane, indices }) => {
                Instruction::IsAmong(*lane, indices.start as u32..indices.end as u32, [yes, no])
            }
            Test::IsTallied(tally, position) => {
                let bit = 2 * position;
                Instruction::HasBit(
                    self.words[tally.0].start + 1 + bit / 32,
                    1 << (bit % 32),
                    [yes, no],
                )
            }
            Test::Quorum(tally, question) => {
                let word = self.words[tally.0].start;
                match (question, &self.instructions[no as usize]) {
                    (
                        Quorum::HasSucceeded,
                        &Instruction::AskQuorum(same, Quorum::HasFailed, [failed, open]),
                    ) if same == word => Instruction::Verdict(word, [yes, failed, open]),
                    _ => Instruction::AskQuorum(word, *question, [yes, no]),
                }
            }
            Test::IsSet(flag) => Instruction::HasBit(self.words[flag.0].start, 1, [yes, no]),
            Test::Found(role) => Instruction::IsFound(*role, [yes, no]),
            Test::Script(expr) => Instruction::Script(*expr, [yes, no]),
            Test::IsAwaited(..) => Instruction::HasMarks([
                self.push(Instruction::If(Box::new(test.clone()), [yes, no])),
                no,
            ]),
            &Test::Call(function) => {
                let entry = self.entries[function].map(|it| it.address);
                if let Some(copy) = entry.and_then(|it| self.question(it, [yes, no])) {
                    return copy;
                }
                Instruction::If(Box::new(test.clone()), [yes, no])
            }
            Test::Condition(expr) => Instruction::Condition(*expr, [yes, no]),
            &Test::Starts(id) if matches!(self.machine.state(id).content, Content::Action(_)) => {
                Instruction::Start(id, self.machine.state(id).node, [yes, no])
            }
            test => Instruction::If(Box::new(test.clone()), [yes, no]),
        };
        self.push(instruction)
    }

    fn poll(&mut self, poll: &Poll, row: Option<Row>, next: [Address; 4]) -> Address {
        let row = row.filter(|_| self.is_observed);
        let quick = match *poll {
            Poll::Either { ref states, resume, ref enter } => {
                let next = [&Poll::Call(resume), enter].map(|poll| self.poll(poll, row, next));
                return self.branch(&Test::IsAmong(states.clone()), next);
            }
            Poll::Content(id) | Poll::Entry(id) => {
                let State { node, content, .. } = self.machine.state(id);
                match content {
                    Content::Action(Action { product: None, suspends_for: None, .. }) => {
                        Some(Instruction::Tick(id.lane, *node, next))
                    }
                    Content::Control { memory, lanes, .. } => {
                        Some(Instruction::Control(id.lane, *memory, lanes[..].into(), next.into()))
                    }
                    _ => None,
                }
            }
            Poll::Call(function) | Poll::Beside { enter: function, .. } => {
                if let (Some(entry), None) = (self.entries[function], row) {
                    let lane = self.machine.functions[function].lane;
                    let callee = match *poll {
                        Poll::Beside { halt, .. } => Callee::Beside(halt),
                        _ if entry.needs_frame => Callee::InOwnFrame(lane),
                        _ => Callee::InThisFrame(lane),
                    };
                    return self.call(entry.address, callee, next);
                }
                None
            }
            Poll::Work(_) | Poll::Suspended(_) | Poll::Rules(..) => None,
        };
        let general = || Instruction::Poll(Box::new(poll.clone()), row, next);
        self.push(quick.filter(|_| row.is_none()).unwrap_or_else(general))
    }

    fn jump(&mut self, function: FunctionId) -> Address {
        let Some(entry) = self.entries[function] else {
            return self.push(Instruction::Jump(function));
        };
        self.needs_frame |= entry.needs_frame;
        entry.address
    }

    fn exit(&mut self, exit: &Exit, next: Address) -> Address {
        let instruction = match exit {
            Exit::Next => return next,
            Exit::Jump(function) => return self.jump(*function),
            Exit::If(test, blocks) => {
                let addresses = self.blocks(blocks, next);
                return self.branch(test, addresses);
            }
            Exit::Return(Reply::Status(status)) => Instruction::ReturnStatus(*status),
            Exit::Return(reply) => Instruction::Return(*reply),
            Exit::JumpWith(function, argument) => {
                Instruction::SetArgument(*argument, self.jump(*function))
            }
            Exit::Poll(poll, row, blocks) => {
                let addresses = self.blocks(blocks, next);
                return self.poll(poll, *row, addresses);
            }
            Exit::Select(choice, blocks) => {
                Instruction::Select(Box::new(choice.clone()), self.table(blocks, next))
            }
            Exit::Resume(cases) => self.resume(cases, next),
            Exit::Find(expr, blocks) => Instruction::Find(
                *expr,
                self.rounds[usize::from(expr.node)],
                self.blocks(blocks, next),
            ),
            Exit::Arms(expr, _, blocks) => Instruction::Arms(*expr, self.table(blocks, next)),
            Exit::Quorum(tally, thresholds, blocks) => {
                let variable = &self.machine.variables[tally.0];
                let children =
                    if let Usage::Tally(count) = variable.usage { count as u16 } else { 0 };
                Instruction::Quorum(
                    variable.node(),
                    children,
                    Box::new(*thresholds),
                    self.blocks(blocks, next),
                )
            }
            Exit::Restore(restore) => {
                let restarts = restore.restarts.iter();
                let restarts =
                    restarts.map(|(rows, steps)| (rows.clone(), self.steps(steps, DONE))).collect();
                let mut states = Vec::from_iter(
                    restore.states.iter().map(|(row, block)| (*row, self.block(block, next))),
                );
                states.sort_by_key(|&(row, _)| row);
                let (place, top, pending) = (restore.place, restore.top, restore.pending);
                Instruction::Restore(Box::new(Restore { place, top, pending, restarts, states }))
            }
            Exit::Rule(call, blocks) => Instruction::Rule(*call, self.blocks(blocks, next)),
            Exit::Act { work, offset } => Instruction::Act(*work, *offset),
        };
        self.push(instruction)
    }

    fn resume(&mut self, cases: &[Case], next: Address) -> Instruction {
        let ranges = cases.iter().map(|case| &case.states.indices);
        let first = ranges.clone().map(|range| range.start).min().unwrap_or(0);
        let mut states = vec![DONE; ranges.map(|range| range.end - first).max().unwrap_or(0)];
        for Case { states: own, resume } in cases {
            states[own.indices.start - first..own.indices.end - first]
                .fill(self.block(resume, next));
        }
        let lane = cases.first().map_or(LaneId::ROOT, |case| case.states.lane);
        Instruction::Resume { lane, first: first as u32, states: states.into() }
    }
}
