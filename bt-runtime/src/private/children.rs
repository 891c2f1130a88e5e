use super::handed::{Handed, Order, Standing};
use super::progress::Set;
use crate::control::Sealed;
use crate::shape::NodeId;
use crate::{Children, Pass, Status};

/// The children of an `@` node, for the length of one call of its `Control`.
pub(super) struct View<'a, H, const N: usize, const W: usize> {
    pub(super) lanes: H,
    pub(super) ticked: &'a mut Set<W>,
    pub(super) wound: Set<W>,
    /// The `@` node, and the node that interrupts it.
    pub(super) own: Option<NodeId>,
    pub(super) interrupter: Option<NodeId>,
    pub(super) interrupted: bool,
}

impl<H, const N: usize, const W: usize> View<'_, H, N, W> {
    #[inline(always)]
    pub(super) fn any<C: ?Sized>(&self, test: impl Fn(Standing) -> bool) -> bool
    where
        H: Handed<C>,
    {
        (0..N).any(|index| test(self.lanes.standing(index)))
    }

    #[inline]
    pub(super) fn stop<C: ?Sized>(
        &mut self,
        index: usize,
        pass: Pass,
        by: Option<NodeId>,
        cx: &mut C,
    ) where
        H: Handed<C>,
    {
        if self.lanes.standing(index).running {
            self.lanes.order(index, Order::Stop(pass, by), cx);
            if !self.lanes.standing(index).running {
                self.ticked.put(N, true);
            }
        }
    }

    #[inline]
    pub(super) fn wind<C: ?Sized>(&mut self, index: usize, cx: &mut C)
    where
        H: Handed<C>,
    {
        if self.lanes.standing(index).holds && !self.wound.has(index) {
            self.stop(index, Pass::Wind.unless(self.ticked.has(index)), self.interrupter, cx);
            self.ticked.put(index, true);
            self.wound.put(index, true);
        }
    }

    #[inline(always)]
    #[track_caller]
    fn lane<C: ?Sized>(&self, index: usize) -> Standing
    where
        H: Handed<C>,
    {
        if index >= N {
            out_of_bounds(index, N);
        }
        self.lanes.standing(index)
    }
}

#[cold]
#[track_caller]
fn out_of_bounds(index: usize, len: usize) -> ! {
    panic!("child index out of bounds: the len is {len} but the index is {index}")
}

impl<H, const N: usize, const W: usize> Sealed for View<'_, H, N, W> {}

impl<C: ?Sized, H: Handed<C>, const N: usize, const W: usize> Children<C> for View<'_, H, N, W> {
    #[inline(always)]
    fn len(&self) -> usize {
        N
    }

    #[inline(always)]
    #[track_caller]
    fn tick(&mut self, index: usize, cx: &mut C) -> Status {
        if self.lane(index).interrupted || self.interrupted {
            return self.wind_down(index, cx);
        }
        self.ticked.put(index, true);
        self.wound.put(index, false);
        let status = self.lanes.order(index, Order::Tick, cx).status();
        if status != Status::Running {
            self.ticked.put(N, true);
        }
        status
    }

    #[inline]
    #[track_caller]
    fn halt(&mut self, index: usize, cx: &mut C) {
        if self.lane(index).running {
            self.stop(index, Pass::Halt, self.own, cx);
        }
    }

    #[inline]
    #[track_caller]
    fn reset(&mut self, index: usize, cx: &mut C) {
        self.halt(index, cx);
        self.lanes.order(index, Order::Forget, cx);
        self.ticked.put(N, true);
    }

    #[inline]
    #[track_caller]
    fn wind_down(&mut self, index: usize, cx: &mut C) -> Status {
        if self.lane(index).running {
            self.stop(index, Pass::Release, self.interrupter, cx);
            self.wind(index, cx);
        }
        if self.lanes.standing(index).running { Status::Running } else { Status::Failure }
    }

    #[inline(always)]
    #[track_caller]
    fn is_running(&self, index: usize) -> bool {
        self.lane(index).running
    }

    #[inline(always)]
    #[track_caller]
    fn holds(&self, index: usize) -> bool {
        self.lane(index).holds
    }

    #[inline(always)]
    fn is_interrupted(&self) -> bool {
        self.interrupted
    }
}
