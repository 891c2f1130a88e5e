//! How generated code reports to an observer.
//!
//! A `Sequence` has no code of its own, so a report names a stretch of nodes, by their rows in the
//! current tree's shape, and the probe fills in those between.

use core::cell::RefCell;
use core::iter;

use super::stop::Stop;
use crate::observe::{Cause, Description, Event, Observer};
use crate::shape::{NodeId, Shape};
use crate::{End, Status};

/// The name of the value that marks a node as skipped.
pub const SKIPPED: &str = "skipped";

#[allow(unused_variables)]
pub trait Probe: Copy {
    #[inline(always)]
    fn is_observed(self) -> bool {
        false
    }

    /// The probe for the subtree or rule under `row`.
    #[inline(always)]
    fn subtree(self, row: u16) -> Self {
        self
    }

    /// The probe for a halt or an interruption by the node at `row`.
    #[inline(always)]
    fn by(self, row: u16) -> Self {
        self
    }

    /// The node that halts or interrupts, or `None` for the program.
    #[inline(always)]
    fn stopper(self) -> Option<NodeId> {
        None
    }

    #[inline(always)]
    fn by_stopper(self, stopper: Option<NodeId>) -> Self {
        self
    }

    /// `top` is entered, and so is each first child down to `row`.
    #[inline(always)]
    fn enter(self, top: u16, row: u16) {}

    /// `top` is entered, and so is each node on the way down to `row`.
    #[inline(always)]
    fn enter_path(self, top: u16, row: u16) {}

    /// `row` returns `status`, and so does each ancestor up to `top`.
    #[inline(always)]
    fn leave(self, row: u16, top: u16, status: Status) {}

    /// `row` is skipped, and so is each ancestor up to `top`.
    #[inline(always)]
    fn skip(self, row: u16, top: u16) {}

    /// `row` ends and its ancestors are halted, or it holds and they wait. `root` is that of its lane.
    #[inline(always)]
    fn stop(self, row: u16, root: u16, stop: Stop, how: Option<End>) {}

    #[inline(always)]
    fn describe(self, row: u16, describe: impl FnOnce(&mut Description<'_>)) {}

    /// The time of the node at `row` is up.
    #[inline(always)]
    fn timed_out(self, row: u16) {}

    /// The condition of the node at `row` no longer holds.
    #[inline(always)]
    fn lapsed(self, row: u16) {}

    /// The node at `row` stops a branch for the sake of `branch`, or of none if that is its own row.
    #[inline(always)]
    fn chose(self, row: u16, branch: u16) {}

    /// The node at `row` stops its other children, since `child` has returned `status`.
    #[inline(always)]
    fn decided(self, row: u16, child: u16, status: Status) {}

    /// The scores of the children of the node at `row`.
    #[inline(always)]
    fn scored(self, row: u16, scores: &[f32]) {}

    /// A logic tree's `action` gives `status`, and so does each of its ancestors below the root.
    #[inline(always)]
    fn acted(self, action: u32, status: Status) {}

    /// A logic tree's `action` is halted, and so is each of its ancestors below the root.
    #[inline(always)]
    fn halted(self, action: u32) {}

    /// The action of a logic tree that was running, and the one that this tick has reached.
    #[inline(always)]
    fn moved(self, before: Option<u32>, action: Option<u32>) {}
}

/// The probe of a plain tick, which compiles to nothing.
#[derive(Clone, Copy)]
pub struct Blind;

impl Probe for Blind {}

/// The probe that tells `observer` of a tree with this `shape`.
pub fn watching<O: Observer>(shape: &'static Shape, observer: &RefCell<O>) -> impl Probe {
    Watching::new(shape, observer)
}

pub(super) struct Watching<'a, O> {
    observer: &'a RefCell<O>,
    outermost: &'static Shape,
    /// The tree whose rows are meant, and the id of its root.
    shape: &'static Shape,
    base: u32,
    stopper: Option<NodeId>,
}

impl<O> Clone for Watching<'_, O> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<O> Copy for Watching<'_, O> {}

impl<'a, O: Observer> Watching<'a, O> {
    #[inline]
    pub(super) fn new(shape: &'static Shape, observer: &'a RefCell<O>) -> Self {
        Self { observer, outermost: shape, shape, base: 0, stopper: None }
    }

    #[inline]
    fn id(self, row: u16) -> NodeId {
        NodeId(self.base.saturating_add(self.shape.offset(row)))
    }

    /// An observer has no way back into the tick, so it is never borrowed already.
    #[inline]
    fn tell(self, tell: impl FnOnce(&mut O)) {
        if let Ok(mut observer) = self.observer.try_borrow_mut() {
            tell(&mut observer);
        }
    }

