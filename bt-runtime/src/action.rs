use crate::observe::Description;
use crate::private::Stamp;
use crate::{End, Pass, Status, Wake};

/// Work that may take several ticks: what a `run` leaf holds.
///
/// The tree builds the action when its leaf is entered, calls [`start`](Self::start), then
/// [`tick`](Self::tick) on that tick and each later one, then [`end`](Self::end) exactly once, and
/// drops it. `C` is the tree's context, or what the leaf's `with` hands over.
///
/// Every tree is an action too, so it fits in a `Box<dyn Action<C>>`.
///
/// ```
/// # use pleach_runtime::{Action, End, Status};
/// struct Motor { position: u32, powered: bool }
/// struct MoveTo(u32);
///
/// impl Action<Motor> for MoveTo {
///     fn start(&mut self, motor: &mut Motor) {
///         motor.powered = true;
///     }
///
///     fn tick(&mut self, motor: &mut Motor) -> Status {
///         if motor.position == self.0 { Status::Success } else { Status::Running }
///     }
///
///     fn end(&mut self, motor: &mut Motor, _: End) {
///         motor.powered = false;
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an `Action` for the context `{C}`",
    label = "`run` needs an `Action<{C}>`",
    note = "write `impl Action<{C}> for {Self}`, or hand it the part that it works on with `run .. with context.part`"
)]
#[allow(unused_variables)]
pub trait Action<C: ?Sized> {
    /// Called once, before the first tick.
    #[inline]
    fn start(&mut self, cx: &mut C) {}

    /// Does one tick's worth of work, without blocking.
    fn tick(&mut self, cx: &mut C) -> Status;

    /// Called once, after the last tick, however the action stops.
    ///
    /// Dropping a running tree drops its actions without this call, since there is no context to
    /// give them. Halt the tree first.
    #[inline]
    fn end(&mut self, cx: &mut C, how: End) {}

    /// Whether the action cannot stop just now, like a jump in mid-air.
    ///
    /// While it holds, only a hard stop (`tree.halt`, or a reactive node) halts it. Other nodes
    /// wait for it and call [`wind_down`](Self::wind_down). Answer from what the last tick
    /// recorded: the answer must not change between ticks.
    #[inline]
    fn holds(&self) -> bool {
        false
    }

    /// Called in place of [`tick`](Self::tick) while the action holds and the tree waits for it
    /// to stop. The action gets out by finishing, or by no longer holding.
    #[inline]
    fn wind_down(&mut self, cx: &mut C) -> Status {
        self.tick(cx)
    }

    /// When the action next needs a tick. It may still be ticked sooner.
    ///
    /// A tree asks anew on each call of its own `wake`, so the answer may change between ticks.
    #[inline]
    fn wake(&self) -> Wake {
        Wake::POLL
    }

    /// Gives an observer a live label, values, or the reason for a failure. Called after each
    /// observed tick or [`wind_down`](Self::wind_down) of the action, before any [`end`](Self::end),
    /// and never in a plain one.
    #[inline]
    fn describe(&self, description: &mut Description<'_>) {}

    /// Takes one [`Pass`] of a halt or an interruption, and says how the action ends if it is time.
    /// The caller then calls [`end`](Self::end).
    ///
    /// An ordinary action leaves this alone. **One that wraps another passes the call on**, so that
    /// a tree inside it can halt some of its actions while others hold.
    #[inline]
    fn interrupt_pass(&mut self, cx: &mut C, pass: Pass) -> Option<End> {
        if pass == Pass::Wind
            && self.holds()
            && let Some(how) = self.wind_down(cx).end()
        {
            return Some(how);
        }
        (pass == Pass::Halt || !self.holds()).then_some(End::Halted)
    }

    /// A tree's room for the time and the generator of a context that is not saved with it.
    #[doc(hidden)]
    #[inline]
    fn __stamp(&mut self) -> Option<&mut Option<Stamp>> {
        None
    }
}

macro_rules! forward_through {
    ($pointer:ty) => {
        #[diagnostic::do_not_recommend]
        impl<C: ?Sized, A: Action<C> + ?Sized> Action<C> for $pointer {
            #[inline]
            fn start(&mut self, cx: &mut C) {
                A::start(self, cx);
            }

            #[inline]
            fn tick(&mut self, cx: &mut C) -> Status {
                A::tick(self, cx)
            }

            #[inline]
            fn end(&mut self, cx: &mut C, how: End) {
                A::end(self, cx, how);
            }

            #[inline]
            fn holds(&self) -> bool {
                A::holds(self)
            }

            #[inline]
            fn wind_down(&mut self, cx: &mut C) -> Status {
                A::wind_down(self, cx)
            }

            #[inline]
            fn wake(&self) -> Wake {
                A::wake(self)
            }

            #[inline]
            fn describe(&self, description: &mut Description<'_>) {
                A::describe(self, description);
            }

            #[inline]
            fn interrupt_pass(&mut self, cx: &mut C, pass: Pass) -> Option<End> {
                A::interrupt_pass(self, cx, pass)
            }

            #[inline]
            fn __stamp(&mut self) -> Option<&mut Option<Stamp>> {
                A::__stamp(self)
            }
        }
    };
}

forward_through!(&mut A);
#[cfg(feature = "alloc")]
forward_through!(alloc::boxed::Box<A>);
