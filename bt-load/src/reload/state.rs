//! The states and the variables of one machine, fitted to another.

#![allow(clippy::result_large_err, reason = "it is the refusal of saving")]

use std::collections::HashMap;
use std::mem::discriminant;
use std::ops::Range;

use pleach_interpreter::{Slot, State};
use pleach_machine::machine::{Content, LaneId, Lifetime, Machine, StateId, Usage, VariableId};
use pleach_machine::tree::{Count, Op, Pace, Row, Thresholds};
use pleach_runtime::private::Mark;
use pleach_save::private::{Parallel, Point};
use pleach_save::{Refusal, RefusalKind};

use super::Twins;
use crate::mission::Plan;

type Old<'a> = State<'a, &'a [u32]>;

/// The lanes that are not idle, each before those within it.
fn active(state: Old<'_>) -> Vec<LaneId> {
    let (mut pending, mut lanes) = (vec![LaneId::ROOT], Vec::new());
    while let Some(lane) = pending.pop() {
        if !state.is_idle(lane) {
            lanes.push(lane);
            pending.extend(state.of(lane).content.lanes().iter().rev());
        }
    }
    lanes
}

/// Whether any of the sorted `stops` is among `rows`.
pub fn is_within(stops: &[Row], rows: Range<Row>) -> bool {
    stops
        .get(stops.partition_point(|&stop| stop < rows.start))
        .is_some_and(|stop| rows.contains(stop))
}

/// Where the tree stands, and the nodes that remember a step as done.
pub fn points<C: ?Sized>(plan: &Plan<C>, state: Old<'_>) -> (Vec<Point>, Vec<Row>) {
    let mut points =
        Vec::from_iter(active(state).into_iter().map(|it| Point::Stop(state.of(it).node.into())));
    let mut remembering = Vec::new();
    for (id, variable) in plan.program.machine().variables.iter() {
        match (variable.usage, variable.node(), state.get::<u32>(id)) {
            (Usage::Next(_), row, next @ 1..) => {
                points.extend(
                    plan.tree
                        .children(row)
                        .nth(next as usize)
                        .map(|it| Point::Next(row.into(), it.into())),
                );
            }
            (Usage::Result, row, 1..) if matches!(variable.lifetime, Lifetime::Memory(_)) => {
                remembering.push(row)
            }
            _ => {}
        }
    }
    (points, remembering)
}

/// Fills the `words` of a new tree, and gives the rows at which that stands, in order.
pub fn carry<C: ?Sized>(
    twins: &Twins<'_, C>,
    old: Old<'_>,
    words: &mut [u32],
) -> Result<Vec<Row>, Refusal> {
    let (program, before) = (&twins.new.program, old.program.machine());
    let machine = program.machine();
    let states = machine.lanes.iter().flat_map(|(lane, it)| {
        it.states
            .iter()
            .enumerate()
            .skip(1)
            .map(move |(index, it)| ((it.node, it.phase), StateId { lane, index }))
    });
    let variables = before
        .variables
        .iter()
        .filter_map(|(id, it)| Some(((twins.of(it.node())?, discriminant(&it.usage)), id)));
    let (states, variables) = (states.collect(), variables.collect());
    let mut carrier = Carrier {
        twins,
        machine,
        old,
        new: State { program, words },
        states,
        variables,
        stops: Vec::new(),
    };

    let lanes = active(old);
    lanes.iter().try_for_each(|&lane| carrier.state(lane))?;
    carrier.stops.sort_unstable();
    machine.variables.ids().try_for_each(|id| carrier.variable(id))?;
    lanes.iter().try_for_each(|&lane| carrier.parallel(lane))?;
    Ok(carrier.stops)
}

struct Carrier<'a, C: ?Sized> {
    twins: &'a Twins<'a, C>,
    machine: &'a Machine,
    old: Old<'a>,
    new: State<'a, &'a mut [u32]>,
    /// The new states, and the old variables, by their new rows.
    states: HashMap<(Row, &'static str), StateId>,
    variables: HashMap<(Row, std::mem::Discriminant<Usage>), VariableId>,
    stops: Vec<Row>,
}

