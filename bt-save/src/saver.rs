//! The walk over a tree that is being saved. Generated code says what it has, and this says what is
//! written of it.

use core::ops::Range;

use serde::Serialize;

use super::afresh::is_afresh;
use super::draft::AFRESH;
use super::layout::{HasLayout, Local};
use super::named::{Named, SaveFields};
use super::plain::{Plain, kept_row, words};
use super::point::Point;
use super::write::Entry;
use crate::node::Node;
use crate::purpose::Purpose;
use pleach_runtime::private::{Lane, Mark, Place, Subtree, is_within};

#[diagnostic::on_unimplemented(
    message = "add `#[derive(Serialize)]` to the subtree `{Self}`",
    label = "the tree that uses it derives that"
)]
pub trait SerializeTree: HasLayout + Subtree<State: SaveLane> {
    #[doc(hidden)]
    fn parameters(locals: &Self::Locals) -> Named<impl SaveFields>;

    /// `index` is a position among the locals of the tree's layout.
    #[doc(hidden)]
    fn save_local(_: &Self::Locals, _index: usize, _: &mut Saver<'_, impl Output>) {}

    #[doc(hidden)]
    fn save_memory(_: &Self::Memory, _index: usize, _: &mut Saver<'_, impl Output>) {}

    #[doc(hidden)]
    fn keys(_: &Self::Memory) -> &impl SaveKeys {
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
enum Round {
    States,
    Places,
    Locals,
}

pub struct Saver<'a, O> {
    pub(super) output: &'a mut O,
    round: Round,
    /// The node of the state or the local that is being saved.
    pub(super) node: Node,
    local: Option<&'static Local>,
    /// The root of the lane that is being saved.
    top: u16,
}

/// Walks a whole tree.
pub(super) fn save<T: SerializeTree>(
    (state, locals, memory): (&T::State, &T::Locals, &T::Memory),
    keys: &impl SaveKeys,
    output: &mut impl Output,
) {
    for round in [Round::States, Round::Places, Round::Locals] {
        let mut saver = Saver { output, round, node: T::LAYOUT.root(), local: None, top: 0 };
        saver.run::<T>(state, locals);
        saver.memory::<T>(memory);
        saver.keys(T::LAYOUT.root(), keys);
    }
}

impl<O: Output> Saver<'_, O> {
    fn run<T: SerializeTree>(&mut self, state: &T::State, locals: &T::Locals) {
        let root = self.node;
        if self.round != Round::Places {
            self.lane(state);
        }
        if self.round == Round::Locals && !state.is_idle() {
            let is_alive = |scope: &Range<u16>| is_within(state, scope.clone());
            for (index, local) in root.owner.locals.iter().enumerate() {
                if local.keeper.is_none() && is_alive(&local.scope) && self.turn_to(root, local) {
                    T::save_local(locals, index, self);
                }
            }
        }
    }

    fn memory<T: SerializeTree>(&mut self, memory: &T::Memory) {
        let root = self.node.at(0);
        let is_wanted = match self.round {
            Round::States => false,
            Round::Places => root.owner.has_places,
            Round::Locals => size_of::<T::Memory>() > 0,
        };
        let locals = if is_wanted { root.owner.locals } else { &[] };
        for (index, local) in locals.iter().enumerate() {
            let is_place = local.purpose.is_place();
            let is_due =
                local.purpose == Purpose::Memory || is_place == (self.round == Round::Places);
            if local.keeper.is_some() && is_due && self.turn_to(root, local) {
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
    fn turn_to(&mut self, root: Node, local: &'static Local) -> bool {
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

    pub fn state_with<T: Serialize>(&mut self, row: u16, phase: &str, mark: Mark, value: &T) {
        if self.round == Round::States && is_afresh(value) {
            self.state(row, AFRESH, mark);
        } else {
            self.stop(row, phase, Some(value), mark);
        }
    }

    pub fn subtree<T: SerializeTree>(
        &mut self,
        row: u16,
        phase: &str,
        mark: Mark,
        state: &T::State,
        locals: &T::Locals,
    ) {
        self.stop(row, phase, Some(&T::parameters(locals)), mark);
        let node = self.node;
        if let Some(root) = node.subtree_root() {
            self.node = root;
            self.run::<T>(state, locals);
        }
        self.node = node;
    }

    pub fn field(&mut self, purpose: Purpose, value: &dyn Plain) {
        if self.round != Round::States || purpose == Purpose::Mark {
            return;
        }
        if purpose != Purpose::Action {
            return self.words(self.node, purpose, value);
        }
        let [offset] = words(value);
        if let Some(action) = self.node.numbered(self.node.base.saturating_add(offset)) {
            self.output.put(Entry::new(action, Purpose::Action).named(action.label()));
        }
    }

    pub fn plain(&mut self, value: &dyn Plain) {
        let Some(local) = self.local else { return };
        let keeper = self.node.at(local.keeper.unwrap_or(0));
        match local.purpose {
            Purpose::Place => {
                let Some(row) = kept_row(value) else { return };
                let (is_pending, [_, how]) = (row == Place::PENDING.node, words(value));
                let node = if is_pending { self.node } else { self.node.at(row) };
                self.point(Point::Kept(keeper.number(), node.number()), node, self.node.row);
                self.words(node, Purpose::Place, &[keeper.number(), how, is_pending.into()]);
            }
            Purpose::Next => {
                let [next] = words(value);
                let Some(child) = keeper.children().nth(next as usize) else { return };
                self.output.point(Point::Next(keeper.number(), child.number()));
                self.words(keeper, Purpose::Next, value);
            }
            purpose => self.words(self.node, purpose, value),
        }
    }

    /// What a node remembers is left out while it is as in a new tree.
    pub fn remembered<P: Plain + PartialEq>(&mut self, value: &P, initial: &P) {
        if value != initial {
            self.plain(value);
        }
    }

    fn value(&mut self, value: &impl Serialize) {
        if let Some(local) = self.local {
            self.output.put(Entry::new(self.node, local.purpose).with(Some(value)));
        }
    }

    pub fn optional<T: Serialize>(&mut self, value: &Option<T>) {
        if let Some(value) = value.as_ref().filter(|value| !is_afresh(value)) {
            self.value(value);
        }
    }

    pub fn bindings(&mut self, values: impl SaveFields) {
        self.value(&Named(self.local.map_or(&[], |local| local.names), values));
    }

    pub fn subtree_memory<T: SerializeTree>(&mut self, memory: &T::Memory) {
        if let Some(root) = self.node.subtree_root() {
            self.node = root;
            self.memory::<T>(memory);
        }
    }
}
