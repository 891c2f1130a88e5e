//! Hearing what a tree does, node by node.

use core::fmt::{self, Display};

use crate::shape::{Node, NodeId, Shape};
use crate::{Action, End, Pass, Status, Tree, Wake};

/// Hears of every node that a `tick_observed`, `halt_observed` or `wind_down_observed` reaches.
///
/// Each node that a tick reaches reports once it has a status, children before their parent, so
/// one tick's events say all that is running without the ticks before it.
#[allow(unused_variables)]
pub trait Observer {
    /// A step of the tree with this `shape` begins.
    #[inline]
    fn begin(&mut self, shape: &'static Shape, step: Step) {}

    /// Something happened to a node. [`Shape::node`] looks it up.
    fn event(&mut self, node: NodeId, event: Event);

    /// An `@` node gave itself a label for this step.
    #[inline]
    fn label(&mut self, node: NodeId, text: &dyn Display) {}

    /// An `@` node made a note on its child `node` for this step.
    #[inline]
    fn note(&mut self, node: NodeId, text: &dyn Display) {}

    /// The step is over.
    #[inline]
    fn end(&mut self) {}
}

impl<O: Observer + ?Sized> Observer for &mut O {
    #[inline]
    fn begin(&mut self, shape: &'static Shape, step: Step) {
        O::begin(self, shape, step);
    }

    #[inline]
    fn event(&mut self, node: NodeId, event: Event) {
        O::event(self, node, event);
    }

    #[inline]
    fn label(&mut self, node: NodeId, text: &dyn Display) {
        O::label(self, node, text);
    }

    #[inline]
    fn note(&mut self, node: NodeId, text: &dyn Display) {
        O::note(self, node, text);
    }

    #[inline]
    fn end(&mut self) {
        O::end(self);
    }
}

/// What the program asked of a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step {
    /// One tick.
    Tick,
    /// A hard stop.
    Halt,
    /// One tick of a controlled stop.
    WindDown,
}

/// What happened to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Event {
    /// It began a run.
    Entered,
    /// It was ticked, with this result.
    Returned(Status),
    /// It was stopped before it had a result.
    Halted {
        /// The node that stopped it, or `None` for the program.
        by: Option<NodeId>,
    },
    /// It is being interrupted, but it or something below it holds. Stands in for `Running`.
    Held {
        /// The node that waits for it to stop, or `None` for the program.
        by: Option<NodeId>,
    },
}

/// Where [`Control::describe`](crate::Control::describe) writes.
pub struct Description<'a> {
    pub(crate) observer: &'a mut dyn Observer,
    pub(crate) node: Node,
}

impl Description<'_> {
    /// Labels the node for this tick.
    pub fn label(&mut self, text: impl Display) {
        self.observer.label(self.node.id(), &text);
    }

    /// Makes a note on a child for this tick.
    ///
    /// A note on a child that does not exist is dropped, so that observing never adds a panic.
    pub fn note(&mut self, index: usize, text: impl Display) {
        if let Some(child) = self.node.children().nth(index) {
            self.observer.note(child.id(), &text);
        }
    }
}

impl fmt::Debug for Description<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Description").field("node", &self.node).finish_non_exhaustive()
    }
}

/// A tree with its observer, as one [`Action`]: for drivers, and wherever else an action fits.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Observed<T, O> {
    /// The tree.
    pub tree: T,
    /// What hears of its steps.
    pub observer: O,
}

impl<T, O: Observer> Observed<T, O> {
    /// Pairs a tree, from `tree!` or `logic!`, with an observer.
    pub const fn new(tree: T, observer: O) -> Self {
        Self { tree, observer }
    }
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, T: Tree<C>, O: Observer> Action<C> for Observed<T, O> {
    fn tick(&mut self, cx: &mut C) -> Status {
        self.tree.tick_observed(cx, &mut self.observer)
    }

    fn end(&mut self, cx: &mut C, _: End) {
        if self.tree.is_running() {
            self.tree.halt_observed(cx, &mut self.observer);
        }
    }

    fn holds(&self) -> bool {
        self.tree.holds()
    }

    fn wind_down(&mut self, cx: &mut C) -> Status {
        self.tree.wind_down_observed(cx, &mut self.observer)
    }

    fn wake(&self) -> Wake {
        self.tree.wake()
    }

    fn interrupt_pass(&mut self, cx: &mut C, pass: Pass) -> Option<End> {
        self.tree.interrupt_pass_observed(cx, pass, &mut self.observer)
    }
}
