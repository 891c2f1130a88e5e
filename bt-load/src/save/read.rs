//! A tree while a save is loaded into it.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};

use erased_serde::Error;
use pleach_interpreter::{Slot, State};
use pleach_machine::machine::{Content, LaneId, StateId, Usage};
use pleach_machine::tree::{Op, Row};
use pleach_runtime::private::Mark;
use pleach_runtime::private::Stamp;
use pleach_save::private::{AnyLoader, AnyStore, Layout, Purpose, Request};
use serde::de::Error as _;

use super::map::{Map, Values};
use super::marks::flat;
use super::reload::Moves;
use super::variables::{Progress, lend};
use crate::Borrows;
use crate::mission::Plan;
use crate::run::Memory;
use crate::run::values::Portion;

const AFRESH: &str = "Afresh";

pub struct Draft<'a, F: Borrows> {
    plan: &'a Plan<F>,
    map: &'a Map,
    memory: Memory<F>,
    /// By row. Each `SubTree` that runs has one too.
    stops: BTreeMap<Row, Stop>,
    /// For each lane, the innermost of those that it is in.
    users: HashMap<LaneId, Row>,
    /// The tree that is being reloaded, and what is to be taken from it. It is not changed here.
    old: Option<(&'a Plan<F>, &'a mut Memory<F>)>,
    moves: Moves,
}

struct Stop {
    /// For a `SubTree`, the one that would enter it afresh.
    state: StateId,
    is_subtree: bool,
    /// As the save has it.
    mark: u32,
    /// Whether its attributes have been edited, or those of a `SubTree` above it.
    is_stale: bool,
}

pub struct Loaded<F: Borrows> {
    pub memory: Memory<F>,
    pub moves: Moves,
    /// The `SubTree`s that run.
    pub subtrees: Vec<Row>,
    /// The nodes that run, and that may have other inputs than when they were saved.
    pub stale: Vec<Row>,
}

impl<F: Borrows> AnyStore for Draft<'_, F> {
    fn layout(&self) -> &'static Layout {
        self.map.layout
    }

    fn set_stamp(&mut self, stamp: Stamp) {
        self.memory.stamp = Some(stamp);
    }

    fn walk(&mut self, loader: &mut AnyLoader<'_, '_, '_>) {
        let (target, request) = loader.request();
        let row = self.map.row(target.number());
        match request {
            Request::FindStop(from) => self.show_stops(loader, from),
            _ if self.map.node(row).number() != target.number() => self.hand_on(loader, row),
            Request::Enter(phase) => self.enter(loader, row, phase),
            Request::Leave => self.leave(row),
            Request::Field(purpose) => self.field(loader, row, purpose),
            Request::Local(index) => self.local(loader, row, loader.purpose(index)),
            Request::Cell(Purpose::Kept, name) => self.kept(loader, row, name),
            Request::Cell(_, name) => self.key(loader, self.plan.user(row), name),
            // Nothing in XML keeps a place.
            Request::Park => {}
        }
    }
}

impl<'a, F: Borrows> Draft<'a, F> {
    pub fn new(
        plan: &'a Plan<F>,
        memory: Memory<F>,
        old: Option<(&'a Plan<F>, &'a mut Memory<F>)>,
    ) -> Self {
        let map = plan.map(if old.is_some() { Values::Numbers } else { Values::Whole });
        let (stops, users, moves) = Default::default();
        Self { plan, map, memory, stops, users, old, moves }
    }

    pub fn finish(mut self) -> Loaded<F> {
        let stops = std::mem::take(&mut self.stops);
        let saved = |row| stops.get(&row).map_or(Mark::NONE, |it| Mark(it.mark));
        for (&row, &Stop { state, is_subtree, .. }) in stops.iter().rev() {
            let (mut slot, mut mark) = (self.state().slot(state.lane), flat(self.plan, row, saved));
            if is_subtree && slot.state != 0 {
                continue;
            }
            // A `SubTree` that has nothing running in it is entered again.
            slot.state = state.index as u32;
            // A compiled tree that only the program can interrupt may have the mark only within.
            let holder = self.memory.parts_mut()[usize::from(row)]
                .as_ref()
                .and_then(|it| it.posture().holder);
            if !mark.is_set() && holder.is_some_and(Mark::is_by_owner) {
                mark = Mark::OWNER;
            }
            self.state().set_slot(state.lane, Slot { mark: mark.0, ..slot });
        }
        let subtrees = stops.iter().filter(|it| it.1.is_subtree).map(|it| *it.0).collect();
        let stale = stops.iter().filter(|it| it.1.is_stale).map(|it| *it.0).collect();
        Loaded { memory: self.memory, moves: self.moves, subtrees, stale }
    }

