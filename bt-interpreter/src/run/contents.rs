//! Starting, ticking and ending what a state stores.

use pleach_machine::machine::{Action, Content, LaneId, Product, StateId, Subtree, VariableId};
use pleach_machine::tree::Row;
use pleach_runtime::private::{Command, FullStatus, Probe, status_of};
use pleach_runtime::{End, Pass, Status};

use super::{Lent, Run};
use crate::{Host, Slot};

impl<H: Host> Run<'_, H> {
    /// Takes the state, unless the keys of its node have a fault.
    pub(super) fn start(&mut self, id: StateId, probe: impl Probe) -> bool {
        let (state, mut data) = (self.state.program.machine.state(id), 0);
        let word = match state.content {
            Content::Action(_) => Some(&mut data),
            Content::Subtree(Subtree { memory, keeper, .. }) => {
                let is_parked = keeper.is_some() && self.view().subtree(memory).is_parked;
                let word = &mut self.state.variable_mut(memory)[0];
                if is_parked {
                    self.host.abandon(state.node, word);
                }
                Some(word)
            }
            Content::Control { memory, .. } => Some(&mut self.state.variable_mut(memory)[0]),
            Content::Idle | Content::Pause { .. } | Content::Suspended(_) | Content::Afresh => None,
            Content::Child { .. } | Content::Lanes(_) | Content::Holder { .. } => None,
            Content::Rules { .. } | Content::Pending(_) => None,
        };
        let is_started = word.is_none_or(|word| self.host.start(state.node, word, self.cx, probe));
        if is_started {
            self.state.set_slot(id.lane, Slot::new(id, data));
        }
        is_started
    }

    pub(super) fn descend(&mut self, id: StateId, probe: impl Probe) {
        self.state.set_slot(id.lane, Slot::new(id, 0));
        self.command_content(id.lane, Command::Restore, probe);
    }

    pub(super) fn tick_content(&mut self, id: StateId, probe: impl Probe) -> FullStatus {
        let state = self.state.program.machine.state(id);
        match &state.content {
            Content::Action(action) => self.tick_action(id, state.node, action, probe).into(),
            content => self.tick_other(id.lane, content, probe),
        }
    }

    fn tick_action(&mut self, id: StateId, row: Row, action: &Action, probe: impl Probe) -> Status {
        if action.suspends_for.is_some() && self.state.slot(id.lane).suspension().is_some() {
            match self.wake_suspended(id) {
                Status::Running => _ = self.start(id, probe),
                result => return result,
            }
        }
        let status = self.host.tick(row, self.state.data_mut(id.lane), self.cx, probe);
        let Some(how) = status.end() else { return status };
        (self.end_action(id.lane, row, how, action.product) == End::Success).into()
    }

    fn tick_other(&mut self, lane: LaneId, content: &Content, probe: impl Probe) -> FullStatus {
        if let Content::Control { memory, lanes, .. } = content {
            return status_of(self.step_control(lane, *memory, lanes, None, probe)).into();
        }
        let status = self.command_content(lane, Command::Tick, probe);
        if status != FullStatus::Running {
            self.state.leave(lane);
        }
        if self.state.program.machine.skips { status } else { status.status().into() }
    }

    /// Says how the leaf ends, which is a failure if its product does not match.
    ///
    /// The action leaves the state first, so that a panic in its `end` cannot lead to a second one.
    #[inline]
    pub(super) fn end_action(
        &mut self,
        lane: LaneId,
        row: Row,
        how: End,
        product: Option<Product>,
    ) -> End {
        let found = product.filter(|_| how == End::Success).map(|it| (it, self.host.product(row)));
        let mut word = self.state.slot(lane).data;
        self.state.leave(lane);
        self.host.end(row, &mut word, how, self.cx);
        match found {
            Some((_, None)) => return End::Failure,
            Some((Product { bindings: Some(it), .. }, Some(value))) => self.state.set(it, value),
            Some((Product { bindings: None, .. }, Some(_))) | None => {}
        }
        how
    }

    /// One tick or pass of an `@` node, which is ended if it is time.
    pub(super) fn step_control(
        &mut self,
        lane: LaneId,
        memory: VariableId,
        lanes: &[LaneId],
        pass: Option<Pass>,
        probe: impl Probe,
    ) -> Option<End> {
        let mut word = self.state.get(memory);
        let children = Lent::new(self.state.lend(), self.host, memory, lanes, probe);
        let how = H::step(children, &mut word, pass, self.cx);
        if let Some(how) = how {
            self.state.leave(lane);
            self.state.variable_mut(memory).fill(0);
            self.host.end(self.view().node_of(memory), &mut word, how, self.cx);
        }
        self.state.set(memory, word);
        how
    }

    pub(super) fn call_subtree(
        &mut self,
        memory: VariableId,
        lanes: &[LaneId],
        command: Command,
        probe: impl Probe,
    ) -> FullStatus {
        let mut word = self.state.get(memory);
        let children = Lent::new(self.state.lend(), self.host, memory, lanes, probe);
        let status = H::call(children, &mut word, command, self.cx);
        self.state.set(memory, word);
        status
    }

    /// Hands a command to the subtree or the `Child` that the lane is at.
    pub(super) fn command_content(
        &mut self,
        lane: LaneId,
        command: Command,
        probe: impl Probe,
    ) -> FullStatus {
        match self.state.of(lane).content {
            Content::Subtree(ref it) => self.call_subtree(it.memory, &it.lanes, command, probe),
            Content::Child { position, .. } => {
                let status = self.host.command(position, command, self.cx);
                // The child is out of reach between steps.
                *self.state.data_mut(lane) = self.host.activity(position).holds.into();
                status
            }
            Content::Idle | Content::Pause { .. } | Content::Suspended(_) => FullStatus::Failure,
            Content::Action(_) | Content::Control { .. } | Content::Lanes(_) => FullStatus::Failure,
            Content::Holder { .. } | Content::Rules { .. } => FullStatus::Failure,
            Content::Afresh | Content::Pending(_) => FullStatus::Failure,
        }
    }
}
