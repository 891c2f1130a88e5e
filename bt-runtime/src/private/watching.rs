//! The probe of an observed tick, which turns rows into nodes and reports into events.

use core::cell::RefCell;
use core::fmt::Display;
use core::iter;

use super::full_status::FullStatus;
use super::probe::{Probe, SKIPPED};
use super::stop::Stop;
use crate::observe::{Cause, Description, Event, Observer};
use crate::shape::table::{Flow, Shape};
use crate::shape::{Node, NodeId};
use crate::{End, Pass, Status};

/// What the rows of one machine stand for.
pub trait Rows: Copy {
    /// The node's id in the outermost tree.
    fn id(self, row: u16) -> NodeId;
    fn flow(self, row: u16) -> Flow;
    /// The rows of the machine under a `use`, or of a rule.
    fn subtree(self, row: u16) -> Self;
}

/// The rows of a compiled tree, whose root has the id `base`.
#[derive(Clone, Copy)]
pub struct Compiled {
    shape: &'static Shape,
    base: u32,
}

impl Rows for Compiled {
    #[inline]
    fn id(self, row: u16) -> NodeId {
        let (shape, base, row) = self.shape.locate(row);
        NodeId(self.base.saturating_add(base).saturating_add(shape.offset(row)))
    }

    #[inline]
    fn flow(self, row: u16) -> Flow {
        self.shape.flow(row)
    }

    #[inline]
    fn subtree(self, row: u16) -> Self {
        let (shape, _, own) = self.shape.locate(row);
        shape
            .subtree(own)
            .map_or(self, |shape| Self { shape, base: self.id(row).0.saturating_add(1) })
    }
}

pub struct Watching<'a, O, R = Compiled> {
    observer: &'a RefCell<O>,
    outermost: &'static Shape,
    rows: R,
    stopper: Option<NodeId>,
}

impl<O, R: Copy> Clone for Watching<'_, O, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<O, R: Copy> Copy for Watching<'_, O, R> {}

impl<'a, O: Observer> Watching<'a, O> {
    #[inline]
    pub fn new(shape: &'static Shape, observer: &'a RefCell<O>) -> Self {
        Self::of_rows(shape, Compiled { shape, base: 0 }, observer)
    }
}

impl<'a, O: Observer, R: Rows> Watching<'a, O, R> {
    #[inline]
    pub fn of_rows(outermost: &'static Shape, rows: R, observer: &'a RefCell<O>) -> Self {
        Self { observer, outermost, rows, stopper: None }
    }

    /// An observer has no way back into the tick, so it is never borrowed already.
    #[inline]
    fn tell(self, tell: impl FnOnce(&mut O)) {
        if let Ok(mut observer) = self.observer.try_borrow_mut() {
            tell(&mut observer);
        }
    }

    #[inline]
    fn event(self, row: u16, event: Event) {
        self.tell(|observer| observer.event(self.rows.id(row), event));
    }

    #[inline]
    fn climb(self, mut row: u16, top: u16, mut event: Event, above: Event) {
        while row >= top {
            self.event(row, event);
            if row == 0 {
                break;
            }
            (row, event) = (self.rows.flow(row).parent, above);
        }
    }

    fn cause(self, row: u16, cause: Cause) {
        self.tell(|observer| observer.cause(self.rows.id(row), cause));
    }

    fn node(self, row: u16) -> Option<Node> {
        self.outermost.node(self.rows.id(row))
    }

    /// The id of a logic tree's action.
    fn action(self, offset: u32) -> NodeId {
        NodeId(self.rows.id(0).0.saturating_add(offset))
    }

    fn climb_rules(self, action: u32, event: Event) {
        let path = iter::successors(self.outermost.node(self.action(action)), |node| node.parent());
        for node in path.take_while(|node| node.id() > self.action(0)) {
            self.tell(|observer| observer.event(node.id(), event));
        }
    }
}

impl<O: Observer, R: Rows> Probe for Watching<'_, O, R> {
    #[inline]
    fn is_observed(self) -> bool {
        true
    }

    #[inline]
    fn subtree(self, row: u16) -> Self {
        Self { rows: self.rows.subtree(row), ..self }
    }

    #[inline]
    fn by(self, row: u16) -> Self {
        self.by_stopper(Some(self.rows.id(row)))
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
    fn enter(self, row: u16) {
        // A node that is entered with its parent is the first child, so it has the next row.
        let mut top = row;
        while self.rows.flow(top).is_entered_with_parent() {
            top -= 1;
        }
        (top..row + 1).for_each(|row| self.event(row, Event::Entered));
    }

    fn enter_path(self, top: u16, row: u16) {
        if row > top {
            self.enter_path(top, self.rows.flow(row).parent);
        }
        self.event(row, Event::Entered);
    }

    #[inline]
    fn leave<S: Copy + Into<FullStatus>>(self, mut row: u16, status: S) -> S {
        let full = status.into();
        loop {
            // Traces have no status for a skip, so it is a success with a value that says so.
            if full == FullStatus::Skipped {
                self.tell(|observer| observer.value(self.rows.id(row), SKIPPED, &true));
            }
            self.event(row, Event::Returned(full.status()));
            let flow = self.rows.flow(row);
            if !flow.passes_on(full) {
                return status;
            }
            row = flow.parent;
        }
    }

    fn still_running(self, row: u16, root: u16) {
        self.climb(row, root, Event::Returned(Status::Running), Event::Returned(Status::Running));
    }

    fn stop(self, row: u16, root: u16, stop: Stop, how: Option<End>) {
        let (halted, held) = (Event::Halted { by: self.stopper }, Event::Held { by: self.stopper });
        let (event, above) = match how {
            Some(End::Success) => (Event::Returned(Status::Success), halted),
            Some(End::Failure) => (Event::Returned(Status::Failure), halted),
            Some(End::Halted) => (halted, halted),
            // The pass that follows reports what is left.
            None if stop.pass == Pass::Release => return,
            None => (held, held),
        };
        self.climb(row, stop.top.max(root), event, above);
    }

    fn describe(self, row: u16, describe: impl FnOnce(&mut Description<'_>)) {
        if let Some(node) = self.node(row) {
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
            if branch == row { Cause::Condition } else { Cause::Chose(self.rows.id(branch)) },
        );
    }

    fn decided(self, row: u16, child: u16, status: Status) {
        self.cause(row, Cause::Returned(self.rows.id(child), status));
    }

    fn scored(self, row: u16, scores: impl IntoIterator<Item: Display>) {
        for (score, child) in
            scores.into_iter().zip(self.node(row).into_iter().flat_map(Node::children))
        {
            self.tell(|observer| observer.value(child.id(), "score", &score));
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
            self.tell(|observer| {
                observer.event(self.action(left), Event::Halted { by: self.stopper })
            });
        }
    }
}
