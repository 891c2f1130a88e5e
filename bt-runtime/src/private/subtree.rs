//! What a compiled tree offers to the runtime, and to the trees that `use` it.

use core::time::Duration;

use super::deadline::Deadline;
use super::handed::Handed;
use super::lane::Lane;
use super::outcome::Outcome;
use super::probe::Probe;
use super::stop::Stop;
use crate::Wake;
use crate::shape::Shape;

/// What `use` accepts: a type that one of pleach's macros has defined.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tree",
    label = "expected a type defined by `tree!` or `logic!`",
    note = "an `Action` goes after `run`, not `use`"
)]
pub trait Subtree: Sized {
    /// `Self`. Going through it, a type that is no tree draws no second error for its context.
    #[doc(hidden)]
    type Itself;
    #[doc(hidden)]
    type State: Lane;
    /// Parameters, and what the active nodes keep. `use` has it in its own state, like `State`.
    #[doc(hidden)]
    type Locals;
    /// What outlives a run. `use` has it in its own memory.
    #[doc(hidden)]
    type Memory;

    #[doc(hidden)]
    const MEMORY: Self::Memory;
    #[doc(hidden)]
    const OUTLINE: &'static Shape;
    /// How many children it is to be handed.
    #[doc(hidden)]
    const CHILDREN: usize = 0;
    #[doc(hidden)]
    const IS_TREE: bool = true;

    #[doc(hidden)]
    fn into_locals(self) -> Self::Locals;

    /// An idle tree needs nothing here: whether it is to be entered is its owner's matter.
    #[doc(hidden)]
    fn needs(state: &Self::State, locals: &Self::Locals, memory: &Self::Memory) -> Wake;

    /// When it can start, if that is a matter of time.
    #[doc(hidden)]
    #[inline]
    fn ready_at(_: &Self::Memory) -> Option<Deadline> {
        None
    }
}

/// A [`Subtree`] whose context is `C`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tree for the context `{C}`",
    label = "this subtree is handed `&mut {C}`",
    note = "hand it the context that it declares with `use .. with context.part`"
)]
pub trait SubtreeFor<C: ?Sized>: Subtree {
    /// One method for every call, so that a `with` expression is written out once.
    #[doc(hidden)]
    fn call(
        call: Call<'_, Self>,
        memory: &mut Self::Memory,
        cx: &mut C,
        probe: impl Probe,
        children: &mut impl Handed<C>,
    ) -> Outcome;

    /// The time, if the context is a clock.
    #[doc(hidden)]
    fn time(cx: &C) -> Option<Duration>;
}

/// A tree that is to be handed `N` children: one more than the highest position of a `Child` in it.
#[diagnostic::on_unimplemented(
    message = "wrong number of children for the tree `{Self}`",
    label = "this hands it {N}",
    note = "hand it one child for each of its `Child(0)`, `Child(1)` and so on: `use {Self} {{ first, second }}`",
    note = "a tree that has a `Child` can only be `use`d, and one that has none takes no braces"
)]
pub trait TakesChildren<const N: usize> {
    #[doc(hidden)]
    const FITS: () = ();
}

/// `T`, unless the constant is an error.
pub type Used<T, const IS_TREE: bool> = <T as Checked<IS_TREE>>::Itself;

pub trait Checked<const IS_TREE: bool> {
    type Itself;
}

impl<T> Checked<true> for T {
    type Itself = T;
}

pub enum Call<'a, T: Subtree> {
    Tick(&'a mut T::State, &'a mut T::Locals),
    Stop(&'a mut T::State, &'a mut T::Locals, Stop),
    /// Fails if the tree could not start now.
    IsReady,
}
