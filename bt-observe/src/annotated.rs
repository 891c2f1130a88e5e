use pleach_runtime::observe::{Observed, Observer};
use pleach_runtime::{Action, End, Pass, Status, Tree, Wake};

/// A recorded tree that lends out its recorder after each tick.
pub struct Annotated<'a, T, O, F> {
    pub observed: Observed<T, &'a mut O>,
    pub after_tick: F,
}

impl<C: ?Sized, T: Tree<C>, O: Observer, F: FnMut(&mut O, &C)> Action<C>
    for Annotated<'_, T, O, F>
{
    fn tick(&mut self, cx: &mut C) -> Status {
        let status = self.observed.tick(cx);
        (self.after_tick)(self.observed.observer, cx);
        status
    }

    fn end(&mut self, cx: &mut C, how: End) {
        self.observed.end(cx, how);
    }

    fn holds(&self) -> bool {
        self.observed.holds()
    }

    fn wind_down(&mut self, cx: &mut C) -> Status {
        let status = self.observed.wind_down(cx);
        (self.after_tick)(self.observed.observer, cx);
        status
    }

    fn wake(&self) -> Wake {
        self.observed.wake()
    }

    fn interrupt_pass(&mut self, cx: &mut C, pass: Pass) -> Option<End> {
        let how = self.observed.interrupt_pass(cx, pass);
        if pass == Pass::Wind {
            (self.after_tick)(self.observed.observer, cx);
        }
        how
    }
}
