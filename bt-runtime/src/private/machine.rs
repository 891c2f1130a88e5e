//! The seam through which a program, or a `use`, drives a compiled tree.

use core::iter;

use super::deadline::Deadline;
use super::probe::{Blind, Probe, Watching};
use crate::Pass;
use crate::observe::{Event, Observer, Step};
use crate::shape::{Node, NodeId, Shape};
use crate::{End, Status, Wake};

/// What a tree can do without its context.
///
/// A tree is two parts because `use` keeps them apart: the run lies in the user's state enum and
/// the memory beside it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tree",
    label = "expected a type defined by `tree!` or `logic!`",
    note = "an `Action` goes after `run`, not `use`"
)]
pub trait Machine: Sized {
    /// Parameters and progress.
    type Run;
    /// What outlives a run.
    type Memory;

    const MEMORY: Self::Memory;
    const SHAPE: &'static Shape;

    fn into_run(self) -> Self::Run;
    fn parts(&self) -> (&Self::Run, &Self::Memory);
    fn parts_mut(&mut self) -> (&mut Self::Run, &mut Self::Memory);

    fn is_running(run: &Self::Run) -> bool;
    /// Whether it is being interrupted from outside.
    fn is_winding_down(run: &Self::Run) -> bool;
    fn holds(run: &Self::Run, memory: &Self::Memory) -> bool;
    fn wake(run: &Self::Run, memory: &Self::Memory) -> Wake;

    /// Reports each active node as running.
    fn report(run: &Self::Run, probe: &mut impl Probe);

    /// The end of the root's cooldown, if the root is one: a guard may be watching it.
    fn cooldown(memory: &Self::Memory) -> Option<Deadline>;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tree for the context `{C}`",
    label = "this subtree is handed `&mut {C}`",
    note = "hand it the context that it declares with `use .. with context.part`"
)]
pub trait Subtree<C: ?Sized>: Machine {
    /// One method for every call, so that a `with` expression is written out once.
    fn call(
        call: Call<'_, Self::Run>,
        memory: &mut Self::Memory,
        cx: &mut C,
        probe: &mut impl Probe,
    ) -> Status;
}

pub enum Call<'a, R> {
    Tick(&'a mut R),
    WindDown(&'a mut R),
    /// The id is that of the node which stops the tree.
    Stop(&'a mut R, Pass, Option<NodeId>),
    /// Fails if the root is a cooldown that is not over.
    IsReady,
}

#[inline(always)]
fn probed_step<C: ?Sized, T: Subtree<C>>(
    tree: &mut T,
    step: Step,
    cx: &mut C,
    probe: &mut impl Probe,
) -> Status {
    let (run, memory) = tree.parts_mut();
    let call = match step {
        Step::Tick => Call::Tick(run),
        Step::Halt => Call::Stop(run, Pass::Halt, None),
        Step::WindDown => Call::WindDown(run),
    };
    T::call(call, memory, cx, probe)
}

#[inline(always)]
pub fn step<C: ?Sized, T: Subtree<C>>(tree: &mut T, step: Step, cx: &mut C) -> Status {
    probed_step(tree, step, cx, &mut Blind)
}

#[inline]
pub fn observed_step<C: ?Sized, T: Subtree<C>>(
    tree: &mut T,
    step: Step,
    cx: &mut C,
    mut observer: impl Observer,
) -> Status {
    observer.begin(T::SHAPE, step);
    let status = probed_step(tree, step, cx, &mut Watching::new(T::SHAPE, &mut observer));
    observer.end();
    status
}

/// A tree's side of `Action::interrupt_pass`.
#[inline]
pub fn interrupt<C: ?Sized, T: Subtree<C>>(tree: &mut T, cx: &mut C, pass: Pass) -> Option<End> {
    let (run, memory) = tree.parts_mut();
    T::call(Call::Stop(run, pass, None), memory, cx, &mut Blind);
    (!T::is_running(run)).then_some(End::Halted)
}

/// The same, observed. Only the pass that winds down is a tick of its own.
pub fn observed_interrupt<C: ?Sized, T: Subtree<C>>(
    tree: &mut T,
    cx: &mut C,
    pass: Pass,
    mut observer: impl Observer,
) -> Option<End> {
    let (run, memory) = tree.parts_mut();
    observer.begin(T::SHAPE, if pass == Pass::Wind { Step::WindDown } else { Step::Halt });
    T::call(Call::Stop(run, pass, None), memory, cx, &mut Watching::new(T::SHAPE, &mut observer));
    observer.end();
    (!T::is_running(run)).then_some(End::Halted)
}

/// Asks the tree anew for each node, which needs no allocator.
pub fn active_nodes<T: Machine>(tree: &T) -> impl Iterator<Item = Node> {
    struct Lowest {
        after: Option<NodeId>,
        found: Option<NodeId>,
    }

    impl Observer for Lowest {
        fn event(&mut self, node: NodeId, _: Event) {
            if Some(node) > self.after && self.found.is_none_or(|found| node < found) {
                self.found = Some(node);
            }
        }
    }

    let next = |after: Option<NodeId>| {
        let mut lowest = Lowest { after, found: None };
        T::report(tree.parts().0, &mut Watching::new(T::SHAPE, &mut lowest));
        lowest.found
    };
    iter::successors(next(None), move |&last| next(Some(last))).filter_map(|id| T::SHAPE.node(id))
}
