//! The walk over a tree that is being saved.

use std::collections::BTreeMap;
use std::iter;
use std::sync::{MutexGuard, PoisonError};

use pleach_interpreter::State;
use pleach_machine::machine::{self, Content, LaneId, Lifetime, Usage, VariableId};
use pleach_machine::tree::{Op, Row};
use pleach_runtime::private::Mark;
use pleach_save::private::{AnySaver, Named, Purpose};

use super::map::{Map, Values};
use super::marks::{nested, outermost};
use super::variables::{Progress, lend};
use crate::Borrows;
use crate::mission::Plan;
use crate::run::keys::Keys;
use crate::run::values::{Portion, Saved};
use crate::run::{Memory, Parts};

pub struct Writer<'a, F: Borrows> {
    plan: &'a Plan<F>,
    pub map: &'a Map,
    values: Values,
    state: State<'a, &'a [u32]>,
    keys: &'a Keys,
    parts: MutexGuard<'a, Parts<F>>,
    /// By the rows of their states, the lanes that are not idle, and whether each holds.
    stops: BTreeMap<Row, (LaneId, bool)>,
}

impl<'a, F: Borrows> Writer<'a, F> {
    pub fn new(plan: &'a Plan<F>, memory: &'a Memory<F>, values: Values) -> Self {
        let (state, mut stops, mut lanes) =
            (memory.state(plan), BTreeMap::new(), vec![LaneId::ROOT]);
        while let Some(lane) = lanes.pop() {
            let machine::State { node, content, .. } = state.of(lane);
            if !state.is_idle(lane) {
                let is_asked = matches!(content, Content::Action(_) | Content::Control { .. });
                stops.insert(
                    *node,
                    (lane, is_asked && memory.view(plan, None, |it| it.holds(lane))),
                );
                lanes.extend(content.lanes());
            }
        }
        let parts = memory.parts.lock().unwrap_or_else(PoisonError::into_inner);
        Self { plan, map: plan.map(values), values, state, keys: &memory.keys, parts, stops }
    }

    pub fn walk(&self, saver: &mut AnySaver<'_, '_>) {
        let parts = &*self.parts;
        if saver.is_at_states() {
            return self
                .stops
                .iter()
                .for_each(|(&row, &(lane, holds))| self.stop(saver, parts, row, lane, holds));
        }
        for row in self.plan.tree.rows(0) {
            for &(purpose, id) in &self.map.variables[usize::from(row)] {
                self.variable(saver, parts, purpose, id);
            }
            if matches!(self.plan.tree.op(row), Op::Parallel(_))
                && self.is_active(self.plan.tree.rows(row))
            {
                saver.turn_to_local(self.map.node(row), Purpose::Thresholds);
            }
        }
        if saver.is_at_cells() {
            self.cells(saver, parts);
        }
    }

    fn is_active(&self, rows: std::ops::Range<Row>) -> bool {
        self.stops.range(rows).next().is_some()
    }

