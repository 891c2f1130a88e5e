//! A machine's functions as one flat list.
//!
//! Each instruction names those that can follow it, so blocks, jumps, `Not`, `All` and `Any` cost nothing
//! at run time. What most ticks do has instructions of its own.

use std::ops::Range;

use pleach_machine::machine::{
    Action, Block, Case, Choice, Content, Exit, FunctionId, LaneId, Machine, Number, Place, Poll,
    Quorum, Reply, RuleCall, State, StateId, States, Step, Table, Tally, Test, Usage, VariableId,
};
use pleach_machine::tree::{Expr, Row, Status};

/// The position of an instruction.
pub type Address = u32;

/// That of [`Instruction::Done`].
const DONE: Address = 0;

/// Most are those of [`Exit`]. Where there are two addresses, the first is for yes.
// With a tag of its own, telling them apart takes one load.
#[repr(u8)]
pub enum Instruction {
    /// Returns nothing.
    Done,
    Return(Reply),
    ReturnStatus(Status),
    /// A jump that closes a circle.
    Jump(FunctionId),
    SetArgument(u16, Address),
    Step(Step, Address),
    If(Test, [Address; 2]),
    Condition(Expr, [Address; 2]),
    IsAmong(LaneId, Range<u32>, [Address; 2]),
    IsTallied(Tally, usize, [Address; 2]),
    AskQuorum(Tally, Quorum, [Address; 2]),
    /// Whether any lane is marked. It spares most ticks the question by whom.
    HasMarks([Address; 2]),
    /// Polls an action that has no product and is never suspended.
    Tick(LaneId, Row, [Address; 4]),
    /// Starts an action, unless its keys have a fault.
    Start(StateId, Row, [Address; 2]),
    Take(StateId, Address),
    Leave(Address),
    /// Polls a function that needs no frame of its own, so that the loop need not be left for it.
    Call(Address, LaneId, [Address; 4]),
    Poll(Poll, Option<Row>, [Address; 4]),
    Select(Choice, Box<[Address]>),
    /// Has an address for each state from the `first` on.
    Resume {
        first: u32,
        states: Box<[Address]>,
    },
    /// With the variable that counts its node's rounds, if that has one.
    Find(Expr, Option<VariableId>, [Address; 2]),
    Arms(Expr, Box<[Address]>),
    Quorum(Tally, [Number; 2], [Address; 2]),
    Restore(Box<Restore>),
    Rule(RuleCall, [Address; 2]),
    Act(Expr, u32),
}

pub struct Restore {
    pub place: Place,
    pub top: Row,
    pub pending: Option<StateId>,
    pub restarts: Vec<(Range<Row>, Address)>,
    /// In the order of their rows.
    pub states: Vec<(Row, Address)>,
}

pub struct Code {
    pub instructions: Vec<Instruction>,
    /// Where a tick of the root begins.
    pub tick: Address,
    /// Where each function begins, and the lane that it steps.
    pub entries: Table<(Address, LaneId), FunctionId>,
    /// Where the hooks of each lane begin.
    pub hooks: Table<Vec<Address>, LaneId>,
    /// Where each lane is forgotten.
    pub forgets: Table<Address, LaneId>,
}

impl Code {
    /// If the root is in a state in which a tick is that of one action for as long as it runs: its row,
    /// and what follows each of its statuses.
    pub fn sole_action(&self, state: usize) -> Option<(Row, [Address; 4])> {
        let at = |address: Address| &self.instructions[address as usize];
        let Instruction::Resume { first, states } = at(self.tick) else { return None };
        let resume = *states.get(state.checked_sub(*first as usize)?)?;
        let &Instruction::Tick(_, row, next) = at(resume) else { return None };
        let running = at(next[Status::Running as usize]);
        matches!(running, Instruction::ReturnStatus(Status::Running)).then_some((row, next))
    }
}

