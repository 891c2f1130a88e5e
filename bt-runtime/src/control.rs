use core::any::Any;
use core::ops::RangeInclusive;

use crate::observe::Description;
use crate::{End, Status, Wake};

/// A control node of your own, written `@Name(arguments) { children }` in a tree.
///
/// The tree builds it with `Name::new(arguments)` when it is first entered, and keeps it for good,
/// so its fields outlive a run. When the node finishes or is halted, the tree stops the children
/// that still run and then calls [`end`](Self::end).
///
/// ```
/// # use pleach_runtime::{Children, Control, End, Status};
/// /// Runs one child, and the next one the next time.
/// struct Alternate { turn: usize }
///
/// impl Alternate {
///     fn new() -> Self {
///         Self { turn: 0 }
///     }
/// }
///
/// impl<C> Control<C> for Alternate {
///     fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
///         self.turn %= children.len();
///         children.tick(self.turn, cx)
///     }
///
///     fn end(&mut self, _: &mut C, _: End) {
///         self.turn += 1;
///     }
/// }
/// ```
#[allow(unused_variables)]
pub trait Control<C: ?Sized> {
    /// How many children the node can have. A program that ticks it with another number does not
    /// build, though it passes `cargo check`.
    const CHILDREN: RangeInclusive<usize> = 0..=usize::MAX;

    /// Called before [`start`](Self::start) on each entry but the first. `new` builds another node from
    /// the present values of the arguments, so that this one can take them over:
    /// `self.limit = new().limit`. By default they are not evaluated again.
    #[inline]
    fn renew(&mut self, new: impl FnOnce() -> Self)
    where
        Self: Sized,
    {
    }

    /// Called each time the node is entered, before its first tick.
    #[inline]
    fn start(&mut self, cx: &mut C) {}

    /// Ticks whichever children it chooses, and gives the node's status.
    fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status;

    /// Called once for each `start`, after the children have stopped.
    #[inline]
    fn end(&mut self, cx: &mut C, how: End) {}

    /// Whether the node itself cannot stop just now, as in [`Action::holds`](crate::Action::holds).
    /// The tree already knows about children that hold.
    #[inline]
    fn holds(&self) -> bool {
        false
    }

    /// Called in place of [`tick`](Self::tick) while the node is being interrupted and it, or a
    /// child, holds.
    ///
    /// No child can start here, and the tree winds down those that the node leaves alone. The
    /// node is halted once nothing holds, unless it has returned a result. By default a node
    /// that holds is ticked, and any other waits.
    #[inline]
    fn wind_down(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        if self.holds() { self.tick(cx, children) } else { Status::Running }
    }

    /// When the node itself next needs a tick. The tree adds the needs of its running children.
    ///
    /// `None` lets the tree judge by the last tick: the node needs nothing if it ticked just the
    /// children that are now running, and is polled otherwise. That suits a node that only acts on
    /// its children's results. One that reads the clock or the context, or counts ticks, must
    /// answer for itself.
    #[inline]
    fn wake(&self) -> Option<Wake> {
        None
    }

    /// Gives a live label, and notes on children, to an observer. Called after each observed tick
    /// of the node, and never in a plain one.
    #[inline]
    fn describe(&self, description: &mut Description<'_>) {}
}

/// Keeps users from implementing [`Children`].
pub trait Sealed {}

/// The children of a [`Control`], by position. The tree implements this.
///
/// # Panics
///
/// Each method that takes an `index` panics if it is not below [`len`](Self::len).
pub trait Children<C: ?Sized>: Sealed {
    /// How many children there are.
    fn len(&self) -> usize;

    /// Whether there are no children.
    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Ticks a child, entering it if it is not running.
    ///
    /// If the child or this node is being interrupted, this is [`wind_down`](Self::wind_down).
    fn tick(&mut self, index: usize, cx: &mut C) -> Status;

    /// Halts a child at once, even if it holds. Does nothing if it is not running.
    fn halt(&mut self, index: usize, cx: &mut C);

    /// Halts a child, and clears all that it and the nodes below it remember between runs: each
    /// `Once` and `Cooldown` is as new, and each `@` node is built again when it is next entered.
    fn reset(&mut self, index: usize, cx: &mut C);

    /// Interrupts a child: halts what does not hold, and winds down what does, at most once a tick.
    ///
    /// Returns `Running` until the child is idle, and then `Failure`.
    fn wind_down(&mut self, index: usize, cx: &mut C) -> Status;

    /// Whether a child is running.
    fn is_running(&self, index: usize) -> bool;

    /// Whether something in a child cannot stop just now.
    fn holds(&self, index: usize) -> bool;

    /// Whether the `Success` that a child has given in this tick stands for a skip, which only trees
    /// from XML have.
    fn was_skipped(&self, index: usize) -> bool;

    /// In a tree from XML, moves the outputs of `node` to their keys, and then fills its inputs anew.
    /// Elsewhere it does nothing.
    ///
    /// A control calls `children.exchange(self)` before it ticks a child that reads its output, or
    /// after one that writes its input. An inout that has a value goes out, and one that has none comes back.
    fn exchange(&mut self, node: &mut dyn Any);

    /// Whether the node that owns these children is itself being interrupted.
    fn is_interrupted(&self) -> bool;
}
