//! What a save is loaded into.

use serde::Deserializer;

use crate::layout::{Keeper, Layout};
use crate::loader::{DeserializeTree, Loader, Request};
use crate::named::Source;
use pleach_runtime::private::{Lane, Machine, New, Stamp, Subtree, Unkept};

/// The parts of a tree that starts as new, and takes one request at a time.
pub(super) trait Store<'de> {
    fn layout(&self) -> &'static Layout;

    fn read_parameters<D: Deserializer<'de>>(&mut self, source: Source<D>) -> Result<(), D::Error>;

    fn walk<D: Deserializer<'de>>(&mut self, loader: &mut Loader<'_, 'de, D>);

    fn set_stamp(&mut self, stamp: Stamp);
}

pub(super) struct Compiled<T: Subtree> {
    state: T::State<Unkept>,
    /// `None` until the parameters are read.
    locals: Option<T::Locals<Unkept>>,
    memory: T::Memory<Unkept>,
    stamp: Option<Stamp>,
}

impl<'de, T: DeserializeTree<'de>> Compiled<T> {
    pub fn new() -> Self {
        Self { state: Lane::IDLE, locals: None, memory: New::NEW, stamp: None }
    }

    pub fn finish(self) -> Option<T> {
        Some(T::from_machine(Machine {
            state: self.state,
            locals: self.locals?,
            memory: self.memory,
            stamp: self.stamp,
        }))
    }

    /// A tree that has nothing of this one but its parameters.
    pub fn into_new(self) -> Option<T> {
        Self { state: Lane::IDLE, memory: New::NEW, ..self }.finish()
    }
}

impl<'de, T: DeserializeTree<'de>> Store<'de> for Compiled<T> {
    fn layout(&self) -> &'static Layout {
        T::LAYOUT
    }

    fn read_parameters<D: Deserializer<'de>>(&mut self, source: Source<D>) -> Result<(), D::Error> {
        T::from_parameters(source).map(|tree| self.locals = Some(tree.into_locals()))
    }

    fn walk<D: Deserializer<'de>>(&mut self, loader: &mut Loader<'_, 'de, D>) {
        loader.tree::<T>(&mut self.state, self.locals.as_mut(), &mut self.memory);
    }

    fn set_stamp(&mut self, stamp: Stamp) {
        self.stamp = Some(stamp);
    }
}

impl<'de, D: Deserializer<'de>> Loader<'_, 'de, D> {
    /// Walks a tree whose place nobody keeps. One without `locals` has no run.
    pub(super) fn tree<T: DeserializeTree<'de>>(
        &mut self,
        state: &mut T::State<Unkept>,
        locals: Option<&mut T::Locals<Unkept>>,
        memory: &mut T::Memory<Unkept>,
    ) {
        // What a subtree's user keeps lies with the subtree's run, or else with its memory.
        let (is_running, is_remembered) = match self.request {
            Request::Local(index) => {
                let local = &self.target.owner.locals[index];
                (!local.is_remembered(), local.keeper != Keeper::Nobody)
            }
            Request::Cell(..) | Request::Park => (false, true),
            _ => (true, false),
        };
        if let Some(locals) = locals.filter(|_| is_running) {
            self.run::<T, Unkept>(state, locals, memory);
        }
        if is_remembered {
            self.memory::<T, Unkept>(memory);
        }
    }
}