/// Code that is not `observed` has no reports.
pub fn assemble(machine: &Machine, is_observed: bool) -> Code {
    let mut rounds = vec![None; machine.nodes.len()];
    for (id, variable) in machine.variables.iter().filter(|(_, it)| it.usage == Usage::Round) {
        rounds[usize::from(variable.node())] = Some(id);
    }
    let (instructions, entries) = (vec![Instruction::Done], machine.functions.map(|_| None));
    let mut assembler =
        Assembler { machine, is_observed, rounds, instructions, entries, needs_frame: false };
    for function in machine.callees_first() {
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
    Code { instructions: assembler.instructions, tick, entries, hooks, forgets }
}

/// Works backwards, so that what follows an instruction has its address already.
struct Assembler<'a> {
    machine: &'a Machine,
    is_observed: bool,
    /// By row.
    rounds: Vec<Option<VariableId>>,
    instructions: Vec<Instruction>,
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
    fn push(&mut self, instruction: Instruction) -> Address {
        self.needs_frame |= matches!(
            instruction,
            Instruction::Jump(_)
                | Instruction::SetArgument(..)
                | Instruction::Step(Step::NoteTime(_), _)
                | Instruction::Find(..)
                | Instruction::Quorum(..)
                | Instruction::Restore(_)
        );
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
            Step::Take(state) => self.push(Instruction::Take(*state, next)),
            Step::Leave => self.push(Instruction::Leave(next)),
            step => self.push(Instruction::Step(step.clone(), next)),
        })
    }

    fn branch(&mut self, test: &Test, [yes, no]: [Address; 2]) -> Address {
        let instruction = match test {
            Test::Always(answer) => return if *answer { yes } else { no },
            Test::Not(test) => return self.branch(test, [no, yes]),
            Test::All(all) => return all.iter().rfold(yes, |yes, it| self.branch(it, [yes, no])),
            Test::Any(any) => return any.iter().rfold(no, |no, it| self.branch(it, [yes, no])),
            Test::Reported(_, test) if !self.is_observed => return self.branch(test, [yes, no]),
            Test::IsIdle(lane) => Instruction::IsAmong(*lane, 0..1, [yes, no]),
            Test::IsAmong(States { lane, indices }) => {
                Instruction::IsAmong(*lane, indices.start as u32..indices.end as u32, [yes, no])
            }
            Test::IsTallied(tally, position) => {
                Instruction::IsTallied(*tally, *position, [yes, no])
            }
            Test::Quorum(tally, question) => Instruction::AskQuorum(*tally, *question, [yes, no]),
            Test::IsAwaited(..) => {
                Instruction::HasMarks([self.push(Instruction::If(test.clone(), [yes, no])), no])
            }
            Test::Condition(expr) => Instruction::Condition(*expr, [yes, no]),
            &Test::Starts(id) if matches!(self.machine.state(id).content, Content::Action(_)) => {
                Instruction::Start(id, self.machine.state(id).node, [yes, no])
            }
            test => Instruction::If(test.clone(), [yes, no]),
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
                matches!(content, Content::Action(Action { product: None, suspends_for: None, .. }))
                    .then_some(Instruction::Tick(id.lane, *node, next))
            }
            Poll::Call(function) => {
                let (entry, lane) = (self.entries[function], self.machine.functions[function].lane);
                entry
                    .filter(|it| !it.needs_frame)
                    .map(|it| Instruction::Call(it.address, lane, next))
            }
            Poll::Work(_) | Poll::Suspended(_) | Poll::Beside { .. } | Poll::Rules(..) => None,
        };
        let general = || Instruction::Poll(poll.clone(), row, next);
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
                Instruction::Select(choice.clone(), self.table(blocks, next))
            }
            Exit::Resume(cases) => self.resume(cases, next),
            Exit::Find(expr, blocks) => Instruction::Find(
                *expr,
                self.rounds[usize::from(expr.node)],
                self.blocks(blocks, next),
            ),
            Exit::Arms(expr, _, blocks) => Instruction::Arms(*expr, self.table(blocks, next)),
            Exit::Quorum(tally, thresholds, blocks) => {
                Instruction::Quorum(*tally, *thresholds, self.blocks(blocks, next))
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
        Instruction::Resume { first: first as u32, states: states.into() }
    }
}
