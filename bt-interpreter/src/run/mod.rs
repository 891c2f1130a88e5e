//! One step of a tree.

mod choices;
mod conditions;
mod contents;
mod exits;
mod lent;
mod steps;
mod stopping;

use std::time::Duration;

use pleach_machine::machine::{LaneId, Usage, VariableId};
use pleach_machine::tree::Row;
use pleach_runtime::observe::Step;
use pleach_runtime::private::{Blind, Command, FullStatus, Place, Probe, Ruling, Stop};
use pleach_runtime::{End, Pass, Status};
use pleach_xml::private::Quorum;

pub use self::lent::Lent;
use crate::{Host, State, View};

pub struct Run<'a, H: Host> {
    /// It has the program's [`room`](crate::Program::room).
    pub state: State<'a, &'a mut [u32]>,
    pub host: &'a mut H,
    pub cx: &'a mut H::Context,
}

/// What one call of a function has at hand.
struct Frame {
    lane: LaneId,
    argument: u16,
    /// What was last found. A threshold of failures has the second, since it is found with another.
    found: [i64; 2],
    noted: Duration,
    quorum: Option<Quorum>,
    /// The pass that a hook or a holder is given.
    stop: Stop,
    /// The node that the pass has ended, or that is being restored.
    place: Place,
}

impl Frame {
    #[inline]
    fn new(lane: LaneId) -> Self {
        Self {
            lane,
            argument: 0,
            found: [0; 2],
            noted: Duration::ZERO,
            quorum: None,
            stop: Stop::by_owner(Pass::Halt, Row::MAX, false),
            place: Place::PENDING,
        }
    }
}

/// What a function gives.
#[derive(Clone, Copy)]
enum Returned {
    Nothing,
    Status(FullStatus),
    Truth(bool),
    Position(u32),
    Ends(End),
    /// A rule has reached an action.
    Acted(Ruling),
}

impl Returned {
    #[inline]
    fn status(self) -> FullStatus {
        if let Self::Status(status) = self { status } else { FullStatus::Failure }
    }
}

impl<H: Host> Run<'_, H> {
    /// A step of a tree that the program holds.
    #[inline]
    pub fn step(&mut self, step: Step, probe: impl Probe) -> Status {
        let root = LaneId::ROOT;
        let code = self.state.program.code(probe);
        let tick = match step {
            Step::Tick if !self.state.has_marks() => code.resumes[self.state.index(root)],
            Step::Tick if !self.is_winding_down() => code.tick,
            Step::Halt => return self.stop_root(Pass::Halt, probe),
            _ => return self.stop_root(Pass::Release, probe),
        };
        self.follow(tick, &mut Frame::new(root), probe).status().status()
    }

    #[cold]
    fn is_winding_down(&self) -> bool {
        self.view().mark(LaneId::ROOT).is_by_owner()
    }

    /// The rest of a tick, after the [sole action](State::sole_action) has given this `status`.
    #[inline]
    pub fn conclude(&mut self, status: Status) -> Status {
        let root = LaneId::ROOT;
        let sole = self.state.program.sole_actions[self.state.index(root)];
        let Some(((row, next), how)) = sole.zip(status.end()) else { return status };
        self.end_action(root, row, how, None);
        self.follow(next[FullStatus::from(status) as usize], &mut Frame::new(root), Blind)
            .status()
            .status()
    }

    #[inline(never)]
    fn stop_root(&mut self, pass: Pass, probe: impl Probe) -> Status {
        let root = LaneId::ROOT;
        self.stop(root, Stop::by_owner(pass, 0, false), probe);
        if self.view().holds(root) {
            self.stop(root, Stop::by_owner(Pass::Wind, 0, false), probe);
        }
        if self.state.is_idle(root) { Status::Failure } else { Status::Running }
    }

    /// A command to a tree that another uses.
    pub fn command(&mut self, command: Command, probe: impl Probe) -> FullStatus {
        let status = self.command_lane(LaneId::ROOT, command, probe);
        if self.state.is_idle(LaneId::ROOT) && !self.state.is_parked() {
            self.abandon();
        }
        status
    }

    /// Gives up the place that an idle tree's user has kept.
    pub fn abandon(&mut self) {
        let program = self.state.program;
        for &id in &program.parked {
            let variable = &program.machine.variables[id];
            if !matches!(variable.usage, Usage::Memory(_)) {
                self.state.variable_mut(id).fill(0);
            } else {
                self.abandon_subtree(id);
            }
        }
    }

    fn abandon_subtree(&mut self, memory: VariableId) {
        if self.view().subtree(memory).is_parked {
            let node = self.state.program.machine.variables[memory].node();
            self.host.abandon(node, &mut self.state.variable_mut(memory)[0]);
        }
    }

    #[inline]
    pub fn view(&self) -> View<'_, H> {
        View { state: self.state.shared(), host: self.host }
    }

    #[inline]
    fn tick_lane(&mut self, lane: LaneId, probe: impl Probe) -> FullStatus {
        self.call(self.state.program.machine.lanes[lane].tick, probe).status()
    }

    fn command_lane(&mut self, id: LaneId, command: Command, probe: impl Probe) -> FullStatus {
        let program = self.state.program;
        let lane = &program.machine.lanes[id];
        match command {
            Command::Tick => return self.tick_lane(id, probe),
            Command::IsReady => {
                return self.test(&lane.is_ready, &mut Frame::new(id), probe).into();
            }
            Command::Look => {
                if let Some(listener) = lane.listener.as_ref().filter(|_| self.state.is_idle(id)) {
                    return self.test(&listener.has_event, &mut Frame::new(id), probe).into();
                }
            }
            Command::Stop { pass, keeps, by } => {
                self.stop(id, Stop::by_owner(pass, lane.root, keeps), probe.by_stopper(by));
            }
            Command::Restore => {
                lane.restore.map(|restore| self.call(restore, probe));
            }
            Command::Forget => {
                self.execute(program.code(probe).forgets[id], &mut Frame::new(id), probe);
            }
        }
        FullStatus::Failure
    }
}