impl<C: ?Sized> Carrier<'_, C> {
    fn state(&mut self, lane: LaneId) -> Result<(), Refusal> {
        let (state, slot, twins) = (self.old.of(lane), self.old.slot(lane), self.twins);
        let row = twins.of(state.node).ok_or_else(|| twins.moved(0))?;
        let fits = |id: &&StateId| {
            let owner = self.machine.lanes[id.lane].parent;
            discriminant(&self.machine.state(**id).content) == discriminant(&state.content)
                && self.new.is_idle(id.lane)
                && owner.is_none_or(|owner| self.new.index(owner.lane) == owner.index)
        };
        let &id =
            self.states.get(&(row, state.phase)).filter(fits).ok_or_else(|| twins.moved(row))?;
        let mut mark = Mark(slot.mark);
        if let Some(by) = mark.row() {
            let interrupts = |&by: &Row| {
                self.machine.node(by).interrupts && twins.new.tree.rows(by).contains(&row)
            };
            let fate = "was winding down for a node that no longer interrupts it";
            let by = twins
                .of(by)
                .filter(interrupts)
                .ok_or_else(|| twins.refuse(RefusalKind::Moved, row, fate))?;
            mark = Mark::by(by).with_flags(mark.flags());
        }
        self.new.set_slot(id.lane, Slot { mark: mark.0, ..Slot::new(id, slot.data) });
        if !matches!(state.content, Content::Pending(_)) {
            self.stops.push(row);
        }
        Ok(())
    }

    fn variable(&mut self, id: VariableId) -> Result<(), Refusal> {
        let (variable, twins) = (&self.machine.variables[id], self.twins);
        let (row, is_active) = (variable.node(), is_within(&self.stops, variable.scope.clone()));
        let old = self
            .variables
            .get(&(row, discriminant(&variable.usage)))
            .map(|&it| self.old.variable(it));
        let has_other_children = twins.record(row).has_other_children;
        let is_lasting = matches!(variable.lifetime, Lifetime::Memory(_));
        let missing = || {
            let fate = "nothing was kept of it that it now needs, such as a count or a deadline";
            Err(twins.refuse(RefusalKind::MissingState, row, fate))
        };
        match (variable.usage, old) {
            _ if !is_active && !is_lasting => {}
            (Usage::Next(_), _) => {
                let next = self.next(row, old.map_or(0, |it| it[0]));
                // A chain that pauses has a child to go on with.
                if next == 0 && self.stops.binary_search(&row).is_ok() {
                    return missing();
                }
                self.new.set(id, next);
            }
            (Usage::Attempts(Count::Literal(most)), Some(left)) => {
                self.new.set(id, left[0].min(most))
            }
            (Usage::Tally(_), Some(_)) if has_other_children => {
                return Err(twins.refuse(RefusalKind::Changed, row, "has other children"));
            }
            (Usage::Chosen(_), old)
                if old.is_none() || has_other_children || twins.record(row).is_retuned => {}
            (Usage::Control, Some(old)) if has_other_children => {
                self.new.variable_mut(id)[..2].copy_from_slice(&old[..2])
            }
            (_, Some(old)) => {
                self.new.variable_mut(id).iter_mut().zip(old).for_each(|(new, old)| *new = *old)
            }
            (Usage::IsFresh | Usage::Verdict | Usage::Successes(_) | Usage::Failures(_), None) => {}
            (Usage::IsStale, None) => {}
            (_, None) if is_lasting => {}
            (_, None) => return missing(),
        }
        Ok(())
    }

    /// The position of the child at which a chain goes on.
    fn next(&self, row: Row, before: u32) -> u32 {
        let (tree, twins) = (&self.twins.new.tree, self.twins);
        let remembers = matches!(tree.op(row), Op::Chain { pace: Pace::Memory, .. });
        let running =
            tree.children(row).position(|it| remembers && is_within(&self.stops, tree.rows(it)));
        let begins = || tree.children(row).position(|it| twins.record(it).begins);
        match running {
            None if !twins.is_edited => before,
            _ => running.or_else(begins).unwrap_or(0) as u32,
        }
    }

    /// Enters the children that are new, and fits the counts to those that have finished.
    fn parallel(&mut self, lane: LaneId) -> Result<(), Refusal> {
        let (state, twins) = (self.old.of(lane), self.twins);
        let Some(row) = twins.of(state.node).filter(|_| matches!(state.content, Content::Lanes(_)))
        else {
            return Ok(());
        };
        let limits = |op: &Op| match *op {
            Op::Parallel(Thresholds { successes, failures, .. }) => {
                Some([successes as u32, failures as u32])
            }
            _ => None,
        };
        let (before, now) =
            match (limits(twins.old.tree.op(state.node)), limits(twins.new.tree.op(row))) {
                (Some(before), Some(now)) => (before, now),
                (None, None) => return Ok(()),
                _ => {
                    return Err(twins.refuse(
                        RefusalKind::Changed,
                        row,
                        "has other thresholds now",
                    ));
                }
            };
        let lanes = self.machine.state(self.states[&(row, state.phase)]).content.lanes();
        for &lane in lanes {
            let root = self.machine.lanes[lane].root;
            if twins.record(root).begins && self.new.is_idle(lane) {
                let &pending =
                    self.states.get(&(root, "Pending")).ok_or_else(|| twins.moved(row))?;
                self.new.set_slot(lane, Slot::new(pending, 0));
            }
        }

        let usages = [Usage::Successes(0), Usage::Failures(0)].map(|it| discriminant(&it));
        let counts =
            usages.map(|it| self.variables.get(&(row, it)).map_or(0, |&it| self.old.get(it)));
        let finished = lanes.iter().filter(|&&lane| self.new.is_idle(lane)).count() as u32;
        let is_stopping = self.machine.lanes.iter().any(|(lane, it)| {
            twins.new.tree.rows(row).contains(&it.root)
                && !Mark(self.new.slot(lane).mark).spares(row)
        });
        let before = Parallel { children: state.content.lanes().len() as u32, thresholds: before };
        let now = Parallel { children: lanes.len() as u32, thresholds: now };
        before.may_become(now, twins.new.line(row).name())?;
        // One that is stopped has halted children, which are idle and were not counted.
        let fitted =
            || now.fitted(before.all_counts(counts, finished), finished, now.children - finished);
        let counts = if is_stopping { counts } else { fitted().ok_or_else(|| twins.moved(row))? };
        for (id, variable) in self.machine.variables.iter().filter(|(_, it)| it.node() == row) {
            if let Some(at) = usages.iter().position(|&it| it == discriminant(&variable.usage)) {
                self.new.set(id, counts[at]);
            }
        }
        Ok(())
    }
}
