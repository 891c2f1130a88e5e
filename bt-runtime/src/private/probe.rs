//! How generated code reports to an observer.
//!
//! A `Sequence` has no code of its own, so a report names a stretch of nodes, by their rows in the
//! current tree's shape, and the probe fills in those between.

use core::iter;

use super::stop::Stop;
use crate::Pass;
use crate::observe::{Description, Event, Observer};
use crate::shape::{NodeId, Shape};
use crate::{End, Status};

#[allow(unused_variables)]
pub trait Probe {
    type Place: Copy;

    /// Moves into the subtree under `row`. Gives the place to come back to.
    fn descend(&mut self, row: u16) -> Self::Place;

    #[inline(always)]
    fn ascend(&mut self, place: Self::Place) {}

    #[inline(always)]
    fn id(&self, row: u16) -> Option<NodeId> {
        None
    }

    /// `top` is entered, and so is each first child down to `row`.
    #[inline(always)]
    fn enter(&mut self, top: u16, row: u16) {}

    /// `row` returns `status`, and so does each ancestor up to `top`.
    #[inline(always)]
    fn leave(&mut self, row: u16, top: u16, status: Status) {}

    /// `row` ends, and its ancestors are halted.
    #[inline(always)]
    fn close(&mut self, row: u16, how: End, stop: Stop) {}

    /// `row` holds, so its ancestors cannot stop.
    #[inline(always)]
    fn hold(&mut self, row: u16, stop: Stop) {}

    #[inline(always)]
    fn describe(&mut self, row: u16, describe: impl FnOnce(&mut Description<'_>)) {}

    /// `event` happens to a logic tree's action at `offset`, and to each ancestor.
    #[inline(always)]
    fn action(&mut self, offset: u32, event: Event) {}

    /// A logic tree's action at `offset` was running, and this tick went elsewhere.
    #[inline(always)]
    fn abandon(&mut self, offset: u32) {}
}

/// The probe of a plain tick, which compiles to nothing.
pub struct Blind;

impl Probe for Blind {
    type Place = ();

    #[inline(always)]
    fn descend(&mut self, _: u16) {}
}

pub(super) struct Watching<'a, O> {
    observer: &'a mut O,
    outermost: &'static Shape,
    place: Place,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    shape: &'static Shape,
    base: u32,
}

impl Place {
    #[inline]
    fn id(self, row: u16) -> NodeId {
        NodeId(self.base.saturating_add(self.shape.offset(row)))
    }
}

impl<'a, O: Observer> Watching<'a, O> {
    #[inline]
    pub(super) fn new(shape: &'static Shape, observer: &'a mut O) -> Self {
        Self { observer, outermost: shape, place: Place { shape, base: 0 } }
    }

    #[inline]
    fn climb(&mut self, mut row: u16, top: u16, mut event: Event, above: Event) {
        let place = self.place;
        while row >= top {
            self.observer.event(place.id(row), event);
            if row == 0 {
                break;
            }
            (row, event) = (place.shape.row(row).parent, above);
        }
    }
}

impl<O: Observer> Probe for Watching<'_, O> {
    type Place = Place;

    #[inline]
    fn descend(&mut self, row: u16) -> Place {
        let outer = self.place;
        if let Some(shape) = outer.shape.subtree(row) {
            self.place = Place { shape, base: outer.id(row).0.saturating_add(1) };
        }
        outer
    }

    #[inline]
    fn ascend(&mut self, place: Place) {
        self.place = place;
    }

    #[inline]
    fn id(&self, row: u16) -> Option<NodeId> {
        Some(self.place.id(row))
    }

    #[inline]
    fn enter(&mut self, top: u16, row: u16) {
        let first = self.place.id(top).0;
        for depth in 0..u32::from(row - top) + 1 {
            self.observer.event(NodeId(first.saturating_add(depth)), Event::Entered);
        }
    }

    #[inline]
    fn leave(&mut self, row: u16, top: u16, status: Status) {
        self.climb(row, top, Event::Returned(status), Event::Returned(status));
    }

    fn close(&mut self, row: u16, how: End, stop: Stop) {
        let halted = Event::Halted { by: stop.by };
        let event = match how {
            End::Success => Event::Returned(Status::Success),
            End::Failure => Event::Returned(Status::Failure),
            End::Halted => halted,
        };
        self.climb(row, stop.top, event, halted);
    }

    fn hold(&mut self, row: u16, stop: Stop) {
        // The pass that follows reports what is left.
        if stop.pass != Pass::Release {
            let held = Event::Held { by: stop.by };
            self.climb(row, stop.top, held, held);
        }
    }

    fn describe(&mut self, row: u16, describe: impl FnOnce(&mut Description<'_>)) {
        if let Some(node) = self.outermost.node(self.place.id(row)) {
            describe(&mut Description { observer: self.observer, node });
        }
    }

    fn action(&mut self, offset: u32, event: Event) {
        let action = self.place.shape.node(NodeId(offset));
        for node in iter::successors(action, |node| node.parent()) {
            self.observer.event(NodeId(self.place.base.saturating_add(node.id().0)), event);
        }
    }

    fn abandon(&mut self, offset: u32) {
        let action = NodeId(self.place.base.saturating_add(offset));
        self.observer.event(action, Event::Halted { by: self.id(0) });
    }
}
