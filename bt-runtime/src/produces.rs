/// An [`Action`](crate::Action) that has a value to hand over when it succeeds, as in
/// `let route: Route = run Plan::to(goal)`.
///
/// ```
/// # use pleach_runtime::{Action, Produces, Status};
/// struct Scale { settled: bool, grams: u32 }
/// struct Weigh(Option<u32>);
///
/// impl Action<Scale> for Weigh {
///     fn tick(&mut self, scale: &mut Scale) -> Status {
///         self.0 = Some(scale.grams);
///         if scale.settled { Status::Success } else { Status::Running }
///     }
/// }
///
/// impl Produces<u32> for Weigh {
///     fn take(&mut self) -> Option<u32> {
///         self.0.take()
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not produce a `{T}`",
    label = "`let .. = run` needs an action that `Produces<{T}>`",
    note = "write `impl Produces<{T}> for {Self}`, or give the binding the type that the action produces",
    note = "for the result of a future or a thread, run `AwaitValue` or `ThreadValue` from `pleach::work`"
)]
pub trait Produces<T> {
    /// Hands the value over. `None` makes the leaf fail.
    ///
    /// Called once, after the action has returned `Success` and before its
    /// [`end`](crate::Action::end).
    fn take(&mut self) -> Option<T>;
}

macro_rules! forward_through {
    ($pointer:ty) => {
        #[diagnostic::do_not_recommend]
        impl<T, A: Produces<T> + ?Sized> Produces<T> for $pointer {
            #[inline]
            fn take(&mut self) -> Option<T> {
                A::take(self)
            }
        }
    };
}

forward_through!(&mut A);
#[cfg(feature = "alloc")]
forward_through!(alloc::boxed::Box<A>);
