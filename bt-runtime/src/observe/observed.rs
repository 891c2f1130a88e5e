use super::Observer;
use crate::private::Stamp;
use crate::{Action, End, Pass, Status, Tree, Wake};

/// A tree with its observer, as one [`Action`]: for drivers, and wherever else an action fits.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Observed<T, O> {
    /// The tree.
    pub tree: T,
    /// What hears of its steps.
    pub observer: O,
}

impl<T, O: Observer> Observed<T, O> {
    /// Pairs a tree, from `tree!` or `logic!`, with an observer.
    pub const fn new(tree: T, observer: O) -> Self {
        Self { tree, observer }
    }
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, T: Tree<C>, O: Observer> Action<C> for Observed<T, O> {
    fn tick(&mut self, cx: &mut C) -> Status {
        self.tree.tick_observed(cx, &mut self.observer)
    }

    fn end(&mut self, cx: &mut C, _: End) {
        if self.tree.is_running() {
            self.tree.halt_observed(cx, &mut self.observer);
        }
    }

    fn holds(&self) -> bool {
        self.tree.holds()
    }

    fn wind_down(&mut self, cx: &mut C) -> Status {
        self.tree.wind_down_observed(cx, &mut self.observer)
    }

    fn wake(&self) -> Wake {
        self.tree.wake()
    }

    fn interrupt_pass(&mut self, cx: &mut C, pass: Pass) -> Option<End> {
        self.tree.interrupt_pass_observed(cx, pass, &mut self.observer)
    }

    fn __stamp(&mut self) -> Option<&mut Option<Stamp>> {
        self.tree.__stamp()
    }
}
