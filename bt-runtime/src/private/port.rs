//! Calls on an action that has a `with`.
//!
//! The type that `with` hands over has no name, so generated code has one function for each such
//! leaf, where the type is inferred, and sends every call through it.

use crate::Action;

pub trait Request<A> {
    type Reply;

    /// `cx` is `None` for the requests that need only its type.
    fn send<C: ?Sized>(self, cx: Option<&mut C>) -> Self::Reply
    where
        A: Action<C>;
}

/// Fixes the type of the part before the action is looked at, so that a wrong pairing is reported
/// as a missing `Action`.
pub struct Port<'a, C: ?Sized>(pub Option<&'a mut C>);

impl<C: ?Sized> Port<'_, C> {
    #[inline(always)]
    pub fn send<A: Action<C>, R: Request<A>>(self, request: R) -> R::Reply {
        request.send(self.0)
    }
}

/// One request for each method of [`Action`], under the method's name.
#[allow(non_camel_case_types)]
pub mod request {
    use super::Request;
    use crate::private::Pass;
    use crate::{Action, End, Status, Wake};

    macro_rules! requests {
        ($($name:ident($($field:ty),*) -> $reply:ty = |$request:ident, $cx:tt| $body:expr;)*) => {$(
            pub struct $name<'a, A>($(pub $field),*);

            impl<A> Request<A> for $name<'_, A> {
                type Reply = $reply;

                #[inline(always)]
                fn send<C: ?Sized>(self, $cx: Option<&mut C>) -> $reply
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
        start(&'a mut A) -> () = |it, cx| cx.map_or((), |cx| A::start(it.0, cx));
        tick(&'a mut A) -> Status = |it, cx| cx.map_or(Status::Failure, |cx| A::tick(it.0, cx));
        end(&'a mut A, End) -> () = |it, cx| cx.map_or((), |cx| A::end(it.0, cx, it.1));
        interrupt_pass(&'a mut A, Pass) -> Option<End> = |it, cx| A::interrupt_pass(it.0, cx?, it.1);
        holds(&'a A) -> bool = |it, _| A::holds(it.0);
        wake(&'a A) -> Wake = |it, _| A::wake(it.0);
    }
}
