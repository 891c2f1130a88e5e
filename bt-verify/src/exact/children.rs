use pleach_runtime::private::Sealed;
use pleach_runtime::{Children, Status};

use super::Bench;

/// The children of a model's node, for a `Control` with either context.
pub struct Borrowed<'a>(pub &'a mut dyn Children<()>);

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
    /// A model hands a node's ports over before and after its step.
    fn exchange(&mut self, _: &mut dyn core::any::Any) {}

    fn len(&self) -> usize {
        self.0.len()
    }

    fn tick(&mut self, index: usize, cx: &mut C) -> Status {
        cx.note_tick();
        self.0.tick(index, &mut ())
    }

    fn halt(&mut self, index: usize, _: &mut C) {
        self.0.halt(index, &mut ());
    }

    fn reset(&mut self, index: usize, _: &mut C) {
        self.0.reset(index, &mut ());
    }

    fn wind_down(&mut self, index: usize, _: &mut C) -> Status {
        self.0.wind_down(index, &mut ())
    }

    fn is_running(&self, index: usize) -> bool {
        self.0.is_running(index)
    }

    fn holds(&self, index: usize) -> bool {
        self.0.holds(index)
    }

    fn was_skipped(&self, index: usize) -> bool {
        self.0.was_skipped(index)
    }

    fn is_interrupted(&self) -> bool {
        self.0.is_interrupted()
    }
}
