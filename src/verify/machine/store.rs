//! The states of one part, each kept once, behind a type that is the same for every piece.

use alloc::boxed::Box;
use core::cell::RefCell;
use core::hash::{Hash, Hasher};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::oracle::Oracle;
use super::world::{Lanes, PartCall, Posture, Request, StateId};
use crate::__private::{
    Call, CloneTree, Handed, HashTree, Lane, Order, Outcome, PartialEqTree, Probe, Run, Standing,
    Stop, SubtreeFor, watching,
};
use crate::shape::NodeId;

/// A compiled piece.
pub trait Code: CloneTree + PartialEqTree + HashTree + Default + 'static
where
    Self: for<'a> SubtreeFor<Oracle<'a>>,
{
}

impl<T: CloneTree + PartialEqTree + HashTree + Default + 'static> Code for T where
    T: for<'a> SubtreeFor<Oracle<'a>>
{
}

pub trait Store {
    fn call(&self, call: PartCall<'_>, oracle: Oracle<'_>, of: NodeId) -> (Outcome, Posture);
    fn report(&self, state: StateId, oracle: Oracle<'_>);
    fn posture(&self, state: StateId) -> Posture;
    /// How many states it has. Their ids are counted from 0.
    fn count(&self) -> usize;
    /// What one more state takes.
    fn bytes_per_state(&self) -> usize;
}

pub fn store<T: Code>() -> Box<dyn Store> {
    let new = State { lane: Lane::IDLE, locals: T::default().into_locals(), memory: T::MEMORY };
    Box::new(States::<T>(RefCell::new(IndexSet::from_iter([new]))))
}

struct States<T: Code>(RefCell<IndexSet<State<T>, FxBuildHasher>>);

impl<T: Code> States<T> {
    fn get(&self, id: StateId) -> State<T> {
        let State { lane, locals, memory } = &self.0.borrow()[id as usize];
        State { lane: lane.clone(), locals: locals.clone(), memory: memory.clone() }
    }
}

impl<T: Code> Store for States<T> {
    fn call(&self, call: PartCall<'_>, oracle: Oracle<'_>, of: NodeId) -> (Outcome, Posture) {
        let mut state = self.get(*call.state);
        let State { lane, locals, memory } = &mut state;
        let request = match call.request {
            Request::Tick => Call::Tick(lane, locals),
            Request::Stop(pass) => Call::Stop(lane, locals, Stop::by_owner(pass, 0)),
            Request::IsReady => Call::IsReady,
        };
        let observer = RefCell::new(oracle.clone());
        let probe = watching(T::OUTLINE, &observer).by_stopper(call.stopper.map(Oracle::inward));
        let children = &mut Borrowed { lanes: call.handed, of };
        let outcome = T::call(request, memory, &mut { oracle }, probe, children);

        let posture = state.posture();
        if !posture.is_running {
            state.locals = T::default().into_locals();
        }
        *call.state = self.0.borrow_mut().insert_full(state).0 as StateId;
        (outcome, posture)
    }

    fn report(&self, state: StateId, oracle: Oracle<'_>) {
        self.get(state).lane.report(watching(T::OUTLINE, &RefCell::new(oracle)));
    }

    fn posture(&self, state: StateId) -> Posture {
        self.0.borrow()[state as usize].posture()
    }

    fn count(&self) -> usize {
        self.0.borrow().len()
    }

    fn bytes_per_state(&self) -> usize {
        size_of::<State<T>>() + 2 * size_of::<usize>()
    }
}

struct State<T: Code> {
    lane: T::State,
    locals: T::Locals,
    memory: T::Memory,
}

impl<T: Code> State<T> {
    fn run(&self) -> Run<'_, T> {
        Run(&self.lane, &self.locals)
    }

    fn posture(&self) -> Posture {
        let lane = &self.lane;
        Posture { is_running: !lane.is_idle(), holds: lane.holds(), mark: lane.mark().outside().0 }
    }
}

impl<T: Code> PartialEq for State<T> {
    fn eq(&self, other: &Self) -> bool {
        self.memory == other.memory && Run::equals(self.run(), other.run())
    }
}

impl<T: Code> Eq for State<T> {}

impl<T: Code> Hash for State<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.run(), &self.memory).hash(hasher);
    }
}

/// The children that are handed to the part which begins at the node `of`.
struct Borrowed<'s> {
    lanes: &'s mut dyn Lanes,
    of: NodeId,
}

impl Handed<Oracle<'_>> for Borrowed<'_> {
    fn standing(&self, index: usize) -> Standing {
        self.lanes.standing(index)
    }

    fn order(&mut self, index: usize, order: Order, oracle: &mut Oracle<'_>) -> Outcome {
        match order {
            Order::Stop(pass, stopper) => {
                let stopper = stopper.and_then(|id| oracle.outward(id));
                self.lanes.order(index, Order::Stop(pass, stopper))
            }
            Order::Forget => {
                oracle.world.forgotten(self.of, index);
                self.lanes.order(index, order)
            }
            Order::Tick | Order::IsReady => self.lanes.order(index, order),
        }
    }
}
