//! Lanes that a tree lends to code from elsewhere: to an `@` node, or to a subtree with a `Child`.

use core::any::Any;
use core::cell::Cell;

use super::full_status::FullStatus;
use super::lane::Lane;
use crate::Pass;
use crate::shape::NodeId;

/// What is asked of one lane.
#[derive(Clone, Copy)]
pub enum Command {
    Tick,
    Stop {
        pass: Pass,
        /// Whether the lane is to keep its place.
        keeps: bool,
        by: Option<NodeId>,
    },
    /// Goes back to the place that it has kept.
    Restore,
    /// Clears what an idle lane remembers.
    Forget,
    /// Fails if the lane could not start now.
    IsReady,
    /// Has the `On` that an idle lane begins with take an event and keep it. Succeeds if it has one.
    Look,
}

#[derive(Clone, Copy, Default)]
pub struct Activity {
    pub is_running: bool,
    pub holds: bool,
    pub is_winding_down: bool,
}

impl Activity {
    pub const IDLE: Self = Self { is_running: false, holds: false, is_winding_down: false };

    #[inline(always)]
    pub fn of(lane: &impl Lane) -> Self {
        Self {
            is_running: !lane.is_idle(),
            holds: lane.holds(),
            is_winding_down: lane.is_winding_down(),
        }
    }
}

/// `V` is what a subtree hands to a child that it enters.
pub trait Lanes<C: ?Sized, V = ()> {
    fn activity(&self, index: usize) -> Activity;
    fn command(&mut self, index: usize, command: Command, cx: &mut C) -> FullStatus;

    /// These two are for an interpreter, in which the rest of an activity does not fold away.
    #[inline(always)]
    fn is_running(&self, index: usize) -> bool {
        self.activity(index).is_running
    }

    #[inline(always)]
    fn is_winding_down(&self, index: usize) -> bool {
        self.activity(index).is_winding_down
    }

    /// Whether a step that goes on is to find out if a child holds.
    #[inline(always)]
    fn notes_holders(&self) -> bool {
        true
    }

    /// Comes just before the child's first tick.
    #[inline(always)]
    fn hand(&mut self, _: V) {}

    /// Moves the values of the ports of the `@` node that has the lanes, if it has any.
    #[inline(always)]
    fn exchange(&mut self, _node: &mut dyn Any) {}
}

/// No lanes.
impl<C: ?Sized, V> Lanes<C, V> for () {
    fn activity(&self, _: usize) -> Activity {
        Activity::IDLE
    }

    fn command(&mut self, _: usize, _: Command, _: &mut C) -> FullStatus {
        FullStatus::Failure
    }
}

struct Lent<L, A, O> {
    lanes: L,
    activity: A,
    command: O,
}

/// A tuple of `lanes`, with the two `match`es that reach one by its index.
#[inline(always)]
pub fn lend<C: ?Sized, V, L>(
    lanes: L,
    activity: impl Fn(&L, usize) -> Activity,
    command: impl FnMut(&mut L, usize, Command, &mut C) -> FullStatus,
) -> impl Lanes<C, V> {
    Lent { lanes, activity, command }
}

impl<C: ?Sized, V, L, A, O> Lanes<C, V> for Lent<L, A, O>
where
    A: Fn(&L, usize) -> Activity,
    O: FnMut(&mut L, usize, Command, &mut C) -> FullStatus,
{
    #[inline(always)]
    fn activity(&self, index: usize) -> Activity {
        (self.activity)(&self.lanes, index)
    }

    #[inline(always)]
    fn command(&mut self, index: usize, command: Command, cx: &mut C) -> FullStatus {
        (self.command)(&mut self.lanes, index, command, cx)
    }
}

/// Lanes whose commands look in the cell for what they are handed.
pub struct Taking<'a, L, V>(pub L, pub &'a Cell<Option<V>>);

impl<C: ?Sized, L: Lanes<C>, V> Lanes<C, V> for Taking<'_, L, V> {
    #[inline(always)]
    fn activity(&self, index: usize) -> Activity {
        self.0.activity(index)
    }

    #[inline(always)]
    fn command(&mut self, index: usize, command: Command, cx: &mut C) -> FullStatus {
        self.0.command(index, command, cx)
    }

    #[inline(always)]
    fn hand(&mut self, values: V) {
        self.1.set(Some(values));
    }
}
