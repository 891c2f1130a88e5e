//! The children of an `@` node or of a `use`, as that reaches them.

use std::any::Any;
use std::slice;

use pleach_machine::machine::{LaneId, VariableId};
use pleach_machine::tree::Row;
use pleach_runtime::private::{
    Activity, ChildSet, Command, FullStatus, Lanes, Probe, is_a_tick, step_control,
};
use pleach_runtime::{Control, End, Pass};

use super::Run;
use crate::state::{has_bit, put_bit, set_words};
use crate::{Host, State, Value, View};

pub struct Lent<'a, H, P> {
    pub host: &'a mut H,
    /// That of the node whose children these are.
    pub row: Row,
    pub probe: P,
    state: State<'a, &'a mut [u32]>,
    memory: VariableId,
    lanes: &'a [LaneId],
}

impl<'a, H: Host, P: Probe> Lent<'a, H, P> {
    pub(super) fn new(
        state: State<'a, &'a mut [u32]>,
        host: &'a mut H,
        memory: VariableId,
        lanes: &'a [LaneId],
        probe: P,
    ) -> Self {
        let row = state.program.machine.variables[memory].node();
        Self { host, row, probe, state, memory, lanes }
    }

    /// For a host that must name the probe's type.
    pub fn with_probe<Q>(&mut self, probe: Q) -> Lent<'_, H, Q> {
        let Self { row, memory, lanes, .. } = *self;
        Lent { host: self.host, row, probe, state: self.state.lend(), memory, lanes }
    }

    /// One tick of `control`, or one `pass` of a stop. Says how it ends, if it is time.
    pub fn step(
        &mut self,
        control: &mut impl Control<H::Context>,
        pass: Option<Pass>,
        cx: &mut H::Context,
    ) -> Option<End> {
        let Self { row, probe, memory, lanes, .. } = *self;
        // The sets are taken from the end of the words, so a node further down takes others.
        let (program, len) = (self.state.program, set_words(lanes.len()) - 1);
        let (words, sets) = self.state.words.split_at_mut(self.state.words.len() - 3 * len);
        let (mut state, own) = (State { program, words }, program.words[memory].start);
        if len > 0 {
            sets.fill(0);
            sets[..len].copy_from_slice(&state.variable(memory)[3..]);
        }
        let (ticked, sets) = sets.split_at_mut(len);
        let (wound, skipped) = sets.split_at_mut(len);
        let set = |first, others| Set { first, others, children: lanes.len() };
        let (mut ticked, wound, skipped) =
            (set(state.words[own + 2], ticked), set(0, wound), set(0, skipped));
        let mut succeeded = Value::read(&[state.words[own + 1]]);
        let children =
            Lent { host: &mut *self.host, row, probe, state: state.lend(), memory, lanes };
        let progress = (&mut ticked, &mut succeeded);
        let how =
            step_control(control, pass, progress, [wound, skipped], children, cx, (probe, row)).how;
        succeeded.write(&mut state.words[own + 1..]);
        state.words[own + 2] = ticked.first;
        if len > 0 {
            state.variable_mut(memory)[3..].copy_from_slice(ticked.others);
        }

        if probe.is_observed() && is_a_tick(pass) {
            let view = View { state: state.shared(), host: self.host };
            let passed_over = lanes.iter().enumerate().filter(|&(index, _)| !ticked.has(index));
            passed_over.for_each(|(_, &lane)| view.report(lane, probe));
        }
        how
    }
}

impl<H: Host, P: Probe> Lanes<H::Context> for Lent<'_, H, P> {
    #[inline]
    fn notes_holders(&self) -> bool {
        false
    }

    #[inline]
    fn is_running(&self, index: usize) -> bool {
        !self.state.is_idle(self.lanes[index])
    }

    #[inline]
    fn is_winding_down(&self, index: usize) -> bool {
        self.state.has_marks() && Lanes::activity(self, index).is_winding_down
    }

    #[inline]
    fn activity(&self, index: usize) -> Activity {
        View { state: self.state.shared(), host: self.host }.activity(self.lanes[index])
    }

    #[inline]
    fn command(&mut self, index: usize, command: Command, cx: &mut H::Context) -> FullStatus {
        if matches!(command, Command::Tick) && self.host.is_unfit(self.row) {
            return FullStatus::Failure;
        }
        let mut run = Run { state: self.state.lend(), host: self.host, cx };
        match command {
            Command::Tick => run.tick_lane(self.lanes[index], self.probe),
            _ => run.command_lane(self.lanes[index], command, self.probe),
        }
    }

    fn exchange(&mut self, node: &mut dyn Any) {
        self.host.exchange(self.row, node);
    }
}

/// Few nodes need more than the first word.
struct Set<'a> {
    first: u32,
    others: &'a mut [u32],
    children: usize,
}

impl ChildSet for Set<'_> {
    #[inline]
    fn children(&self) -> usize {
        self.children
    }

    #[inline]
    fn has(&self, index: usize) -> bool {
        if index < 32 { has_bit(&[self.first], index) } else { has_bit(self.others, index - 32) }
    }

    #[inline]
    fn put(&mut self, index: usize, present: bool) {
        match index.checked_sub(32) {
            None => put_bit(slice::from_mut(&mut self.first), index, present),
            Some(index) => put_bit(self.others, index, present),
        }
    }

    #[inline]
    fn clear(&mut self) {
        self.first = 0;
        if !self.others.is_empty() {
            self.others.fill(0);
        }
    }
}
