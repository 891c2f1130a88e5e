use super::Sealed;
use super::custom::{Lane, Order};
use crate::Pass;
use crate::{Children, Status};

/// The children, for the length of one call of a `Control`.
pub(super) struct View<'a, D, const N: usize> {
    ticked: &'a mut [bool; N],
    wound: [bool; N],
    lanes: [Lane; N],
    drive: D,
    interrupted: bool,
    any_finished: bool,
    /// A holder was interrupted after its tick, so its first `wind_down` is still to come.
    pub(super) owed: bool,
}

impl<'a, D, const N: usize> View<'a, D, N> {
    #[inline]
    pub(super) fn new(
        ticked: &'a mut [bool; N],
        lanes: [Lane; N],
        drive: D,
        interrupted: bool,
    ) -> Self {
        Self {
            ticked,
            wound: [false; N],
            lanes,
            drive,
            interrupted,
            any_finished: false,
            owed: false,
        }
    }

    #[inline]
    pub(super) fn any_running(&self) -> bool {
        self.lanes.iter().any(|lane| lane.running)
    }

    #[inline]
    pub(super) fn is_restless(&self) -> bool {
        let mut lanes = self.lanes.iter().zip(self.ticked.iter());
        self.any_finished
            || self.owed
            || !self.any_running()
            || lanes.any(|(lane, &ticked)| lane.running != ticked)
    }

    #[inline]
    fn order<C: ?Sized>(&mut self, index: usize, order: Order, cx: &mut C) -> Status
    where
        D: FnMut(usize, Order, &mut C) -> (Status, Lane),
    {
        let (status, lane) = (self.drive)(index, order, cx);
        self.lanes[index] = lane;
        self.any_finished |= !lane.running;
        status
    }

    #[inline]
    pub(super) fn release<C: ?Sized>(&mut self, index: usize, cx: &mut C)
    where
        D: FnMut(usize, Order, &mut C) -> (Status, Lane),
    {
        if self.lanes[index].running {
            self.order(index, Order::Stop(Pass::Release), cx);
        }
    }

    #[inline]
    pub(super) fn wind<C: ?Sized>(&mut self, index: usize, cx: &mut C)
    where
        D: FnMut(usize, Order, &mut C) -> (Status, Lane),
    {
        if self.lanes[index].holds && !self.wound[index] {
            self.order(index, Order::Stop(Pass::Wind.unless(self.ticked[index])), cx);
            self.owed |= self.ticked[index] && self.lanes[index].running;
            (self.ticked[index], self.wound[index]) = (true, true);
        }
    }

    #[inline]
    #[track_caller]
    fn lane(&self, index: usize) -> Lane {
        assert!(index < N, "child index out of bounds: the len is {N} but the index is {index}");
        self.lanes[index]
    }
}

impl<D, const N: usize> Sealed for View<'_, D, N> {}

impl<C: ?Sized, D, const N: usize> Children<C> for View<'_, D, N>
where
    D: FnMut(usize, Order, &mut C) -> (Status, Lane),
{
    #[inline]
    fn len(&self) -> usize {
        N
    }

    #[inline]
    #[track_caller]
    fn tick(&mut self, index: usize, cx: &mut C) -> Status {
        if self.lane(index).interrupted || self.interrupted {
            return self.wind_down(index, cx);
        }
        (self.ticked[index], self.wound[index]) = (true, false);
        self.order(index, Order::Tick, cx)
    }

    #[inline]
    #[track_caller]
    fn halt(&mut self, index: usize, cx: &mut C) {
        if self.lane(index).running {
            self.order(index, Order::Stop(Pass::Halt), cx);
        }
    }

    #[inline]
    #[track_caller]
    fn reset(&mut self, index: usize, cx: &mut C) {
        self.halt(index, cx);
        self.order(index, Order::Forget, cx);
    }

    #[inline]
    #[track_caller]
    fn wind_down(&mut self, index: usize, cx: &mut C) -> Status {
        if self.lane(index).running {
            self.release(index, cx);
            self.wind(index, cx);
        }
        if self.lanes[index].running { Status::Running } else { Status::Failure }
    }

    #[inline]
    #[track_caller]
    fn is_running(&self, index: usize) -> bool {
        self.lane(index).running
    }

    #[inline]
    #[track_caller]
    fn holds(&self, index: usize) -> bool {
        self.lane(index).holds
    }

    #[inline]
    fn is_interrupted(&self) -> bool {
        self.interrupted
    }
}
