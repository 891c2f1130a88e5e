//! Calls on an action that has a `with`, and the clock of what a `with` hands over.
//!
//! That part's type has no name, so generated code has one function for each such leaf, where the
//! type is inferred, and sends every call through it.

use core::marker::PhantomData;
use core::time::Duration;

use crate::{Action, Wake};

pub trait Request<A> {
    type Reply;

    /// `cx` is `None` for the requests that need only its type.
    fn send<C: ?Sized>(
        self,
        cx: Option<&mut C>,
        time: impl FnOnce(&C) -> Option<Duration>,
    ) -> Self::Reply
    where
        A: Action<C>;
}

/// Stands for the part `C` that a `with` hands over. The action must be an [`Action`] for it.
pub struct Port<C: ?Sized>(PhantomData<fn(&mut C)>);

impl<C: ?Sized> Port<C> {
    #[doc(hidden)]
    pub const NEW: Self = Self(PhantomData);

    /// Settles the type, before an action's only `impl` can.
    #[doc(hidden)]
    #[inline(always)]
    pub fn of<'a>(&self, part: &'a mut C) -> Option<&'a mut C> {
        Some(part)
    }

    /// Generated code calls the action through this.
    #[inline(always)]
    pub fn send<A: Action<C>, R: Request<A>>(
        self,
        request: R,
        cx: Option<&mut C>,
        time: impl FnOnce(&C) -> Option<Duration>,
    ) -> R::Reply {
        request.send(cx, time)
    }
}

/// Gives the `result` of a tick, and notes whether the part's clock, if it has one, is the context's.
/// At zero a faster clock reads the same, so only a view of the context is believed then.
#[inline(always)]
pub fn compare_clocks<R>(
    (result, time): (R, Option<Duration>),
    same: &mut bool,
    is_view: bool,
    own: impl FnOnce() -> Option<Duration>,
) -> R {
    if let Some(time) = time {
        *same = own().is_none_or(|own| own == time && (is_view || !time.is_zero()));
    }
    result
}

/// A time on another clock than the context's may come at any moment.
#[inline]
pub fn on_clock(wake: Wake, same: bool) -> Wake {
    if same || wake.deadline().is_none() { wake } else { Wake::POLL }
}

/// One request for each method of [`Action`], under the method's name.
#[allow(non_camel_case_types)]
pub mod request {
    use core::time::Duration;

    use super::Request;
    use crate::private::{Probe, pass_action, tick_action};
    use crate::{Action, End, Pass, Status, Wake};

    macro_rules! requests {
        ($($name:ident$(<$probe:ident>)?($($field:ty),*) -> $reply:ty = |$request:ident, $cx:tt, $time:tt| $body:expr;)*) => {$(
            pub struct $name<'a, A $(, $probe)?>($(pub $field),*);

            impl<A $(, $probe: Probe)?> Request<A> for $name<'_, A $(, $probe)?> {
                type Reply = $reply;

                #[inline(always)]
                fn send<C: ?Sized>(self, $cx: Option<&mut C>, $time: impl FnOnce(&C) -> Option<Duration>) -> $reply
                where
                    A: Action<C>,
                {
                    let $request = self;
                    $body
                }
            }
        )*};
    }

    requests! {
        start(&'a mut A) -> () = |it, cx, _| cx.map_or((), |cx| A::start(it.0, cx));
        tick<P>(&'a mut A, P, u16) -> (Status, Option<Duration>) = |it, cx, time| {
            cx.map_or((Status::Failure, None), |cx| (tick_action(it.0, cx, it.1, it.2), time(cx)))
        };
        end(&'a mut A, End) -> () = |it, cx, _| cx.map_or((), |cx| A::end(it.0, cx, it.1));
        interrupt_pass<P>(&'a mut A, Pass, P, u16) -> Option<End> = |it, cx, _| {
            pass_action(it.0, cx?, it.1, it.2, it.3)
        };
        holds(&'a A) -> bool = |it, _, _| A::holds(it.0);
        wake(&'a A) -> Wake = |it, _, _| A::wake(it.0);
    }
}