    #[inline]
    fn climb(self, mut row: u16, top: u16, mut event: Event, above: Event) {
        self.tell(|observer| {
            while row >= top {
                observer.event(self.id(row), event);
                if row == 0 {
                    break;
                }
                (row, event) = (self.shape.parent(row), above);
            }
        });
    }

    fn cause(self, row: u16, cause: Cause) {
        self.tell(|observer| observer.cause(self.id(row), cause));
    }

    fn climb_rules(self, action: u32, event: Event) {
        let path = iter::successors(self.shape.node(NodeId(action)), |node| node.parent());
        for node in path.take_while(|node| node.id().index() > 0) {
            let id = NodeId(self.base.saturating_add(node.id().0));
            self.tell(|observer| observer.event(id, event));
        }
    }
}

impl<O: Observer> Probe for Watching<'_, O> {
    #[inline]
    fn is_observed(self) -> bool {
        true
    }

    #[inline]
    fn subtree(self, row: u16) -> Self {
        let base = self.id(row).0.saturating_add(1);
        self.shape.subtree(row).map_or(self, |shape| Self { shape, base, ..self })
    }

    #[inline]
    fn by(self, row: u16) -> Self {
        self.by_stopper(Some(self.id(row)))
    }

    #[inline]
    fn stopper(self) -> Option<NodeId> {
        self.stopper
    }

    #[inline]
    fn by_stopper(self, stopper: Option<NodeId>) -> Self {
        Self { stopper, ..self }
    }

    #[inline]
    fn enter(self, top: u16, row: u16) {
        let first = self.id(top).0;
        self.tell(|observer| {
            for depth in 0..u32::from(row - top) + 1 {
                observer.event(NodeId(first.saturating_add(depth)), Event::Entered);
            }
        });
    }

    fn enter_path(self, top: u16, row: u16) {
        if row > top {
            self.enter_path(top, self.shape.parent(row));
        }
        self.enter(row, row);
    }

    #[inline]
    fn leave(self, row: u16, top: u16, status: Status) {
        self.climb(row, top, Event::Returned(status), Event::Returned(status));
    }

    /// Traces have no status for a skip, so it is a success with a value that says so.
    fn skip(self, row: u16, top: u16) {
        let rows = iter::successors(Some(row), |&row| (row > 0).then(|| self.shape.parent(row)));
        for row in rows.take_while(|&row| row >= top) {
            self.tell(|observer| observer.value(self.id(row), SKIPPED, &true));
            self.leave(row, row, Status::Success);
        }
    }

    fn stop(self, row: u16, root: u16, stop: Stop, how: Option<End>) {
        let (halted, held) = (Event::Halted { by: self.stopper }, Event::Held { by: self.stopper });
        let (event, above) = match how {
            Some(End::Success) => (Event::Returned(Status::Success), halted),
            Some(End::Failure) => (Event::Returned(Status::Failure), halted),
            Some(End::Halted) => (halted, halted),
            // The pass that follows reports what is left.
            None if stop.releases() => return,
            None => (held, held),
        };
        self.climb(row, stop.top.max(root), event, above);
    }

    fn describe(self, row: u16, describe: impl FnOnce(&mut Description<'_>)) {
        if let Some(node) = self.outermost.node(self.id(row)) {
            self.tell(|observer| describe(&mut Description { observer, node }));
        }
    }

    fn timed_out(self, row: u16) {
        self.cause(row, Cause::Timeout);
    }

    fn lapsed(self, row: u16) {
        self.cause(row, Cause::Condition);
    }

    fn chose(self, row: u16, branch: u16) {
        self.cause(
            row,
            if branch == row { Cause::Condition } else { Cause::Chose(self.id(branch)) },
        );
    }

    fn decided(self, row: u16, child: u16, status: Status) {
        self.cause(row, Cause::Returned(self.id(child), status));
    }

    fn scored(self, row: u16, scores: &[f32]) {
        let children = iter::successors(Some(row + 1), |&child| {
            self.shape.has_row(child).then(|| self.shape.end(child))
        });
        for (score, child) in scores.iter().zip(children) {
            self.tell(|observer| observer.value(self.id(child), "score", score));
        }
    }

    fn acted(self, action: u32, status: Status) {
        self.climb_rules(action, Event::Returned(status));
    }

    fn halted(self, action: u32) {
        self.climb_rules(action, Event::Halted { by: self.stopper });
    }

    fn moved(self, before: Option<u32>, action: Option<u32>) {
        if let Some(left) = before.filter(|_| before != action) {
            let id = NodeId(self.base.saturating_add(left));
            self.tell(|observer| observer.event(id, Event::Halted { by: self.stopper }));
        }
    }
}
