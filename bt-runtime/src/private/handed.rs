//! Lanes that a tree hands to code from elsewhere: to an `@` node, or to a subtree with a `Child`.

use super::lane::Lane;
use super::outcome::Outcome;
use crate::Pass;
use crate::shape::NodeId;

/// What is asked of one lane.
#[derive(Clone, Copy)]
pub enum Order {
    Tick,
    /// With the node that stops it.
    Stop(Pass, Option<NodeId>),
    /// Clears what an idle lane remembers.
    Forget,
    /// Fails if the lane could not start now.
    IsReady,
}

/// How one lane stands.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    pub running: bool,
    pub holds: bool,
    pub interrupted: bool,
}

impl Standing {
    pub const IDLE: Self = Self { running: false, holds: false, interrupted: false };

    #[inline(always)]
    pub fn of(lane: &impl Lane) -> Self {
        Self { running: !lane.is_idle(), holds: lane.holds(), interrupted: lane.is_winding_down() }
    }
}

pub trait Handed<C: ?Sized> {
    fn standing(&self, index: usize) -> Standing;
    fn order(&mut self, index: usize, order: Order, cx: &mut C) -> Outcome;
}

/// No lanes.
impl<C: ?Sized> Handed<C> for () {
    fn standing(&self, _: usize) -> Standing {
        Standing::IDLE
    }

    fn order(&mut self, _: usize, _: Order, _: &mut C) -> Outcome {
        Outcome::Failure
    }
}

struct Lanes<L, S, O> {
    lanes: L,
    standing: S,
    order: O,
}

/// A tuple of `lanes`, with the two `match`es that reach one by its index.
#[inline(always)]
pub fn handed<C: ?Sized, L>(
    lanes: L,
    standing: impl Fn(&L, usize) -> Standing,
    order: impl FnMut(&mut L, usize, Order, &mut C) -> Outcome,
) -> impl Handed<C> {
    Lanes { lanes, standing, order }
}

impl<C: ?Sized, L, S, O> Handed<C> for Lanes<L, S, O>
where
    S: Fn(&L, usize) -> Standing,
    O: FnMut(&mut L, usize, Order, &mut C) -> Outcome,
{
    #[inline(always)]
    fn standing(&self, index: usize) -> Standing {
        (self.standing)(&self.lanes, index)
    }

    #[inline(always)]
    fn order(&mut self, index: usize, order: Order, cx: &mut C) -> Outcome {
        (self.order)(&mut self.lanes, index, order, cx)
    }
}
