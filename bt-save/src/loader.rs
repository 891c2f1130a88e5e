//! The walk over a tree that is being loaded. Each walk has one request, at one node.

use serde::{Deserialize, Deserializer};

use super::draft::SUSPENDED;
use super::layout::HasLayout;
use super::named::{Form, LoadFields, Source};
use super::plain::{Kept, Plain, Verdict};
use crate::node::Node;
use crate::purpose::Purpose;
use pleach_runtime::private::{
    Keep, Lane, LocalsOf, Machine, MemoryOf, Parked, Place, Room, Run, Stamp, StateOf, Subtree,
    Suspended, Unkept,
};

/// The parts of a tree that stands by itself.
pub type MachineOf<T, R = Option<Stamp>> =
    Machine<StateOf<T, Unkept>, LocalsOf<T, Unkept>, MemoryOf<T, Unkept>, R>;

#[diagnostic::on_unimplemented(
    message = "add `#[derive(Deserialize)]` to the tree `{Self}`",
    label = "it is loaded here"
)]
pub trait DeserializeTree<'de, K: Keep = Unkept>:
    HasLayout + Subtree<State<K>: LoadLane<'de, MemoryOf<Self, K>>>
{
    #[doc(hidden)]
    fn from_machine(machine: MachineOf<Self>) -> Self;

    #[doc(hidden)]
    fn from_parameters<D: Deserializer<'de>>(source: Source<D>) -> Result<Self, D::Error>;

    /// `index` is a position among the locals of the tree's layout.
    #[doc(hidden)]
    fn load_local<D: Deserializer<'de>>(
        _: &mut Self::Locals<K>,
        _index: usize,
        _: &mut Loader<'_, 'de, D>,
    ) {
    }

    #[doc(hidden)]
    fn load_memory<D: Deserializer<'de>>(
        _: &mut Self::Memory<K>,
        _index: usize,
        _: &mut Loader<'_, 'de, D>,
    ) {
    }

    #[doc(hidden)]
    fn load_keys<D: Deserializer<'de>>(_: &mut Self::Memory<K>, _: &mut Loader<'_, 'de, D>) {}
}

/// The keys of a tree from XML.
pub trait LoadKeys<'de> {
    fn load<D: Deserializer<'de>>(&mut self, loader: &mut Loader<'_, 'de, D>);
}

/// A lane of the tree whose memory is `M`.
pub trait LoadLane<'de, M>: Lane {
    /// Takes the state that the loader wants, if that is one of its own, and shows it the one it has.
    fn load<D: Deserializer<'de>>(&mut self, memory: &mut M, loader: &mut Loader<'_, 'de, D>);
}

#[derive(Clone, Copy)]
pub enum Request<'a> {
    /// Finds the first node, from this number on, at which the tick stopped.
    FindStop(u32),
    /// Puts a lane into this state of the node's.
    Enter(&'a str),
    /// Makes the lane idle that stands in the node's branch.
    Leave,
    /// Parks the subtree that has the node as its root, or with nothing to read, forgets it.
    Park,
    /// Reaches a field of the node's state.
    Field(Purpose),
    /// Reaches the local at this position.
    Local(usize),
    /// Reaches what a tree from XML has under this name.
    Cell(Purpose, &'a str),
}

/// What a request reaches.
pub(super) enum Part<'a> {
    Stop(Node, &'static str),
    Plain(&'a mut dyn Plain),
    /// Whether bindings have their values.
    Bindings(bool),
}

pub struct Loader<'a, 'de, D: Deserializer<'de>> {
    /// Whether the save has said that it is in the format which is written.
    pub is_current: bool,
    /// The root of the tree or subtree that is being walked.
    pub(super) root: Node,
    pub(super) target: Node,
    pub(super) request: Request<'a>,
    /// What is to be loaded there, until it is.
    pub(super) source: Option<Source<D>>,
    pub(super) visit: &'a mut dyn FnMut(Part<'_>),
    /// `None` until a state is entered or a value is read.
    pub(super) outcome: Option<Result<(), D::Error>>,
}

