//! What a compiled tree offers to the runtime, and to the trees that `use` it.

use core::cell::Cell;
use core::time::Duration;

use super::full_status::FullStatus;
use super::keep::{Keep, Room};
use super::lane::Lane;
use super::lanes::Lanes;
use super::outlook::Outlook;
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
    type State<K: Keep>: Lane;
    /// Parameters, and what the active nodes keep. `use` has it in its own state, like `State`.
    #[doc(hidden)]
    type Locals<K: Keep>;
    /// What outlives a run. `use` has it in its own memory.
    #[doc(hidden)]
    type Memory<K: Keep>: New;
    /// An `Option` for each child to which it hands values.
    #[doc(hidden)]
    type Values;

    #[doc(hidden)]
    const OUTLINE: &'static Shape;
    #[doc(hidden)]
    const IS_TREE: bool = true;
    /// Whether it has an `On` that watches from its root, leaving aside the children that it is handed.
    #[doc(hidden)]
    const WATCHES: bool = false;
    /// Whether a [`Call::Look`] needs its arguments.
    #[doc(hidden)]
    const LOOKS_AT_PARAMETERS: bool = false;
    /// Whether the last thing that it tries is an `On`, which can then watch only for a user.
    #[doc(hidden)]
    const ENDS_IN_ON: bool = false;

    #[doc(hidden)]
    fn into_locals<K: Keep>(self) -> Self::Locals<K>;

    /// An idle tree needs nothing here: whether it is to be entered is its owner's matter.
    #[doc(hidden)]
    fn needs<K: Keep>(
        state: &Self::State<K>,
        locals: &Self::Locals<K>,
        memory: &Self::Memory<K>,
        children: &[Outlook],
    ) -> Wake;

    /// Whether it was stopped with its place kept.
    #[doc(hidden)]
    #[inline]
    fn has_place<K: Keep>(_: &Self::Locals<K>) -> bool {
        false
    }

    /// Gives up the places that its own subtrees have kept for its user.
    #[doc(hidden)]
    #[inline]
    fn abandon<K: Keep>(_: &mut Self::Memory<K>) {}

    #[doc(hidden)]
    #[inline]
    fn outlook<K: Keep>(_: &Self::Memory<K>, _children: &[Outlook]) -> Outlook {
        Outlook::PLAIN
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
    fn call<K: Keep>(
        call: Call<'_, Self, K>,
        memory: &mut Self::Memory<K>,
        cx: &mut C,
        probe: impl Probe,
        children: &mut impl Lanes<C, Self::Values>,
    ) -> FullStatus;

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

/// A tree that hands `V` to the child at position `N`.
#[diagnostic::on_unimplemented(
    message = "the tree `{Self}` does not hand `{V}` to this child",
    label = "this child takes `{V}`",
    note = "give it a name and a type for each value after the position in `Child({N}, ..)`"
)]
pub trait Hands<const N: usize, V>: Subtree {
    #[doc(hidden)]
    fn take(handed: &Cell<Option<Self::Values>>) -> Option<V>;
}

/// `T`, unless the constant is an error.
pub type Used<T, const IS_TREE: bool> = <T as Checked<IS_TREE>>::Itself;

pub trait Checked<const IS_TREE: bool> {
    type Itself;
}

impl<T> Checked<true> for T {
    type Itself = T;
}

/// A memory in which nothing is remembered.
pub trait New {
    const NEW: Self;
}

impl New for () {
    const NEW: Self = ();
}

impl<T> New for Option<T> {
    const NEW: Self = None;
}

#[inline]
pub fn renew<T: New>(value: &mut T) {
    *value = T::NEW;
}

impl<A: New, B: New> New for (A, B) {
    const NEW: Self = (A::NEW, B::NEW);
}

pub enum Call<'a, T: Subtree, K: Keep> {
    Tick(&'a mut T::State<K>, &'a mut T::Locals<K>),
    /// A tick of a tree that is known to be idle.
    Enter(&'a mut T::State<K>, &'a mut T::Locals<K>),
    Stop(&'a mut T::State<K>, &'a mut T::Locals<K>, Stop),
    /// Goes back to the place that the locals have.
    Restore(&'a mut T::State<K>, &'a mut T::Locals<K>),
    /// Fails if the tree could not start now.
    IsReady,
    /// Has an `On` that watches from the root of an idle tree take an event and keep it. Succeeds if one has.
    Look(&'a mut Option<T::Locals<K>>),
}

// A `use` has these side by side, since rustc follows nested types only so far.
pub type StateOf<T, K> = <T as Subtree>::State<K>;
pub type LocalsOf<T, K> = <T as Subtree>::Locals<K>;
pub type MemoryOf<T, K> = <T as Subtree>::Memory<K>;

/// The locals of a subtree that was stopped, and is to go on.
pub struct Parked<T: Subtree, K: Keep>(pub K::Room<T::Locals<K>>);

impl<T: Subtree, K: Keep> New for Parked<T, K> {
    const NEW: Self = Self(Room::EMPTY);
}

impl<T: Subtree, K: Keep> Parked<T, K> {
    /// Ends a run, and keeps it if it has a place.
    #[inline]
    pub fn put(&mut self, locals: T::Locals<K>) {
        self.0 = Room::with(T::has_place(&locals).then_some(locals));
    }

    #[inline]
    pub fn is_some(&self) -> bool {
        self.0.get().is_some()
    }

    #[inline]
    pub fn abandon(&mut self, memory: &mut T::Memory<K>) {
        if self.take().is_some() {
            T::abandon::<K>(memory);
        }
    }

    #[inline]
    pub fn take(&mut self) -> Option<T::Locals<K>> {
        self.0.take_out()
    }
}