    fn state(&mut self) -> State<'a, &mut [u32]> {
        State { program: &self.plan.program, words: &mut self.memory.words }
    }

    fn content(&self, row: Row) -> Option<&'a Content> {
        let stop = self.stops.get(&row).filter(|it| !it.is_subtree)?;
        Some(&self.plan.program.machine().state(stop.state).content)
    }

    /// To the compiled tree at `row`.
    fn hand_on(&mut self, loader: &mut AnyLoader<'_, '_, '_>, row: Row) {
        let is_running = matches!(self.content(row), Some(Content::Subtree(_)));
        if let Some(part) = &mut self.memory.parts_mut()[usize::from(row)] {
            part.load_nodes(loader, self.map.node(row), is_running);
        }
    }

    fn show_stops(&mut self, loader: &mut AnyLoader<'_, '_, '_>, from: u32) {
        let row = self.map.row(from);
        if self.map.node(row).number() < from {
            self.hand_on(loader, row);
        }
        for (&row, stop) in self.stops.range(row..).take(2) {
            let (node, phase) =
                (self.map.node(row), self.plan.program.machine().state(stop.state).phase);
            if node.number() >= from {
                loader.show_stop(node, if stop.is_subtree { "" } else { phase });
            }
        }
    }

    fn enter(&mut self, loader: &mut AnyLoader<'_, '_, '_>, row: Row, phase: &str) {
        let is_subtree =
            phase.is_empty() && matches!(self.plan.tree.op(row), Op::InlinedUse { .. });
        let Some(state) = self.map.state(row, if is_subtree { AFRESH } else { phase }) else {
            return;
        };
        if !self.make_way(row, state.lane) {
            return;
        }
        match self.plan.program.machine().state(state).content {
            // A compiled tree that is saved whole has only its parameters here, of which it has none.
            Content::Subtree(_) if self.old.is_none() => loader.accept(),
            Content::Action(_) | Content::Control { .. } | Content::Subtree(_) => {
                if !self.part(loader, row, Portion::Run) {
                    return;
                }
            }
            _ => loader.accept(),
        }
        self.take(row, state, is_subtree);
    }

    fn take(&mut self, row: Row, state: StateId, is_subtree: bool) {
        self.stops.insert(row, Stop { state, is_subtree, mark: 0, is_stale: false });
        if is_subtree {
            self.users.insert(state.lane, row);
        } else {
            self.state().set_slot(state.lane, Slot::new(state, 0));
        }
    }

    /// Says whether the lane is free for the node at `row`, and all that this lies in is active.
    fn make_way(&mut self, row: Row, lane: LaneId) -> bool {
        let (plan, machine) = (self.plan, self.plan.program.machine());
        if let Some(owner) =
            machine.lanes[lane].parent.filter(|it| self.state().index(it.lane) != it.index)
        {
            // Format 2 has no state for these, so one below stands for both.
            let node = machine.state(owner).node;
            let is_implied = matches!(plan.tree.op(node), Op::Chain { .. } | Op::TryCatch { .. });
            if !is_implied || !self.make_way(node, owner.lane) {
                return false;
            }
            self.take(node, owner, false);
        }
        let user = plan.user(row).filter(|&user| user >= machine.lanes[lane].root);
        self.state().is_idle(lane) && self.users.get(&lane).copied() == user
    }

    fn leave(&mut self, row: Row) {
        let rows = Vec::from_iter(self.stops.range(self.plan.tree.rows(row)).map(|it| *it.0));
        for row in rows.into_iter().rev() {
            if let Some(Content::Control { memory, .. }) = self.content(row) {
                self.state().variable_mut(*memory).fill(0);
                self.memory.parts_mut()[usize::from(row)].iter_mut().for_each(|part| part.forget());
            }
            let Some(Stop { state: StateId { lane, .. }, is_subtree, .. }) =
                self.stops.remove(&row)
            else {
                continue;
            };
            self.state().set_slot(lane, Slot::default());
            if is_subtree {
                self.users.remove(&lane);
                let root = self.plan.program.machine().lanes[lane].root;
                self.users
                    .extend(self.plan.user(row).filter(|&it| it >= root).map(|it| (lane, it)));
            }
        }
    }

    fn field(&mut self, loader: &mut AnyLoader<'_, '_, '_>, row: Row, purpose: Purpose) {
        let content = self.content(row);
        let Some(stop) = self.stops.get_mut(&row) else { return };
        let lane = stop.state.lane;
        match (purpose, content) {
            (Purpose::Mark, None | Some(Content::Subtree(_))) => loader.plain(&mut stop.mark),
            (Purpose::Mark, Some(content)) if content.is_marked() => loader.plain(&mut stop.mark),
            (Purpose::Holds, Some(Content::Afresh))
                if matches!(self.plan.tree.op(row), Op::Run { .. }) =>
            {
                let slot = self.state().slot(lane);
                let mut holds = slot.data != 0;
                loader.plain(&mut holds);
                self.state().set_slot(lane, Slot { data: holds.into(), ..slot });
            }
            (Purpose::Stale, Some(Content::Action(_))) => loader.plain(&mut stop.is_stale),
            (Purpose::Stale, Some(Content::Control { .. })) => {
                if let Some(part) = &mut self.memory.parts_mut()[usize::from(row)] {
                    let mut is_stale = part.is_stale();
                    loader.plain(&mut is_stale);
                    part.set_stale(is_stale);
                    stop.is_stale = is_stale;
                }
            }
            (Purpose::Progress, Some(Content::Control { memory, lanes, .. })) => {
                loader.plain(&mut Progress {
                    words: self.state().variable_mut(*memory),
                    children: lanes.len(),
                });
            }
            _ => {}
        }
    }

    fn local(&mut self, loader: &mut AnyLoader<'_, '_, '_>, row: Row, purpose: Purpose) {
        let Some(id) = self.map.variable(row, purpose) else { return };
        match self.plan.program.machine().variables[id].usage {
            Usage::Control => _ = self.part(loader, row, Portion::Memory),
            usage => lend(usage, self.state().variable_mut(id), |value| loader.plain(value)),
        }
    }

    fn kept(&mut self, loader: &mut AnyLoader<'_, '_, '_>, row: Row, name: &str) {
        let first = self.plan.seen_keys.partition_point(|it| it.0 < row);
        let mut seen_keys = self.plan.seen_keys[first..].iter().take_while(|it| it.0 == row);
        let is_leaf = matches!(self.plan.tree.op(row), Op::Run { .. } | Op::Use(_));
        if let Some(position) = seen_keys.position(|it| it.1 == name) {
            loader.plain(&mut self.memory.keys.seen[first + position]);
        } else if is_leaf
            && self.plan.nodes[usize::from(row)].id == name
            && self.memory.parts_mut()[usize::from(row)].as_ref().is_some_and(|it| it.remembers())
        {
            self.part(loader, row, Portion::Memory);
        }
    }

    /// Says whether the value has loaded.
    fn part(&mut self, loader: &mut AnyLoader<'_, '_, '_>, row: Row, portion: Portion) -> bool {
        let (row, moves) = (usize::from(row), &mut self.moves);
        let Some(part) = &mut self.memory.parts_mut()[row] else { return false };
        let Some((_, old)) = &mut self.old else {
            return loader.value(|from| part.load(portion, from));
        };
        loader.value(|from| {
            let before: usize = erased_serde::deserialize(from)?;
            let ty = old.parts_mut()[before].as_mut().map(|it| Any::type_id(it.as_any()));
            if ty == Some(Any::type_id(part.as_any())) {
                moves.parts.push((portion, before, row));
            } else if portion == Portion::Run {
                return Err(Error::custom("it is now of another type"));
            }
            Ok(())
        })
    }

    fn key(&mut self, loader: &mut AnyLoader<'_, '_, '_>, user: Option<Row>, name: &str) {
        let Some(&slot) = self.map.keys.get(&user).and_then(|keys| keys.get(name)) else { return };
        let key = &mut *self.memory.keys.cells[slot];
        loader.plain(key.count_mut());
        let Some((plan, old)) = &self.old else {
            loader.value(|from| key.load(from));
            return;
        };
        loader.value(|from| {
            let before: usize = erased_serde::deserialize(from)?;
            self.moves.keys.push((before, slot));
            let (was, old) = (&plan.keys[before], &*old.keys.cells[before]);
            self.plan.keys[slot].convert(key, was, old).map_err(Error::custom)
        });
    }
}
