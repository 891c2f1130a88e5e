//! A tree as a program holds it, with all that is the same for every tree.

use core::cell::RefCell;
use core::iter;
use core::time::Duration;

use super::keep::Unkept;
use super::lane::Lane;
use super::probe::{Blind, Probe};
use super::stamp::{Stamp, StampRoom};
use super::stop::{Stop, halted_if};
use super::subtree::{Call, New, Subtree, SubtreeFor};
use super::watching::Watching;
use crate::observe::{Event, Observer, Step};
use crate::shape::{Node, NodeId};
use crate::{End, Pass, Status, Wake};

/// The parts are named one by one, and not through the tree, which would make its lifetimes invariant.
#[derive(Clone, Copy)]
pub struct Machine<S, L, M, R = ()> {
    pub state: S,
    pub locals: L,
    pub memory: M,
    pub stamp: R,
}

impl<S: Lane, L, M: New, R: StampRoom> Machine<S, L, M, R> {
    #[inline]
    pub const fn new(locals: L) -> Self {
        Self { state: S::IDLE, locals, memory: M::NEW, stamp: R::NEW }
    }

    /// Keeps the stamp, if there is room for it.
    pub fn loaded(loaded: Machine<S, L, M, Option<Stamp>>) -> Self {
        let Machine { state, locals, memory, .. } = loaded;
        let mut stamp = R::NEW;
        if let Some(room) = stamp.room() {
            *room = loaded.stamp;
        }
        Self { state, locals, memory, stamp }
    }

    #[inline(always)]
    pub fn step<T, C: ?Sized>(&mut self, step: Step, cx: &mut C) -> Status
    where
        T: SubtreeFor<C, State<Unkept> = S, Locals<Unkept> = L, Memory<Unkept> = M>,
    {
        self.probed_step::<T, C>(step, cx, Blind)
    }

    #[inline]
    pub fn observe<T, C: ?Sized>(
        &mut self,
        step: Step,
        cx: &mut C,
        observer: impl Observer,
    ) -> Status
    where
        T: SubtreeFor<C, State<Unkept> = S, Locals<Unkept> = L, Memory<Unkept> = M>,
    {
        observed::<T, _, _>(step, T::time(cx), observer, |probe| {
            self.probed_step::<T, C>(step, cx, probe)
        })
    }

    #[inline]
    pub fn pass<T, C: ?Sized>(&mut self, pass: Pass, cx: &mut C) -> Option<End>
    where
        T: SubtreeFor<C, State<Unkept> = S, Locals<Unkept> = L, Memory<Unkept> = M>,
    {
        self.stop::<T, C>(pass, cx, Blind)
    }

    /// Only the pass that winds down is a tick of its own.
    pub fn observe_pass<T, C: ?Sized>(
        &mut self,
        pass: Pass,
        cx: &mut C,
        observer: impl Observer,
    ) -> Option<End>
    where
        T: SubtreeFor<C, State<Unkept> = S, Locals<Unkept> = L, Memory<Unkept> = M>,
    {
        let step = if pass == Pass::Wind { Step::WindDown } else { Step::Halt };
        observed::<T, _, _>(step, T::time(cx), observer, |probe| self.stop::<T, C>(pass, cx, probe))
    }

    #[inline]
    pub fn holds(&self) -> bool {
        self.state.holds()
    }

    #[inline]
    pub fn wake<T: Subtree<State<Unkept> = S, Locals<Unkept> = L, Memory<Unkept> = M>>(
        &self,
    ) -> Wake {
        if self.state.is_idle() {
            Wake::POLL
        } else {
            T::needs::<Unkept>(&self.state, &self.locals, &self.memory, &[])
        }
    }

    /// Asks the state anew for each node, which needs no allocator.
    pub fn active_nodes<T: Subtree>(&self) -> impl Iterator<Item = Node> {
        let next = |after: Option<NodeId>| {
            let lowest = RefCell::new(Lowest { after, found: None });
            self.state.report(Watching::new(T::OUTLINE, &lowest));
            lowest.into_inner().found
        };
        iter::successors(next(None), move |&last| next(Some(last)))
            .filter_map(|id| T::OUTLINE.node(id))
    }

    #[inline(always)]
    fn probed_step<T, C: ?Sized>(&mut self, step: Step, cx: &mut C, probe: impl Probe) -> Status
    where
        T: SubtreeFor<C, State<Unkept> = S, Locals<Unkept> = L, Memory<Unkept> = M>,
    {
        // A generic tree's shape, which checks the children of each `use`, is built only if named.
        let _ = const { T::OUTLINE };
        match step {
            Step::Tick if !self.state.is_winding_down() => {
                let tick = Call::Tick(&mut self.state, &mut self.locals);
                T::call::<Unkept>(tick, &mut self.memory, cx, probe, &mut ()).status()
            }
            Step::Tick | Step::WindDown => self.wind_down::<T, C>(cx, probe),
            Step::Halt => {
                self.stop::<T, C>(Pass::Halt, cx, probe);
                Status::Failure
            }
        }
    }

    // Out of line, it leaves a tick no registers to save.
    #[cold]
    #[inline(never)]
    fn wind_down<T, C: ?Sized>(&mut self, cx: &mut C, probe: impl Probe) -> Status
    where
        T: SubtreeFor<C, State<Unkept> = S, Locals<Unkept> = L, Memory<Unkept> = M>,
    {
        self.stop::<T, C>(Pass::Release, cx, probe);
        if self.state.holds() {
            self.stop::<T, C>(Pass::Wind, cx, probe);
        }
        if self.state.is_idle() { Status::Failure } else { Status::Running }
    }

    #[inline(always)]
    fn stop<T, C: ?Sized>(&mut self, pass: Pass, cx: &mut C, probe: impl Probe) -> Option<End>
    where
        T: SubtreeFor<C, State<Unkept> = S, Locals<Unkept> = L, Memory<Unkept> = M>,
    {
        let stop = Call::Stop(&mut self.state, &mut self.locals, Stop::by_owner(pass, 0, false));
        T::call::<Unkept>(stop, &mut self.memory, cx, probe, &mut ());
        halted_if(self.state.is_idle())
    }
}

#[inline]
fn observed<T: Subtree, O: Observer, R>(
    step: Step,
    time: Option<Duration>,
    mut observer: O,
    run: impl FnOnce(Watching<'_, O>) -> R,
) -> R {
    observer.begin(T::OUTLINE, step);
    if let Some(now) = time {
        observer.time(now);
    }
    let observer = RefCell::new(observer);
    let result = run(Watching::new(T::OUTLINE, &observer));
    observer.into_inner().end();
    result
}

/// Finds the first node after another.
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
