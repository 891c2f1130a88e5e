//! Turning the user's expressions into what the machine needs, with errors in our own words.

use core::marker::PhantomData;

use crate::{IntoStatus, Status};

/// What a `do` may be: an expression that yields an [`IntoStatus`], or one that never returns.
// `IntoStatus` cannot have the impl for `!`: rustc would take it to overlap with every user's.
#[diagnostic::on_unimplemented(
    message = "this action yields `{Self}`, which is not a status",
    label = "expected `Status`, `bool`, `()`, or an `Option` or `Result` of those",
    note = "a future does nothing until it is run: write `run Await::new(future)`, as any `Action` goes after `run`",
    note = "for a `Result` or an `Option` of another type, map its value, and a failure still fails: `.map(|_| ())`",
    note = "a plain value can be kept, `let name: Type = ..`, or dropped, `do {{ ..; }}`",
    note = "a type of your own can implement `IntoStatus`"
)]
pub trait Work {
    #[doc(hidden)]
    fn status(self) -> Status;

    #[doc(hidden)]
    #[must_use]
    fn is_instant() -> bool {
        false
    }
}

#[diagnostic::do_not_recommend]
impl<T: IntoStatus> Work for T {
    #[inline(always)]
    fn status(self) -> Status {
        self.into_status()
    }

    fn is_instant() -> bool {
        T::__is_instant()
    }
}

#[diagnostic::do_not_recommend]
impl Work for <fn() -> ! as Returns>::Output {
    fn status(self) -> Status {
        self
    }
}

/// Stands for the type that a `do` yields, so that a model can ask about it without a context.
pub struct Yields<T>(PhantomData<fn() -> T>);

impl<T> Yields<T> {
    pub const NEW: Self = Self(PhantomData);

    /// Settles the type. Nothing is evaluated.
    pub fn of(&self, _: impl FnOnce() -> T) {}

    /// Whether it can never be `Running`.
    pub fn is_instant(&self) -> bool
    where
        T: Work,
    {
        T::is_instant()
    }
}

/// Names `!` on stable Rust, so that `do todo!()` compiles.
pub trait Returns {
    type Output;
}

impl<T> Returns for fn() -> T {
    type Output = T;
}

/// What a word in `logic!` may yield: `bool` or `Option<bool>`.
#[diagnostic::on_unimplemented(
    message = "this word yields `{Self}`, which is not true or false",
    label = "expected `bool` or `Option<bool>`",
    note = "an action goes in square brackets: `[Word]`"
)]
pub trait Truth {
    #[doc(hidden)]
    fn truth(self) -> bool;
}

#[diagnostic::do_not_recommend]
impl Truth for bool {
    #[inline]
    fn truth(self) -> bool {
        self
    }
}

#[diagnostic::do_not_recommend]
impl Truth for Option<bool> {
    #[inline]
    fn truth(self) -> bool {
        self == Some(true)
    }
}

/// What a tree's parameter must be: any `Copy` type.
#[diagnostic::on_unimplemented(
    message = "a tree's parameter must be `Copy`, and `{Self}` is not",
    label = "every expression in the tree gets its own copy",
    note = "write `ref` before its name, as in `ref value: {Self}`: the tree then owns it, and expressions borrow it"
)]
pub trait Parameter: Sized {
    #[doc(hidden)]
    fn copy(&self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Copy> Parameter for T {
    #[inline(always)]
    fn copy(&self) -> Self {
        *self
    }
}

/// What a binding without `ref` must be: any `Copy` type.
#[diagnostic::on_unimplemented(
    message = "a binding without `ref` must be `Copy`, and `{Self}` is not",
    label = "every expression below gets its own copy",
    note = "write `ref name: {Self}` to move the value into the tree, and see it as a `&{Self}`"
)]
pub trait PlainBinding: Sized {
    #[doc(hidden)]
    fn copy(&self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Copy> PlainBinding for T {
    #[inline(always)]
    fn copy(&self) -> Self {
        *self
    }
}

/// What a `Match` binding without a type is to the nodes below its arm, which cannot use it.
///
/// Give it a type, as in `Some(target: Entity)`, and the tree stores it for them.
pub struct UntypedBinding;

/// What a `For` can go through: whatever is `IntoIterator`.
#[diagnostic::on_unimplemented(
    message = "`For` cannot go through `{Self}`, which is not `IntoIterator`",
    label = "expected a range, an array or an iterator",
    note = "to count, write `0..n`; for the items of a list, `list.iter().copied()`"
)]
pub trait Items<T> {
    #[doc(hidden)]
    fn item(self, index: u32) -> Option<T>;
}

#[diagnostic::do_not_recommend]
impl<I: IntoIterator> Items<I::Item> for I {
    #[inline(always)]
    fn item(self, index: u32) -> Option<I::Item> {
        self.into_iter().nth(index as usize)
    }
}

/// Keeps a `return` or `?` inside its expression. As `FnOnce`, it may give a borrow of the context.
#[inline(always)]
pub fn evaluate<T>(expression: impl FnOnce() -> T) -> T {
    expression()
}

/// [`evaluate`], with a look at the value.
#[inline(always)]
pub fn inspect<T>(expression: impl FnOnce() -> T, look: impl FnOnce(&T)) -> T {
    let value = expression();
    look(&value);
    value
}

/// A service's value means nothing.
#[inline(always)]
pub fn discard<T>(_: T) {}

/// Stands in for a faulty expression, beside a compile error.
pub fn unknown<T>() -> T {
    unreachable!("a tree with an error does not compile")
}

/// `&T`. To an `&` from a procedural macro, rustc offers to add a `mut` in the middle of the macro's name.
#[doc(hidden)]
#[macro_export]
macro_rules! __shared {
    ($ty:ty) => {
        &$ty
    };
}

/// Hands rustc an expression that the macro could not parse, so that any error stays inside it.
#[doc(hidden)]
#[macro_export]
macro_rules! __unchecked {
    ($($block:tt)*) => { $($block)* };
}
