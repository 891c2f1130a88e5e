//! The user's side of a tree.

use std::any::Any;
use std::time::Duration;

use pleach_machine::machine::Usage;
use pleach_machine::tree::{Expr, Row};
use pleach_runtime::private::{Activity, Command, Deadline, FullStatus, Mark, Probe, Watch};
use pleach_runtime::{End, Pass, Status, Wake};

use crate::Lent;

/// What a machine asks of whoever runs it.
///
/// Each action, `@` node and subtree is named by its row, and comes with a `word` of the tree's
/// state that is the host's to use. An action's is 0 when it starts. The others last until the node
/// is forgotten.
#[allow(unused_variables)]
pub trait Host: Sized {
    type Context: ?Sized;

    fn condition(&mut self, expr: Expr, cx: &mut Self::Context, probe: impl Probe) -> bool;
    fn work(&mut self, expr: Expr, cx: &mut Self::Context, probe: impl Probe) -> Status;
    /// Evaluates what gives no result.
    fn perform(&mut self, expr: Expr, cx: &mut Self::Context, probe: impl Probe);
    /// Evaluates a pattern, or something of the keys, in this `round` of its node.
    ///
    /// What it finds is a truth, a number, a position, or a word that stands for the values of a
    /// pattern. `None` is a pattern that does not match, or a fault, which the host has reported.
    fn find(
        &mut self,
        expr: Expr,
        round: u32,
        cx: &mut Self::Context,
        probe: impl Probe,
    ) -> Option<i64>;
    fn count(&mut self, expr: Expr, cx: &mut Self::Context) -> u32;
    /// A weight that is computed, or else `written`.
    fn weight(&mut self, expr: Expr, written: Option<u32>, cx: &mut Self::Context) -> u32;
    /// A score, or a margin.
    fn score(&mut self, expr: Expr, cx: &mut Self::Context) -> f32;
    fn length(&mut self, expr: Expr, cx: &mut Self::Context) -> Duration;
    /// A `wake =`. It has the context if it names that.
    fn wake_by(&self, expr: Expr, cx: Option<&Self::Context>) -> Wake;

    fn now(&self, cx: &Self::Context) -> Duration;
    fn draw(&mut self, cx: &mut Self::Context) -> u32;

    /// A proof leaves this open.
    fn has_passed(&mut self, row: Row, deadline: Deadline, now: Duration) -> bool {
        deadline.has_passed(now)
    }

    /// Whether such a variable counts. If not, it stands still, and [`has_more`](Self::has_more) decides.
    fn is_counted(&self, row: Row, usage: Usage) -> bool {
        true
    }

    /// Whether the node has another round, where that is not counted.
    fn has_more(&mut self, row: Row) -> bool {
        false
    }

    /// What a guard that watches later siblings keeps of a sighting. A proof keeps less.
    #[inline]
    fn see(&mut self, row: Row, seen: Watch) -> Watch {
        seen
    }

    /// Whether such a guard fires, now that its condition is true.
    #[inline]
    fn fires(&mut self, row: Row, seen: &mut Watch, is_ready: bool) -> bool {
        seen.fires(is_ready)
    }

    /// Builds and starts an action, an `@` node or a subtree, even one that is inlined. Only a fault of
    /// its keys can prevent that.
    fn start(
        &mut self,
        row: Row,
        word: &mut u32,
        cx: &mut Self::Context,
        probe: impl Probe,
    ) -> bool;
    /// Ends an action or an `@` node.
    fn end(&mut self, row: Row, word: &mut u32, how: End, cx: &mut Self::Context);
    /// What an action or an `@` node says of itself.
    fn holds(&self, row: Row, word: u32) -> bool;
    /// The same, also of a subtree. Only an `@` node may leave it to the tree.
    fn wake(&self, row: Row, word: u32) -> Option<Wake>;
    /// Drops what an `@` node or a subtree remembers.
    fn forget(&mut self, row: Row);

    /// Ticks an action.
    fn tick(
        &mut self,
        row: Row,
        word: &mut u32,
        cx: &mut Self::Context,
        probe: impl Probe,
    ) -> Status;
    /// Hands an action one pass of a stop.
    fn pass(&mut self, row: Row, word: &mut u32, pass: Pass, cx: &mut Self::Context)
    -> Option<End>;
    /// The word for what an action that has succeeded hands over, if that matches its pattern.
    fn product(&mut self, row: Row) -> Option<u32>;

    /// Hands the `@` node to [`Lent::step`]. The host is within `children` meanwhile.
    fn step(
        children: Lent<'_, Self, impl Probe>,
        word: &mut u32,
        pass: Option<Pass>,
        cx: &mut Self::Context,
    ) -> Option<End>;

    /// What the `@` node's call of `Children::exchange` comes to.
    fn exchange(&mut self, row: Row, node: &mut dyn Any) {}

    /// Whether a value has not fitted in such a call. No child is then to go on with the one before.
    fn is_unfit(&self, row: Row) -> bool {
        false
    }

    /// Hands a subtree a command, along with the `children` that its `use` has.
    fn call(
        children: Lent<'_, Self, impl Probe>,
        word: &mut u32,
        command: Command,
        cx: &mut Self::Context,
    ) -> FullStatus;
    fn posture(&self, row: Row, word: u32) -> Posture;
    /// Has a subtree that is parked give up its place.
    fn abandon(&mut self, row: Row, word: &mut u32);
    /// When a subtree can start, if that is a matter of time.
    fn ready_at(&self, row: Row, word: u32) -> Option<Deadline>;
    /// Reports the active nodes of a subtree as running.
    fn report(&self, row: Row, word: u32, probe: impl Probe);

    /// Of the child that this tree is handed at `position`.
    fn activity(&self, position: usize) -> Activity;
    fn command(&mut self, position: usize, command: Command, cx: &mut Self::Context) -> FullStatus;
}

/// All that a subtree's user can see of its state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Posture {
    pub is_running: bool,
    /// Whether it was stopped with its place kept.
    pub is_parked: bool,
    /// If something in it holds, that one's mark as it looks from outside.
    pub holder: Option<Mark>,
}

impl Posture {
    pub fn is_winding_down(self) -> bool {
        self.holder.is_some_and(Mark::is_by_owner)
    }
}
