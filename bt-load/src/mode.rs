//! What sets trees apart beside their context: whether that borrows, and whether they stay on one thread.

use std::marker::PhantomData;

use send_wrapper::SendWrapper;

use crate::run::keys::{BoxedKey, Cell};
use crate::run::{BoxedPart, Part};

/// The mode of a registry, and of its missions and trees, for the context `C`.
pub trait Mode<C: ?Sized>: 'static {
    #[doc(hidden)]
    type Family: Borrows;
}

/// What a tree is ticked with: `C`, or if the mode is [`Borrowing`], its `For<'a>`.
pub type Cx<'a, C, M> = <<M as Mode<C>>::Family as Borrows>::For<'a>;

/// The context has no lifetime, and all nodes are `Send`.
pub struct Standard;

/// The context has a lifetime, and `C` is what [`Borrows`] is implemented for.
pub struct Borrowing;

/// As `M`, but nodes and keys need not be `Send`. Nor is the tree, though its mission still is.
pub struct Local<M = Standard>(PhantomData<(M, *const ())>);

/// Stands for a context that has a lifetime: `impl Borrows for Agent<'static> { type For<'a> = Agent<'a>; }`.
pub trait Borrows: 'static {
    /// The context with this lifetime.
    type For<'a>: ?Sized;
}

pub struct Same<C: ?Sized>(PhantomData<fn(&C)>);

impl<C: ?Sized + 'static> Borrows for Same<C> {
    type For<'a> = C;
}

impl<C: ?Sized + 'static> Mode<C> for Standard {
    type Family = Same<C>;
}

impl<C: Borrows> Mode<C> for Borrowing {
    type Family = C;
}

impl<C: ?Sized, M: Mode<C>> Mode<C> for Local<M> {
    type Family = M::Family;
}

/// The type of a key. Unless the mode is [`Local`], it must be `Send` and `Sync`.
pub trait Storable<M = Standard>: Sized + 'static {
    #[doc(hidden)]
    fn boxed(cell: Cell<Self>) -> BoxedKey;
}

/// A mode whose trees can have a `P` in them.
pub trait Admits<P>: 'static {
    fn boxed<F: Borrows>(part: P) -> BoxedPart<F>
    where
        P: Part<F>;
}

macro_rules! sent {
    ($($mode:ty),*) => {$(
        impl<T: Send + Sync + 'static> Storable<$mode> for T {
            fn boxed(cell: Cell<Self>) -> BoxedKey {
                Box::new(cell)
            }
        }

        impl<P: Send + 'static> Admits<P> for $mode {
            fn boxed<F: Borrows>(part: P) -> BoxedPart<F>
            where
                P: Part<F>,
            {
                Box::new(part)
            }
        }
    )*};
}

sent!(Standard, Borrowing);

// A wrapper would panic on another thread, but its tree cannot get there.
impl<T: 'static, M> Storable<Local<M>> for T {
    fn boxed(cell: Cell<Self>) -> BoxedKey {
        Box::new(SendWrapper::new(cell))
    }
}

impl<P: 'static, M: 'static> Admits<P> for Local<M> {
    fn boxed<F: Borrows>(part: P) -> BoxedPart<F>
    where
        P: Part<F>,
    {
        Box::new(SendWrapper::new(part))
    }
}
