use core::any::Any;

use super::full_status::FullStatus;
use super::lanes::{Command, Lanes};
use super::probe::Probe;
use super::progress::ChildSet;
use crate::control::Sealed;

use crate::{Children, Pass, Status};

/// The children of an `@` node, for the length of one call of its `Control`.
///
/// Whether the node is `INTERRUPTED` is part of the type, and a plain tick's probes have no size. So
/// a `Control` that is not inlined is handed little more than the lanes.
pub(super) struct View<'a, H, P, S: ChildSet, const INTERRUPTED: bool> {
    pub(super) lanes: H,
    pub(super) ticked: &'a mut S,
    /// The holders that have been wound down since their last tick.
    pub(super) wound: S,
    /// Those whose last tick in this call was skipped.
    pub(super) skipped: S,
    /// For stops by the `@` node, and by the node that interrupts it.
    pub(super) own: P,
    pub(super) interrupter: P,
}

impl<H, P: Probe, S: ChildSet, const INTERRUPTED: bool> View<'_, H, P, S, INTERRUPTED> {
    #[inline(always)]
    pub(super) fn holds_any<C: ?Sized>(&self) -> bool
    where
        H: Lanes<C>,
    {
        (0..self.ticked.children()).any(|index| self.lanes.activity(index).holds)
    }

    #[inline(always)]
    fn stop<C: ?Sized>(&mut self, index: usize, pass: Pass, by: P, cx: &mut C)
    where
        H: Lanes<C>,
    {
        if self.lanes.is_running(index) {
            self.lanes.command(index, Command::Stop { pass, keeps: false, by: by.stopper() }, cx);
            if !self.lanes.is_running(index) {
                self.ticked.put(self.ticked.children(), true);
            }
        }
    }

    #[inline(always)]
    fn wind<C: ?Sized>(&mut self, index: usize, cx: &mut C)
    where
        H: Lanes<C>,
    {
        if self.lanes.activity(index).holds && !self.wound.has(index) {
            self.stop(index, Pass::Wind.unless(self.ticked.has(index)), self.interrupter, cx);
            self.ticked.put(index, true);
            self.wound.put(index, true);
        }
    }

    #[inline(always)]
    pub(super) fn stop_all<C: ?Sized>(&mut self, pass: Pass, cx: &mut C)
    where
        H: Lanes<C>,
    {
        for index in 0..self.ticked.children() {
            self.stop(index, pass, self.interrupter, cx);
        }
    }

    /// Winds down the holders that have not been yet, and says whether any is left.
    #[inline(always)]
    pub(super) fn wind_all<C: ?Sized>(&mut self, cx: &mut C) -> bool
    where
        H: Lanes<C>,
    {
        if self.holds_any() {
            (0..self.ticked.children()).for_each(|index| self.wind(index, cx));
        }
        self.holds_any()
    }

    #[inline(always)]
    #[track_caller]
    fn lanes_with(&self, index: usize) -> &H {
        if index >= self.ticked.children() {
            out_of_bounds(index, self.ticked.children());
        }
        &self.lanes
    }
}

#[cold]
#[track_caller]
fn out_of_bounds(index: usize, len: usize) -> ! {
    panic!("child index out of bounds: the len is {len} but the index is {index}")
}

impl<H, P, S: ChildSet, const INTERRUPTED: bool> Sealed for View<'_, H, P, S, INTERRUPTED> {}

impl<C: ?Sized, H: Lanes<C>, P: Probe, S: ChildSet, const INTERRUPTED: bool> Children<C>
    for View<'_, H, P, S, INTERRUPTED>
{
    #[inline(always)]
    fn len(&self) -> usize {
        self.ticked.children()
    }

    #[inline(always)]
    #[track_caller]
    fn tick(&mut self, index: usize, cx: &mut C) -> Status {
        if self.lanes_with(index).is_winding_down(index) || INTERRUPTED {
            return self.wind_down(index, cx);
        }
        self.ticked.put(index, true);
        let outcome = self.lanes.command(index, Command::Tick, cx);
        self.skipped.put(index, outcome == FullStatus::Skipped);
        let status = outcome.status();
        if self.wound.has(index) && self.lanes.activity(index).holds {
            self.wound.put(index, false);
        }
        if status != Status::Running {
            self.ticked.put(self.ticked.children(), true);
        }
        status
    }

    #[inline]
    #[track_caller]
    fn halt(&mut self, index: usize, cx: &mut C) {
        if self.lanes_with(index).is_running(index) {
            self.stop(index, Pass::Halt, self.own, cx);
        }
    }

    #[inline]
    #[track_caller]
    fn reset(&mut self, index: usize, cx: &mut C) {
        self.halt(index, cx);
        self.lanes.command(index, Command::Forget, cx);
        self.ticked.put(self.ticked.children(), true);
    }

    #[inline]
    #[track_caller]
    fn wind_down(&mut self, index: usize, cx: &mut C) -> Status {
        if self.lanes_with(index).is_running(index) {
            self.stop(index, Pass::Release, self.interrupter, cx);
            self.wind(index, cx);
        }
        if self.lanes.is_running(index) { Status::Running } else { Status::Failure }
    }

    #[inline(always)]
    #[track_caller]
    fn is_running(&self, index: usize) -> bool {
        self.lanes_with(index).is_running(index)
    }

    #[inline(always)]
    #[track_caller]
    fn holds(&self, index: usize) -> bool {
        self.lanes_with(index).activity(index).holds
    }

    #[inline(always)]
    #[track_caller]
    fn was_skipped(&self, index: usize) -> bool {
        !self.lanes_with(index).is_running(index) && self.skipped.has(index)
    }

    #[inline(always)]
    fn exchange(&mut self, node: &mut dyn Any) {
        self.lanes.exchange(node);
    }

    #[inline(always)]
    fn is_interrupted(&self) -> bool {
        INTERRUPTED
    }
}
