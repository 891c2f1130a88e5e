//! What a model stores in place of the user's actions, `@` nodes and subtrees.

use core::time::Duration;

use super::oracle::Oracle;
use super::world::{Act, Branches, Command, Lanes, PartCall, Posture, Request, StateId};
use crate::__private::{
    Call, CloneTree, EqTree, Fields, Handed, HashTree, Lane, Mark, NO_NODE, Order, Outcome,
    PartialEqTree, Probe, Scoped, Standing, Subtree, SubtreeFor, TakesChildren,
};
use crate::shape::Shape;
use crate::{Action, Children, End, Status, Wake};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Leaf {
    row: u16,
    holds: bool,
}

impl Leaf {
    pub fn new(row: u16) -> Self {
        Self { row, holds: false }
    }

    fn act(&mut self, oracle: &Oracle<'_>, act: Act) -> Status {
        let reply = oracle.world.act(oracle.node(self.row), act);
        self.holds = reply.holds;
        reply.status
    }
}

impl Action<Oracle<'_>> for Leaf {
    fn tick(&mut self, oracle: &mut Oracle<'_>) -> Status {
        self.act(oracle, Act::Tick)
    }

    fn holds(&self) -> bool {
        self.holds
    }

    fn wind_down(&mut self, oracle: &mut Oracle<'_>) -> Status {
        self.act(oracle, Act::WindDown)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Control {
    row: u16,
    place: usize,
    holds: bool,
}

impl Control {
    pub fn new(row: u16) -> Self {
        Self { row, place: 0, holds: false }
    }

    fn steer<'a>(
        &mut self,
        oracle: &mut Oracle<'a>,
        children: &mut impl Children<Oracle<'a>>,
        act: Act,
    ) -> Status {
        let (world, node) = (oracle.world, oracle.node(self.row));
        let reply =
            world.steer(node, act, &mut Steered { place: &mut self.place, children, oracle });
        self.holds = reply.holds;
        reply.status
    }
}

impl<'a> crate::Control<Oracle<'a>> for Control {
    fn tick(
        &mut self,
        oracle: &mut Oracle<'a>,
        children: &mut impl Children<Oracle<'a>>,
    ) -> Status {
        self.steer(oracle, children, Act::Tick)
    }

    fn end(&mut self, _: &mut Oracle<'a>, _: End) {
        *self = Self::new(self.row);
    }

    fn holds(&self) -> bool {
        self.holds
    }

    fn wind_down(
        &mut self,
        oracle: &mut Oracle<'a>,
        children: &mut impl Children<Oracle<'a>>,
    ) -> Status {
        self.steer(oracle, children, Act::WindDown)
    }
}

struct Steered<'s, 'a, C> {
    place: &'s mut usize,
    children: &'s mut C,
    oracle: &'s mut Oracle<'a>,
}

impl<'a, C: Children<Oracle<'a>>> Branches for Steered<'_, 'a, C> {
    fn count(&self) -> usize {
        self.children.len()
    }

    fn is_running(&self, index: usize) -> bool {
        self.children.is_running(index)
    }

    fn holds(&self, index: usize) -> bool {
        self.children.holds(index)
    }

    fn apply(&mut self, index: usize, command: Command) -> Status {
        match command {
            Command::Tick => return self.children.tick(index, self.oracle),
            Command::WindDown => return self.children.wind_down(index, self.oracle),
            Command::Halt => self.children.halt(index, self.oracle),
            Command::Reset => self.children.reset(index, self.oracle),
        }
        Status::Failure
    }

    fn place(&mut self) -> &mut usize {
        self.place
    }
}

/// The subtree at a piece's link number `LINK`, which is handed `TAKES` children.
///
/// The part's state lies with the `World`. Its id is kept as this subtree's memory,
/// so whatever clears that makes the part as new.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Use<const LINK: usize, const TAKES: usize>;

crate::tree! {
    /// Lends a [`Use`] its shape: one node, whose reports stand for those of the whole part.
    #[pleach(crate = crate)]
    tree Hole(_nothing: &mut ()) { Running }
}

impl<const LINK: usize, const TAKES: usize> Use<LINK, TAKES> {
    pub const fn new() -> Self {
        Self
    }
}

impl<const LINK: usize, const TAKES: usize> Default for Use<LINK, TAKES> {
    fn default() -> Self {
        Self
    }
}

impl Lane for Posture {
    const IDLE: Self = Self::IDLE;

    fn node(&self) -> u16 {
        if self.is_running { 0 } else { NO_NODE }
    }

    fn is_idle(&self) -> bool {
        !self.is_running
    }

    fn holds(&self) -> bool {
        self.holds
    }

    fn mark(&self) -> Mark {
        Mark(self.mark)
    }
}

impl<const LINK: usize, const TAKES: usize> Subtree for Use<LINK, TAKES> {
    type Itself = Self;
    type State = Posture;
    type Locals = ();
    type Memory = StateId;

    const MEMORY: StateId = 0;
    const OUTLINE: &'static Shape = Hole::SHAPE;
    const CHILDREN: usize = TAKES;

    fn into_locals(self) {}

    fn needs(_: &Posture, _: &(), _: &StateId) -> Wake {
        Wake::POLL
    }
}

impl<'a, const LINK: usize, const TAKES: usize> SubtreeFor<Oracle<'a>> for Use<LINK, TAKES> {
    fn call(
        call: Call<'_, Self>,
        state: &mut StateId,
        oracle: &mut Oracle<'a>,
        probe: impl Probe,
        children: &mut impl Handed<Oracle<'a>>,
    ) -> Outcome {
        let (request, posture) = match call {
            Call::Tick(posture, ()) => (Request::Tick, Some(posture)),
            Call::Stop(posture, (), stop) => (Request::Stop(stop.pass), Some(posture)),
            Call::IsReady => (Request::IsReady, None),
        };
        let (world, part) = (oracle.world, oracle.site.links[LINK]);
        let stopper = probe.stopper().and_then(|id| oracle.outward(id));
        let handed = &mut Lent { children, oracle };
        let (outcome, after) = world.call(PartCall { part, request, state, stopper, handed });
        if let Some(posture) = posture {
            *posture = after;
        }
        outcome
    }

    fn time(_: &Oracle<'a>) -> Option<Duration> {
        None
    }
}

impl<const LINK: usize, const TAKES: usize> Scoped for Use<LINK, TAKES> {
    fn scoped(_: &Posture, _: &()) -> impl Fields {}
}

impl<const LINK: usize, const TAKES: usize> TakesChildren<TAKES> for Use<LINK, TAKES> {}
impl<const LINK: usize, const TAKES: usize> CloneTree for Use<LINK, TAKES> {}
impl<const LINK: usize, const TAKES: usize> PartialEqTree for Use<LINK, TAKES> {}
impl<const LINK: usize, const TAKES: usize> EqTree for Use<LINK, TAKES> {}
impl<const LINK: usize, const TAKES: usize> HashTree for Use<LINK, TAKES> {}

/// Children that are handed over, with the oracle of the piece in which they are written.
struct Lent<'s, 'a, H> {
    children: &'s mut H,
    oracle: &'s mut Oracle<'a>,
}

impl<'a, H: Handed<Oracle<'a>>> Lanes for Lent<'_, 'a, H> {
    fn standing(&self, index: usize) -> Standing {
        self.children.standing(index)
    }

    fn order(&mut self, index: usize, order: Order) -> Outcome {
        let order = match order {
            Order::Stop(pass, stopper) => Order::Stop(pass, stopper.map(Oracle::inward)),
            order => order,
        };
        self.children.order(index, order, self.oracle)
    }
}