impl<'a, 'de, D: Deserializer<'de>> Loader<'a, 'de, D> {
    fn has_arrived(&self) -> bool {
        self.root.is_beside(self.target)
    }

    pub(super) fn run<T: DeserializeTree<'de, K>, K: Keep>(
        &mut self,
        state: &mut T::State<K>,
        locals: &mut T::Locals<K>,
        memory: &mut T::Memory<K>,
    ) {
        match self.request {
            Request::Local(index) if self.has_arrived() => T::load_local(locals, index, self),
            _ => state.load(memory, self),
        }
    }

    pub(super) fn memory<T: DeserializeTree<'de, K>, K: Keep>(
        &mut self,
        memory: &mut T::Memory<K>,
    ) {
        T::load_keys(memory, self);
        if self.has_arrived() {
            if let Request::Local(index) = self.request {
                T::load_memory(memory, index, self);
            }
            return;
        }
        let node =
            self.root.at(self.root.owner.shape.row_at(self.target.number() - self.root.base));
        if let Some(((index, _), root)) = node.local(Purpose::Memory).zip(node.subtree_root()) {
            self.root = root;
            T::load_memory(memory, index, self);
        }
    }

    /// The row and the name of the state that is to be entered.
    pub fn wanted<L: Lane>(&self, lane: &mut L) -> Option<(u16, &'a str)> {
        if let Request::Leave = self.request
            && self.has_arrived()
            && self.target.rows().contains(&lane.node())
        {
            lane.leave();
        }
        let Request::Enter(phase) = self.request else { return None };
        (self.has_arrived() && lane.is_idle()).then_some((self.target.row, phase))
    }

    // Each of these builds its state in a frame of its own. A debug build would otherwise give the
    // caller room for all states at once.

    pub fn enter<L>(&mut self, lane: &mut L, state: impl FnOnce() -> L) {
        *lane = state();
        self.outcome = Some(Ok(()));
    }

    pub fn enter_with<L, T: Deserialize<'de>>(&mut self, lane: &mut L, state: impl FnOnce(T) -> L) {
        self.read(|source| T::deserialize(source.values).map(|value| *lane = state(value)));
    }

    /// Format 1 has the value in the memory, unless it took it for none.
    pub fn enter_kept<L, T: Deserialize<'de>>(
        &mut self,
        lane: &mut L,
        kept: &mut Option<T>,
        state: impl FnOnce(T) -> L,
    ) {
        match kept.take() {
            Some(value) => self.enter(lane, || state(value)),
            None => self.enter_with(lane, state),
        }
    }

    pub fn enter_leaf<L, T: Deserialize<'de>, K: Keep>(
        &mut self,
        lane: &mut L,
        phase: &str,
        state: impl FnOnce(Run<T, K>) -> L,
    ) {
        match phase {
            "" => self.enter_with(lane, |action| state(Run::Live(action))),
            SUSPENDED => self.enter_suspended(lane, |it| state(Run::Suspended(it))),
            _ => {}
        }
    }

    pub fn enter_suspended<L, K: Keep>(
        &mut self,
        lane: &mut L,
        state: impl FnOnce(Suspended<K>) -> L,
    ) {
        if let Some(place) = K::at(Place::PENDING) {
            self.enter(lane, || state(Suspended::at(place)));
        }
    }

    pub fn enter_subtree<L, T: DeserializeTree<'de, K>, K: Keep>(
        &mut self,
        lane: &mut L,
        state: impl FnOnce(T::Locals<K>) -> L,
    ) {
        self.read(|source| {
            T::from_parameters(source).map(|tree| *lane = state(tree.into_locals()))
        });
    }

    fn read(&mut self, read: impl FnOnce(Source<D>) -> Result<(), D::Error>) {
        self.outcome = self.source.take().map(read);
    }

    pub fn state(&mut self, row: u16, phase: &'static str) {
        if let Request::FindStop(from) = self.request
            && self.root.at(row).number() >= from
        {
            (self.visit)(Part::Stop(self.root.at(row), phase));
        }
    }

    pub fn field(&mut self, row: u16, purpose: Purpose, value: &mut dyn Plain) {
        if matches!(self.request, Request::Field(wanted) if wanted == purpose)
            && self.has_arrived()
            && self.target.row == row
        {
            self.plain(value);
        }
    }

    pub fn subtree<T: DeserializeTree<'de, K>, K: Keep>(
        &mut self,
        row: u16,
        state: &mut T::State<K>,
        locals: &mut T::Locals<K>,
        memory: &mut T::Memory<K>,
    ) {
        let outer = self.root;
        let is_on_the_way = |root: &Node| {
            matches!(self.request, Request::FindStop(_)) || root.contains(self.target)
        };
        if let Some(root) = outer.at(row).subtree_root().filter(is_on_the_way) {
            self.root = root;
            self.run::<T, K>(state, locals, memory);
            self.root = outer;
        }
    }

    pub fn leaf<T, K: Keep>(&mut self, row: u16, run: &mut Run<T, K>) {
        if let Run::Suspended(suspended) = run {
            self.field(row, Purpose::How, suspended);
        }
    }

    pub fn place<K: Keep>(&mut self, slot: &mut Option<K>) {
        let mut place = Kept(*slot);
        self.plain(&mut place);
        *slot = place.0;
    }

    pub fn verdict<K: Keep>(&mut self, slot: &mut Option<K>) {
        let mut verdict = Verdict(*slot);
        self.plain(&mut verdict);
        *slot = verdict.0;
    }

    pub fn plain(&mut self, value: &mut dyn Plain) {
        (self.visit)(Part::Plain(value));
    }

    pub fn optional<T: Deserialize<'de>>(&mut self, slot: &mut Option<T>) {
        self.read(|Source { values, form }| {
            let value = match form {
                Form::Positional => Option::deserialize(values),
                Form::Named => T::deserialize(values).map(Some),
            };
            value.map(|value| *slot = value)
        });
    }

    /// If a name is missing, none is bound. Whether that matters is seen later.
    pub fn bindings<S, F: LoadFields<'de>>(
        &mut self,
        is_bound: bool,
        slot: &mut S,
        bind: impl FnOnce(F) -> S,
    ) {
        (self.visit)(Part::Bindings(is_bound));
        let Request::Local(index) = self.request else { return };
        let names = self.target.owner.locals[index].names;
        self.read(|source| {
            source.read_some(names).map(|values| _ = values.map(|values| *slot = bind(values)))
        });
    }

    pub fn subtree_memory<T: DeserializeTree<'de, K>, K: Keep>(
        &mut self,
        memory: &mut T::Memory<K>,
        parked: &mut Parked<T, K>,
    ) {
        match (self.has_arrived().then_some(self.request), parked.0.get_mut()) {
            (Some(Request::Local(index)), Some(locals)) => T::load_local(locals, index, self),
            (Some(Request::Park), _) => {
                parked.0 = Room::EMPTY;
                self.read(|source| {
                    T::from_parameters(source)
                        .map(|tree| parked.0 = Room::with(Some(tree.into_locals())))
                });
            }
            _ => {}
        }
        self.memory::<T, K>(memory);
    }
}
