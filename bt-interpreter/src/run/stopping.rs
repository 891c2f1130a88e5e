//! Halting and interrupting.

use std::slice;

use pleach_machine::machine::{self, Branch, Content, Keeper, LaneId, StateId, Subtree};
use pleach_machine::tree::Row;
use pleach_runtime::private::{Command, Mark, Place, Probe, Stop, halted_if};
use pleach_runtime::{End, Pass};

use super::{Frame, Returned, Run};
use crate::Host;

pub fn stop_by(machine::Stop { by, below, has_succeeded }: machine::Stop) -> Stop {
    if has_succeeded { Stop::below(below, by).succeeding() } else { Stop::below(below, by) }
}

/// Whether there is a keeper that keeps the place of what is stopped.
pub fn keeps(stop: Stop, keeper: Option<Keeper>) -> bool {
    keeper.is_some_and(|keeper| match keeper {
        Keeper::Resumable(row) => stop.reaches(row),
        Keeper::User | Keeper::Subtree(_) => stop.keeps::<Place>(),
    })
}

impl<'a, H: Host> Run<'a, H> {
    /// One tick of an interruption. Says whether the branch is gone.
    pub(super) fn interrupt(
        &mut self,
        branch: &Branch,
        stop: machine::Stop,
        ticked: usize,
        probe: impl Probe,
    ) -> bool {
        let (lanes, probe, stop) = (self.lanes_of(branch), probe.by(stop.by), stop_by(stop));
        if lanes.iter().any(|&lane| self.view().holds(lane)) {
            self.pass(branch, stop.with(Pass::Release), 0, probe);
            self.pass(branch, stop.with(Pass::Wind), ticked, probe);
        } else {
            self.pass(branch, stop, 0, probe);
        }
        lanes.iter().all(|&lane| self.state.is_idle(lane))
    }

    pub(super) fn make_way(
        &mut self,
        lane: LaneId,
        stop: machine::Stop,
        chosen: Row,
        probe: impl Probe,
    ) -> bool {
        if !self.state.is_idle(lane) {
            probe.chose(stop.by, chosen);
        }
        if !self.view().holds(lane) {
            self.stop(lane, stop_by(stop), probe.by(stop.by));
        }
        self.state.is_idle(lane)
    }

    /// One pass over a branch, whose first lanes have been `ticked`.
    pub(super) fn pass(&mut self, branch: &Branch, stop: Stop, ticked: usize, probe: impl Probe) {
        for (position, &lane) in self.lanes_of(branch).iter().enumerate() {
            self.stop(lane, stop.after(position < ticked), probe);
        }
    }

    fn lanes_of<'b>(&self, branch: &'b Branch) -> &'b [LaneId]
    where
        'a: 'b,
    {
        match branch {
            Branch::Lane(lane) => slice::from_ref(lane),
            Branch::Among(states) => slice::from_ref(&states.lane),
            Branch::Lanes(state) => self.state.program.machine.state(*state).content.lanes(),
        }
    }

    /// One pass over a lane.
    pub(super) fn stop(&mut self, lane: LaneId, stop: Stop, probe: impl Probe) {
        let (program, index, slot) =
            (self.state.program, self.state.index(lane), self.state.slot(lane));
        let machine::State { node, ref content, .. } = *self.state.of(lane);
        let handed_on = |keeper| Command::Stop {
            pass: stop.pass,
            keeps: keeps(stop, keeper),
            by: probe.stopper(),
        };
        let how = match *content {
            Content::Idle => return,
            Content::Pending(place) => {
                if let Some((place, _)) = place.filter(|it| keeps(stop, Some(it.1))) {
                    self.state.set(place, Some(Place::PENDING));
                }
                return self.state.leave(lane);
            }
            Content::Pause { .. } | Content::Suspended(_) => Some(End::Halted),
            Content::Action(_) if slot.suspension().is_some() => Some(End::Halted),
            Content::Action(ref action) => {
                let how = self.host.pass(node, self.state.data_mut(lane), stop.pass, self.cx);
                let product = action.product.filter(|it| keeps(stop, it.keeper));
                self.mark(lane, stop, how).map(|how| self.end_action(lane, node, how, product))
            }
            Content::Subtree(Subtree { memory, keeper, is_marked, .. }) => {
                self.command_content(lane, handed_on(keeper), probe);
                // One whose own mark says enough is only counted among the marked.
                let stop = if is_marked { stop } else { Stop::by_owner(Pass::Wind, 0, false) };
                self.mark(lane, stop, halted_if(!self.view().subtree(memory).is_running))
            }
            Content::Control { memory, ref lanes, .. } => {
                let how = self.step_control(lane, memory, lanes, Some(stop.pass), probe);
                self.mark(lane, stop, how)
            }
            Content::Child { position, keeper } => {
                self.command_content(lane, handed_on(keeper), probe);
                self.mark(lane, stop, halted_if(!self.host.activity(position).is_running))
            }
            Content::Lanes(ref lanes) => {
                lanes.iter().for_each(|&lane| self.stop(lane, stop, probe));
                halted_if(lanes.iter().all(|&lane| self.state.is_idle(lane)))
            }
            Content::Holder { stop: function, .. } => {
                let entry = program.code(probe).entries[function].0;
                let returned = self.execute(entry, &mut Frame { stop, ..Frame::new(lane) }, probe);
                if let Returned::Ends(how) = returned { Some(how) } else { None }
            }
            Content::Rules { .. } => {
                probe.halted(slot.data);
                Some(End::Halted)
            }
            Content::Afresh if stop.pass != Pass::Halt && self.start_if_held(lane, probe) => {
                return self.stop(lane, stop, probe);
            }
            Content::Afresh => {
                let is_awaited = Mark(slot.mark).is_set() && stop.pass == Pass::Release;
                self.mark(lane, stop, halted_if(!is_awaited))
            }
        };
        if let Some(how) = how {
            self.state.leave(lane);
            let frame = &mut Frame { stop, place: Place { node, how }, ..Frame::new(lane) };
            for &hook in &program.duties[lane][index].hooks {
                self.execute(program.code(probe).hooks[lane][hook], frame, probe);
            }
        }
        probe.stop(node, program.machine.lanes[lane].root, stop, how);
    }

    /// An action that held when it was saved without its value is started, so that it can wind down.
    #[cold]
    fn start_if_held(&mut self, lane: LaneId, probe: impl Probe) -> bool {
        let (node, states) =
            (self.state.of(lane).node, &self.state.program.machine.lanes[lane].states);
        let is_action =
            |it: &machine::State| it.node == node && matches!(it.content, Content::Action(_));
        self.state.slot(lane).data != 0
            && states
                .iter()
                .position(is_action)
                .is_some_and(|index| self.start(StateId { lane, index }, probe))
    }

    /// Passes on `how` the lane's node ends. One that does not end yet is marked.
    pub(super) fn mark(&mut self, lane: LaneId, stop: Stop, how: Option<End>) -> Option<End> {
        let mut slot = self.state.slot(lane);
        stop.mark(&mut slot.mark, how);
        self.state.set_slot(lane, slot);
        how
    }
}
