//! Says why two fields of a `Blackboard`'s data cannot be borrowed at once, which rustc does not.

use core::marker::PhantomData;
use core::ops::Deref;

use crate::Blackboard;

/// What a context must be for two of its fields to be borrowed at once: no [`Blackboard`].
///
/// There, write `board.data.field`, and the borrows are told apart.
#[diagnostic::on_unimplemented(
    message = "two fields are borrowed through `{Self}`, and each borrow takes all of it",
    label = "the second field",
    note = "reach both through `.data`, as in `(&board.data.goal, &mut board.data.arm)`"
)]
pub trait SplitBorrow {
    #[doc(hidden)]
    #[inline(always)]
    fn split(_: PhantomData<Self>) {}
}

#[diagnostic::do_not_recommend]
impl SplitBorrow for OtherContext {}

/// Its `kind` is the context `C` if that is a `Blackboard`, and else `OtherContext`.
pub struct Context<C: ?Sized>(PhantomData<C>);

pub struct OtherContext;

impl<C: ?Sized> Context<C> {
    pub const NEW: Self = Self(PhantomData);
}

impl<T> Context<Blackboard<T>> {
    pub fn kind(&self) -> PhantomData<Blackboard<T>> {
        PhantomData
    }
}

impl<C: ?Sized> Deref for Context<C> {
    type Target = OtherContext;

    #[inline(always)]
    fn deref(&self) -> &OtherContext {
        &OtherContext
    }
}

impl OtherContext {
    #[inline(always)]
    pub fn kind(&self) -> PhantomData<Self> {
        PhantomData
    }
}
