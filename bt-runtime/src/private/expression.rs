//! Turning the user's expressions into what the machine needs, with errors in our own words.

#[diagnostic::on_unimplemented(
    message = "this word yields `{Self}`, which is not true or false",
    label = "expected `bool` or `Option<bool>`",
    note = "an action goes in square brackets: `[Word]`"
)]
pub trait Truth {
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

#[diagnostic::on_unimplemented(
    message = "a tree's parameter must be `Copy`, and `{Self}` is not",
    label = "every expression in the tree gets its own copy",
    note = "take a shared reference, as in `tree Name<'a>(.., value: &'a {Self})`, or keep the value in the context"
)]
pub trait Parameter: Sized {
    fn copy(&self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Copy> Parameter for T {
    #[inline(always)]
    fn copy(&self) -> Self {
        *self
    }
}

/// Keeps a `return` or `?` inside its expression. As `FnOnce`, it may give a borrow of the context.
#[inline(always)]
pub fn evaluate<T>(expression: impl FnOnce() -> T) -> T {
    expression()
}

/// A service's value means nothing.
#[inline(always)]
pub fn discard<T>(_: T) {}

/// Stands in for a faulty expression, beside a compile error.
pub fn unknown<T>() -> T {
    unreachable!("a tree with an error does not compile")
}

/// Hands rustc an expression that the macro could not parse, so that any error stays inside it.
#[doc(hidden)]
#[macro_export]
macro_rules! __unchecked {
    ($($block:tt)*) => { $($block)* };
}
