//! Stepping a model.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::cell::Cell;

use super::layout::Layout;
use super::oracle::{Oracle, Site};
use super::stand_ins::Use;
use super::store::Store;
use super::world::{PartCall, PartId, Posture, Request, StateId, World};
use crate::__private::{Machine, Outcome};
use crate::Status;
use crate::observe::Step;

/// The state of a whole model, as a program would hold that of its tree.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Program {
    pub posture: Posture,
    pub state: StateId,
}

impl Program {
    pub const NEW: Self = Self { posture: Posture::IDLE, state: 0 };
}

/// The states that the parts of a model have been in.
pub struct Stage {
    stores: Vec<Box<dyn Store>>,
    /// The state in which each part was last left.
    latest: Vec<Cell<StateId>>,
    /// The program's, whose one link is the root.
    outside: Site,
    bytes: Cell<usize>,
    states: Cell<usize>,
}

impl Stage {
    pub fn new(layout: &Layout) -> Self {
        Self {
            stores: layout.parts.iter().map(|part| (part.store)()).collect(),
            latest: vec![Cell::new(0); layout.parts.len()],
            outside: Site { shape: layout.shape, base: 0, places: Vec::new(), links: vec![0] },
            bytes: Cell::new(0),
            states: Cell::new(0),
        }
    }

    /// Ticks, halts or winds down, as the runtime does for any tree.
    pub fn step(&self, world: &dyn World, program: &mut Program, step: Step) -> Status {
        let mut machine = Machine { state: program.posture, locals: (), memory: program.state };
        let oracle = &mut Oracle::new(world, &self.outside);
        let status = machine.step::<Use<0, 0>, _>(step, oracle);
        *program = Program { posture: machine.state, state: machine.memory };
        status
    }

    /// Runs a part's own code.
    pub fn call(
        &self,
        layout: &Layout,
        world: &dyn World,
        call: PartCall<'_>,
    ) -> (Outcome, Posture) {
        let PartCall { part, request, state, stopper, handed } = call;
        let (store, placed) = (&self.stores[part], &layout.parts[part]);
        if placed.has_rules && request == Request::Tick {
            world.begin_rules(placed.first);
        }
        let known = store.count();
        let oracle = Oracle::new(world, &placed.site);
        let call = PartCall { part, request, state: &mut *state, stopper, handed };
        let reply = store.call(call, oracle, placed.first);
        self.latest[part].set(*state);
        if *state as usize == known {
            self.states.set(self.states.get() + 1);
            self.bytes.set(self.bytes.get() + store.bytes_per_state());
        }
        reply
    }

    /// Reports the running nodes of a part, as it was last left.
    pub fn report(&self, layout: &Layout, world: &dyn World, part: PartId) {
        let oracle = Oracle::new(world, &layout.parts[part].site);
        self.stores[part].report(self.latest[part].get(), oracle);
    }

    pub fn posture(&self, part: PartId, state: StateId) -> Posture {
        self.stores[part].posture(state)
    }

    /// How many states a part has been in. Their ids are counted from 0.
    pub fn states_of(&self, part: PartId) -> usize {
        self.stores[part].count()
    }

    /// The states of all parts, and the bytes that they take.
    pub fn size(&self) -> (usize, usize) {
        (self.states.get(), self.bytes.get())
    }
}
