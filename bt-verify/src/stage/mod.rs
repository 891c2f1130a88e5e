//! Running the parts of a model.
//!
//! The interpreter runs a part, and its host is a [`StandIn`], which asks the [`World`] in place of the
//! user's Rust. Parts call each other only through the world. A part's state is known by its id, and
//! that is the word which its user keeps, so whatever clears that makes the part as new.

mod actor;
mod questions;
mod reports;
mod stand_in;
mod world;

use std::cell::{Cell, RefCell};

use indexmap::IndexMap;
use pleach_interpreter::{Posture, Run, State, View};
use pleach_machine::machine::LaneId;
use pleach_runtime::Status;
use pleach_runtime::observe::Step;
use pleach_runtime::private::{Command, FullStatus, Lanes};
use rustc_hash::FxBuildHasher;

use self::actor::Instances;
use self::reports::{Listener, Reporter, reporter};
use self::stand_in::StandIn;
pub use self::world::*;
use crate::link::{Layout, Part, PartId};

/// The states of one part, each kept once.
type Store = RefCell<IndexMap<Box<[u32]>, Posture, FxBuildHasher>>;

/// The states that the parts of a model have been in.
pub struct Stage {
    stores: Vec<Store>,
    instances: Instances,
    bytes: Cell<usize>,
    states: Cell<usize>,
}

impl Stage {
    pub fn new(layout: &Layout) -> Self {
        let idle = Posture { is_running: false, is_parked: false, holder: None };
        let store = |part: &Part| {
            RefCell::new(IndexMap::from_iter([(vec![0; part.program.size()].into(), idle)]))
        };
        let stores = layout.parts.iter().map(store).collect();
        Self { stores, instances: Instances::default(), bytes: Cell::new(0), states: Cell::new(0) }
    }

    /// Ticks, halts or winds down the whole model.
    pub fn step(
        &self,
        layout: &Layout,
        world: &dyn World,
        position: &mut Position,
        step: Step,
    ) -> Status {
        if step == Step::Tick && layout.parts[0].has_rules() {
            world.begin_rules(layout.parts[0].first);
        }
        world.keys().now.set(position.keys);
        let root = (0, &mut position.root);
        let status = self.run(layout, world, root, &mut (), |run, probe| run.step(step, probe));
        position.keys = world.keys().now.get();
        status
    }

    pub fn call(&self, layout: &Layout, world: &dyn World, call: PartCall<'_>) -> FullStatus {
        let PartCall { part, request, state, stopper, handed } = call;
        if request == Request::Tick && layout.parts[part].has_rules() {
            world.begin_rules(layout.parts[part].first);
        }
        self.run(layout, world, (part, state), handed, |run, probe| match request {
            Request::Tick => run.command(Command::Tick, probe),
            Request::IsReady => run.command(Command::IsReady, probe),
            Request::Look => run.command(Command::Look, probe),
            Request::Stop(pass, keeps) => {
                run.command(Command::Stop { pass, keeps, by: stopper }, probe)
            }
            Request::Restore => run.command(Command::Restore, probe),
            Request::Abandon => {
                run.abandon();
                FullStatus::Failure
            }
        })
    }

    /// Reports the running nodes of a part.
    pub fn report(&self, layout: &Layout, world: &dyn World, id: PartId, state: StateId) {
        let (part, store) = (&layout.parts[id], self.stores[id].borrow());
        let state = State { program: &part.program, words: &store.keys()[state as usize][..] };
        let listener = RefCell::new(Listener(world));
        View { state, host: &StandIn::new(world, part, &mut (), &self.instances) }
            .report(LaneId::ROOT, reporter(layout, part, &listener));
    }

    pub fn posture(&self, part: PartId, state: StateId) -> Posture {
        self.stores[part].borrow()[state as usize]
    }

    /// How many states a part has been in. Their ids are counted from 0.
    pub fn states_of(&self, part: PartId) -> usize {
        self.stores[part].borrow().len()
    }

    /// The states of all parts, and the bytes that they take.
    pub fn size(&self) -> (usize, usize) {
        (self.states.get(), self.bytes.get())
    }

    /// Does `work` on a copy of the state, and moves that on to what comes of it.
    fn run<T>(
        &self,
        layout: &Layout,
        world: &dyn World,
        (id, state): (PartId, &mut StateId),
        handed: &mut dyn Lanes<()>,
        work: impl FnOnce(&mut Run<'_, StandIn<'_>>, Reporter<'_>) -> T,
    ) -> T {
        let (part, store) = (&layout.parts[id], &self.stores[id]);
        let (program, listener) = (&*part.program, RefCell::new(Listener(world)));
        let mut words = Vec::with_capacity(program.room());
        words.extend_from_slice(&store.borrow().keys()[*state as usize]);
        words.resize(program.room(), 0);
        let host = &mut StandIn::new(world, part, handed, &self.instances);
        let mut run = Run { state: State { program, words: &mut words }, host, cx: &mut () };
        let result = work(&mut run, reporter(layout, part, &listener));
        run.state.tidy();

        let words = &run.state.words[..program.size()];
        let known = store.borrow().get_index_of(words);
        *state = known.unwrap_or_else(|| {
            self.states.set(self.states.get() + 1);
            let entry = size_of::<(Box<[u32]>, Posture)>() + 2 * size_of::<usize>();
            self.bytes.set(self.bytes.get() + entry + size_of_val(words));
            let posture = run.view().posture();
            store.borrow_mut().insert_full(words.into(), posture).0
        }) as StateId;
        result
    }
}
