use std::any::Any;

use pleach_runtime::private::Sealed;
use pleach_runtime::{Children, Status};

use super::Bench;

/// The children of a model's node, for a `Control` with either context.
pub struct Borrowed<'a> {
    children: &'a mut dyn Children<()>,
    /// Moves the values of the node's ports.
    exchange: &'a dyn Fn(&mut dyn Any),
    /// Is asked after each failure of the first child.
    tries_again: &'a dyn Fn() -> bool,
    /// Once that has said no, the recovery seems to fail without running, and so the node fails.
    is_spent: bool,
}

impl<'a> Borrowed<'a> {
    pub fn new(
        children: &'a mut dyn Children<()>,
        exchange: &'a dyn Fn(&mut dyn Any),
        tries_again: &'a dyn Fn() -> bool,
    ) -> Self {
        Self { children, exchange, tries_again, is_spent: false }
    }
}

pub trait Context {
    fn note_tick(&mut self) {}
}

impl Context for () {}

impl Context for Bench<'_> {
    fn note_tick(&mut self) {
        self.has_ticked = true;
    }
}

impl Sealed for Borrowed<'_> {}

impl<C: Context> Children<C> for Borrowed<'_> {
    fn exchange(&mut self, node: &mut dyn Any) {
        (self.exchange)(node);
    }

    fn len(&self) -> usize {
        self.children.len()
    }

    fn tick(&mut self, index: usize, cx: &mut C) -> Status {
        if self.is_spent {
            return Status::Failure;
        }
        cx.note_tick();
        let status = self.children.tick(index, &mut ());
        self.is_spent = index == 0 && status == Status::Failure && !(self.tries_again)();
        status
    }

    fn halt(&mut self, index: usize, _: &mut C) {
        self.children.halt(index, &mut ());
    }

    fn reset(&mut self, index: usize, _: &mut C) {
        if !self.is_spent {
            self.children.reset(index, &mut ());
        }
    }

    fn wind_down(&mut self, index: usize, _: &mut C) -> Status {
        self.children.wind_down(index, &mut ())
    }

    fn is_running(&self, index: usize) -> bool {
        self.children.is_running(index)
    }

    fn holds(&self, index: usize) -> bool {
        self.children.holds(index)
    }

    fn was_skipped(&self, index: usize) -> bool {
        self.children.was_skipped(index)
    }

    fn is_interrupted(&self) -> bool {
        self.children.is_interrupted()
    }
}