    fn value<'p>(&self, parts: &'p Parts<F>, row: Row, portion: Portion) -> Option<Saved<'p>> {
        let part = parts[usize::from(row)]
            .as_ref()
            .filter(|it| portion == Portion::Run || it.remembers())?;
        match self.values {
            Values::Whole => part.save(portion),
            Values::Numbers => Some(Box::new(usize::from(row))),
        }
    }

    fn turn_to(&self, saver: &mut AnySaver<'_, '_>, row: Row, top: Row) {
        let is_beside = self.plan.user(top) == self.plan.user(row);
        saver.turn_to_state(self.map.node(row), if is_beside { self.plan.own_row(top) } else { 0 });
    }

    /// The state of a lane, after that of each `SubTree` which it is in.
    fn stop(
        &self,
        saver: &mut AnySaver<'_, '_>,
        parts: &Parts<F>,
        row: Row,
        lane: LaneId,
        holds: bool,
    ) {
        let (plan, slot, top) =
            (self.plan, self.state.slot(lane), self.plan.program.machine().lanes[lane].root);
        let users =
            iter::successors(plan.user(row), |&it| plan.user(it)).take_while(|&it| it >= top);
        for user in Vec::from_iter(users).into_iter().rev() {
            self.turn_to(saver, user, top);
            let mark = nested(plan, user, outermost(self.state, lane));
            saver.value(plan.own_row(user), mark, false, &Named(&[], ()));
        }

        self.turn_to(saver, row, top);
        let machine::State { phase, content, .. } = self.state.of(lane);
        let (own, mark) = (plan.own_row(row), nested(plan, row, Mark(slot.mark)));
        let is_stored =
            matches!(content, Content::Action(_) | Content::Control { .. } | Content::Subtree(_));
        match is_stored.then(|| self.value(parts, row, Portion::Run)) {
            None => saver.state(own, phase, mark),
            Some(Some(value)) => saver.value(own, mark, holds, &value),
            Some(None) => parts[usize::from(row)]
                .iter()
                .for_each(|it| it.save_nodes(saver, self.map.node(row), Some(mark))),
        }
        if let Content::Control { memory, lanes, .. } = content {
            let is_stale = parts[usize::from(row)].as_ref().is_some_and(|it| it.is_stale());
            saver.field(Purpose::Stale, &is_stale);
            let words = &mut self.state.variable(*memory).to_vec();
            saver.field(Purpose::Progress, &Progress { words, children: lanes.len() });
        } else if *content == Content::Afresh && matches!(plan.tree.op(row), Op::Run { .. }) {
            saver.field(Purpose::Holds, &(slot.data != 0));
        }
    }

    fn variable(
        &self,
        saver: &mut AnySaver<'_, '_>,
        parts: &Parts<F>,
        purpose: Purpose,
        id: VariableId,
    ) {
        let (variable, words) =
            (&self.plan.program.machine().variables[id], self.state.variable(id));
        let (row, node) = (variable.node(), self.map.node(variable.node()));
        let lane = self.stops.get(&row).map(|it| it.0);
        let running = lane.filter(|&lane| self.state.of(lane).phase.is_empty());
        match (variable.usage, variable.lifetime) {
            (Usage::Memory(_), _) if self.values == Values::Whole => {
                let mark = running.map(|_| Mark::NONE);
                parts[usize::from(row)].iter().for_each(|it| it.save_nodes(saver, node, mark));
            }
            (Usage::Control, _) if running.is_none() && saver.turn_to_local(node, purpose) => {
                saver.optional(&self.value(parts, row, Portion::Memory));
            }
            (Usage::Memory(_) | Usage::Control, _) => {}
            (_, Lifetime::Memory(_)) if words.iter().all(|&word| word == 0) => {}
            (_, Lifetime::Run | Lifetime::Progress(_))
                if !self.is_active(variable.scope.clone()) => {}
            (usage, _) => {
                if saver.turn_to_local(node, purpose) {
                    lend(usage, &mut words.to_vec(), |value| saver.plain(value));
                }
            }
        }
    }

    fn cells(&self, saver: &mut AnySaver<'_, '_>, parts: &Parts<F>) {
        let (plan, map) = (self.plan, self.map);
        for (slot, (key, cell)) in plan.keys.iter().zip(&self.keys.cells).enumerate() {
            let purpose = if key.user.is_some() { Purpose::Key } else { Purpose::OwnKey };
            let value = match self.values {
                Values::Whole => cell.save(),
                Values::Numbers if cell.count() == 0 && cell.get().is_none() => None,
                Values::Numbers => Some(Box::new(slot) as Saved<'_>),
            };
            saver.cell(
                (map.node(key.user.unwrap_or(0)), purpose, key.name),
                cell.count(),
                value.as_ref(),
            );
        }
        for (&(row, name), &count) in plan.seen_keys.iter().zip(&self.keys.seen) {
            saver.cell((map.node(row), Purpose::Kept, name), count, None::<&()>);
        }
        for row in plan
            .tree
            .rows(0)
            .filter(|&row| matches!(plan.tree.op(row), Op::Run { .. } | Op::Use(_)))
        {
            let home = (map.node(row), Purpose::Kept, plan.nodes[usize::from(row)].id);
            saver.cell(home, 0, self.value(parts, row, Portion::Memory).as_ref());
        }
    }
}
