//! What stands in for an action or an `@` node.

use std::cell::RefCell;

use indexmap::IndexSet;
use pleach_runtime::shape::NodeId;
use pleach_runtime::{Action, Children, Control, End, Status};
use rustc_hash::FxBuildHasher;

use super::world::{Act, Branches, Reply, World};
use crate::exact::{Bench, Instance, Maker};

/// The states that exact nodes have been in, each kept once.
pub type Instances = RefCell<IndexSet<Box<dyn Instance>, FxBuildHasher>>;

/// In an actor's word, this says that it holds.
pub const HOLDS: u32 = 1;
/// This says that the rest is a position among the [`Instances`]. Otherwise it is one among its children.
const IS_BUILT: u32 = 2;
const REST: u32 = 2;

pub struct Actor<'a, 'w> {
    pub world: &'a dyn World,
    pub node: NodeId,
    pub word: &'w mut u32,
    /// If it is an exact node, and the world lets it have its way.
    pub maker: Option<&'a Maker>,
    pub instances: &'a Instances,
}

impl Actor<'_, '_> {
    pub fn start(&mut self) {
        let is_built = *self.word & IS_BUILT != 0;
        self.call(0, |node, bench| {
            if is_built {
                node.renew(bench);
            }
            node.start(bench);
        });
    }

    /// Says whether the node's success stands for a skip, if that is known.
    pub fn end(&mut self, how: End) -> Option<bool> {
        let ended = self.call(0, |node, bench| node.end(bench, how));
        if ended.is_none() {
            *self.word = 0;
        }
        self.world.keys().note_call(self.node);
        ended.flatten()
    }

    /// Does `work` on a copy of an exact node, and moves the word on to what comes of it.
    fn call<T>(
        &mut self,
        children: usize,
        work: impl FnOnce(&mut dyn Instance, &mut Bench<'_>) -> T,
    ) -> Option<T> {
        let maker = self.maker?;
        let bench = &mut Bench::new(self.world, self.node, maker, children);
        let mut node = match *self.word & IS_BUILT {
            0 => maker(bench),
            _ => self.instances.borrow()[(*self.word >> REST) as usize].cloned(),
        };
        let result = work(&mut *node, bench);
        let holds = u32::from(node.holds());
        let position = self.instances.borrow_mut().insert_full(node).0;
        *self.word = (position as u32) << REST | IS_BUILT | holds;
        Some(result)
    }

    fn note(&mut self, reply: Reply, position: usize) -> Status {
        *self.word = (position as u32) << REST | u32::from(reply.holds);
        self.world.keys().note_call(self.node);
        reply.status
    }

    fn steer(&mut self, act: Act, children: &mut dyn Children<()>) -> Status {
        let Self { world, node, .. } = *self;
        world.keys().note_call(node);
        let fits = || world.keys().fits(node).unwrap_or_else(|| !world.is_faulty(node));
        let exact = self.call(children.len(), |node, bench| match act {
            Act::Tick if !fits() => Status::Failure,
            _ => node.step(act, bench, children),
        });
        if exact == Some(Status::Running) && world.makes_hold(node) {
            *self.word |= HOLDS;
        }
        let status = exact.unwrap_or_else(|| {
            let mut position =
                if *self.word & IS_BUILT == 0 { *self.word >> REST } else { 0 } as usize;
            let branches = Branches { children, position: &mut position };
            let reply = self.world.steer(self.node, act, branches);
            self.note(reply, position)
        });
        self.world.has_steered(self.node, act);
        status
    }
}

impl Action<()> for Actor<'_, '_> {
    fn tick(&mut self, (): &mut ()) -> Status {
        self.note(self.world.act(self.node, Act::Tick), 0)
    }

    fn holds(&self) -> bool {
        *self.word & HOLDS != 0
    }

    fn wind_down(&mut self, (): &mut ()) -> Status {
        self.note(self.world.act(self.node, Act::WindDown), 0)
    }
}

impl Control<()> for Actor<'_, '_> {
    fn tick(&mut self, (): &mut (), children: &mut impl Children<()>) -> Status {
        self.steer(Act::Tick, children)
    }

    fn holds(&self) -> bool {
        Action::holds(self)
    }

    fn wind_down(&mut self, (): &mut (), children: &mut impl Children<()>) -> Status {
        self.steer(Act::WindDown, children)
    }
}
