//! The walk over a tree that is being saved. Generated code says what it has, and this says what is
//! written of it.

use core::ops::Range;

use serde::Serialize;

use super::afresh::is_afresh;
use super::draft::{AFRESH, SUSPENDED};
use super::layout::{HasLayout, Keeper, Local};
use super::loader::MachineOf;
use super::named::{Named, SaveFields};
use super::plain::{Plain, Verdict, words};
use super::point::Point;
use super::write::Entry;
use crate::node::Node;
use crate::purpose::Purpose;
use pleach_runtime::private::{
    Keep, Lane, Mark, Parked, Place, Room, Run, Subtree, Unkept, is_within,
};

#[diagnostic::on_unimplemented(
    message = "add `#[derive(Serialize)]` to the subtree `{Self}`",
    label = "the tree that uses it derives that"
)]
pub trait SerializeTree<K: Keep = Unkept>: HasLayout + Subtree<State<K>: SaveLane> {
    #[doc(hidden)]
    fn parameters(locals: &Self::Locals<K>) -> Named<impl SaveFields>;

    /// Whether the tree's user keeps a place at one of these nodes.
    #[doc(hidden)]
    fn is_kept_within(locals: &Self::Locals<K>, rows: Range<u16>) -> bool;

    /// `index` is a position among the locals of the tree's layout.
    #[doc(hidden)]
    fn save_local(_: &Self::Locals<K>, _index: usize, _: &mut Saver<'_, impl Output>) {}

    #[doc(hidden)]
    fn save_memory(_: &Self::Memory<K>, _index: usize, _: &mut Saver<'_, impl Output>) {}

    #[doc(hidden)]
    fn keys(_: &Self::Memory<K>) -> &impl SaveKeys {
        &()
    }
}

/// The keys of a tree from XML. Any other has `()`.
pub trait SaveKeys {
    fn save(&self, _: &mut Saver<'_, impl Output>) {}
}

impl SaveKeys for () {}

pub trait SaveLane: Lane {
    fn save(&self, saver: &mut Saver<'_, impl Output>);
}

/// Takes what the walk finds. It keeps any error until the walk is over.
pub trait Output {
    fn point(&mut self, _: Point) {}

    fn put(&mut self, _: Entry<'_, impl Serialize + ?Sized>) {}
}

/// Whether a local is worth loading depends on the states and the places, so those are written first.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Round {
    States,
    Places,
    Locals,
}

pub struct Saver<'a, O> {
    pub(super) output: &'a mut O,
    pub(super) round: Round,
    /// The node of the state or the local that is being saved.
    pub(super) node: Node,
    local: Option<&'static Local>,
    /// The root of the lane that is being saved.
    pub(super) top: u16,
}

/// Walks a whole tree.
pub(super) fn save<T: SerializeTree>(
    machine: &MachineOf<T, impl Sized>,
    keys: &impl SaveKeys,
    output: &mut impl Output,
) {
    let root = T::LAYOUT.root();
    rounds(root, output, |saver| {
        saver.run::<T, Unkept>(&machine.state, &machine.locals);
        saver.memory::<T, Unkept>(&machine.memory);
        saver.keys(root, keys);
    });
}

pub(super) fn rounds<O>(root: Node, output: &mut O, walk: impl Fn(&mut Saver<'_, O>)) {
    for round in [Round::States, Round::Places, Round::Locals] {
        if round != Round::Places || root.has_places() {
            walk(&mut Saver { output, round, node: root, local: None, top: 0 });
        }
    }
}

impl<O: Output> Saver<'_, O> {
    pub(super) fn is_due(&self, local: &Local) -> bool {
        self.round == if local.purpose.is_place() { Round::Places } else { Round::Locals }
    }

    fn run<T: SerializeTree<K>, K: Keep>(&mut self, state: &T::State<K>, locals: &T::Locals<K>) {
        let root = self.node;
        self.lane(state);
        let is_wanted = self.round == Round::Locals || (K::KEEPS && self.round == Round::Places);
        if !is_wanted || (state.is_idle() && !K::KEEPS) {
            return;
        }
        for (index, local) in root.owner.locals.iter().enumerate() {
            // A lane has its place for as long as its owner has one.
            let owner = root.at(local.scope.start).upwards().nth(1).unwrap_or(root);
            let rows =
                if local.purpose == Purpose::Place { owner.rows() } else { local.scope.clone() };
            let is_alive = || {
                is_within(state, rows.clone())
                    || (local.keeper == Keeper::User && T::is_kept_within(locals, rows))
            };
            if !local.is_remembered()
                && self.is_due(local)
                && is_alive()
                && self.turn_to(root, local)
            {
                T::save_local(locals, index, self);
            }
        }
    }

    fn memory<T: SerializeTree<K>, K: Keep>(&mut self, memory: &T::Memory<K>) {
        let root = self.node.at(0);
        let is_wanted = self.round != Round::States && size_of::<T::Memory<K>>() > 0;
        for (index, local) in if is_wanted { root.owner.locals } else { &[] }.iter().enumerate() {
            let is_due = local.purpose == Purpose::Memory || self.is_due(local);
            if local.is_remembered() && is_due && self.turn_to(root, local) {
                T::save_memory(memory, index, self);
            }
        }
        self.keys(root, T::keys(memory));
    }

    fn keys(&mut self, root: Node, keys: &impl SaveKeys) {
        if self.round == Round::Locals {
            self.node = root;
            keys.save(self);
        }
    }

    /// Says whether the local has a slot. A parallel's thresholds lie after its counts, and have none.
    pub(super) fn turn_to(&mut self, root: Node, local: &'static Local) -> bool {
        (self.node, self.local) = (root.at(local.scope.start), Some(local));
        if local.purpose == Purpose::Thresholds {
            let [successes, failures] = self.node.facts().thresholds.map(u32::from);
            let children = self.node.children().count() as u32;
            self.words(self.node, local.purpose, &[children, successes, failures]);
        }
        local.purpose != Purpose::Thresholds
    }

    fn words(&mut self, node: Node, purpose: Purpose, words: &dyn Plain) {
        self.output.put(Entry::new(node, purpose).numbers(words));
    }

    /// A refusal names a node that is gone, so the names of those that matter are saved.
    fn point(&mut self, point: Point, node: Node, top: u16) {
        self.output.point(point);
        for node in node.upwards().take_while(|node| node.row >= top) {
            self.output.put(Entry::new(node, Purpose::Name).named(node.label()));
        }
    }

    fn stop(&mut self, row: u16, phase: &str, value: Option<&impl Serialize>, mark: Mark) {
        let node = self.node.at(row);
        self.node = node;
        if self.round == Round::States {
            self.point(Point::Stop(node.number()), node, self.top);
            self.output.put(Entry::new(node, Purpose::State).named(phase).with(value));
            if mark.is_set() {
                let by = mark.row().map_or(node, |row| node.at(row));
                self.words(node, Purpose::Mark, &[mark.flags(), by.number()]);
            }
        }
    }

    pub fn lane<L: SaveLane>(&mut self, lane: &L) {
        let outer = (self.node, core::mem::replace(&mut self.top, L::ROOT));
        lane.save(self);
        (self.node, self.top) = outer;
    }

    pub fn state(&mut self, row: u16, phase: &str, mark: Mark) {
        self.stop(row, phase, None::<&()>, mark);
    }

    /// The state of an action or an `@` node.
    pub fn value<T: Serialize>(&mut self, row: u16, mark: Mark, holds: bool, value: &T) {
        if self.round == Round::States && is_afresh(value) {
            self.state(row, AFRESH, mark);
            if holds {
                self.words(self.node, Purpose::Holds, &true);
            }
        } else {
            self.stop(row, "", Some(value), mark);
        }
    }

    pub fn leaf<T: Serialize, K: Keep>(
        &mut self,
        row: u16,
        mark: Mark,
        holds: bool,
        run: &Run<T, K>,
    ) {
        match run {
            Run::Live(action) => self.value(row, mark, holds, action),
            Run::Suspended(suspended) => {
                self.state(row, SUSPENDED, mark);
                self.field(Purpose::How, suspended);
            }
        }
    }

    pub fn subtree<T: SerializeTree<K>, K: Keep>(
        &mut self,
        row: u16,
        mark: Mark,
        state: &T::State<K>,
        locals: &T::Locals<K>,
    ) {
        self.stop(row, "", Some(&T::parameters(locals)), mark);
        let node = self.node;
        if let Some(root) = node.subtree_root() {
            self.node = root;
            self.run::<T, K>(state, locals);
        }
        self.node = node;
    }

    pub fn field(&mut self, purpose: Purpose, value: &dyn Plain) {
        match (self.round, purpose, words(value)) {
            (Round::Places | Round::Locals, ..)
            | (_, Purpose::Mark, _)
            | (_, Purpose::Stale, [0]) => {}
            (_, Purpose::Action, [offset]) => {
                if let Some(action) = self.node.numbered(self.node.base.saturating_add(offset)) {
                    self.output.put(Entry::new(action, purpose).named(action.label()));
                }
            }
            _ => self.words(self.node, purpose, value),
        }
    }

    pub fn plain(&mut self, value: &dyn Plain) {
        let (Some(local), node) = (self.local, self.node) else { return };
        match (local.purpose, words(value)) {
            (Purpose::Next, [next]) => {
                let Some(child) = node.children().nth(next as usize) else { return };
                self.output.point(Point::Next(node.number(), child.number()));
            }
            // With its limit, the count tells how many runs are done.
            (Purpose::Attempts, [left]) if local.most < u32::MAX => {
                return self.words(node, local.purpose, &[left, local.most]);
            }
            (Purpose::Stale, [0]) => return,
            _ => {}
        }
        self.words(node, local.purpose, value);
    }

    pub fn place<K: Keep>(&mut self, place: Option<K>) {
        let (Some(place), lane) = (place.map(K::place), self.node) else { return };
        let Some(keeper) = self.local.and_then(|local| lane.keeper(local)) else { return };
        let (is_pending, [how]) = (place == Place::PENDING, words(&place.how));
        let node = if is_pending { lane } else { lane.at(place.node) };
        self.point(Point::Kept(keeper.number(), node.number()), node, lane.row);
        self.words(node, Purpose::Place, &[keeper.number(), how, is_pending.into()]);
    }

    pub fn verdict<K: Keep>(&mut self, verdict: Option<K>) {
        if verdict.is_some() {
            self.plain(&Verdict(verdict));
        }
    }

    /// What a node remembers is left out while it is as in a new tree.
    pub fn remembered<P: Plain + PartialEq>(&mut self, value: &P, initial: &P) {
        if value != initial {
            self.plain(value);
        }
    }

    fn local(&mut self, value: &impl Serialize) {
        if let Some(local) = self.local {
            self.output.put(Entry::new(self.node, local.purpose).with(Some(value)));
        }
    }

    pub fn optional<T: Serialize>(&mut self, value: &Option<T>) {
        if let Some(value) = value.as_ref().filter(|value| !is_afresh(value)) {
            self.local(value);
        }
    }

    pub fn bindings(&mut self, values: impl SaveFields) {
        self.local(&Named(self.local.map_or(&[], |local| local.names), values));
    }

    pub fn subtree_memory<T: SerializeTree<K>, K: Keep>(
        &mut self,
        memory: &T::Memory<K>,
        parked: &Parked<T, K>,
    ) {
        let (user, Some(root)) = (self.node, self.node.subtree_root()) else { return };
        if let Some(locals) = parked.0.get() {
            if self.round == Round::Places {
                self.output
                    .put(Entry::new(user, Purpose::Parked).with(Some(&T::parameters(locals))));
            }
            self.node = root;
            self.run::<T, K>(&Lane::IDLE, locals);
        }
        self.node = root;
        self.memory::<T, K>(memory);
    }
}
