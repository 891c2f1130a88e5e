//! How an `xml_tree!` hands its nodes, keys and constants to a registry.
//!
//! The registry is a type parameter, so that a node which none can take is an error only where one is asked to.

use core::any::Any;
use core::marker::PhantomData;

use alloc::boxed::Box;
use pleach_runtime::Status;
use pleach_runtime::private::Work;

use super::literal::Literal;
use super::loading::Traits;

/// An `xml_tree!` whose nodes the registry `R` can take.
pub trait Registers<R> {
    #[doc(hidden)]
    fn register(registry: &mut R);
}

#[diagnostic::on_unimplemented(message = "`{Self}` cannot take `{T}`")]
pub trait Register<T> {
    fn register(&mut self, name: &str, meaning: T);
}

pub struct AsAction<N>(pub PhantomData<N>);
pub struct AsControl<N>(pub PhantomData<N>);
pub struct AsTree<T>(pub PhantomData<T>);
pub struct AsSavedTree<T>(pub PhantomData<T>);
pub struct AsCondition<F>(pub F);
pub struct AsWork<F>(pub F);
pub struct AsKey<T>(pub Option<Traits<T>>);
/// A name that may be that of a constant which a script can read.
pub struct AsName(pub Literal);
pub struct AsConstant(pub Option<Box<dyn AnyConstant>>);

/// A status, and the type of the error that it stands for, if that is known.
pub type Worked = (Status, Option<&'static str>);

/// Without a context, it gives `Running` if the work can.
#[inline]
pub fn worked<'a, C: ?Sized, T: Work>(
    cx: Option<&'a mut C>,
    work: impl FnOnce(&'a mut C) -> T,
) -> Worked {
    let slowest = if T::is_instant() { Status::Success } else { Status::Running };
    (cx.map_or(slowest, |cx| work(cx).status()), None)
}

pub trait AnyConstant: Any + Send + Sync {
    fn type_name(&self) -> &'static str;
    fn equals(&self, other: &dyn Any) -> bool;
    /// `key` must be a `Key` of its type.
    fn set(&self, key: &mut dyn Any) -> Option<()>;
}

impl<T: Any + Clone + PartialEq + Send + Sync> AnyConstant for T {
    fn type_name(&self) -> &'static str {
        core::any::type_name::<T>()
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn set(&self, key: &mut dyn Any) -> Option<()> {
        key.downcast_mut::<crate::Key<T>>().map(|key| key.set(self.clone()))
    }
}

/// The inherent method is for a constant that a registry can take, and that of [`Unshared`] for any other.
pub struct Shared<T: 'static>(pub &'static T);

impl<T: AnyConstant + Clone> Shared<T> {
    pub fn constant(self) -> AsConstant {
        AsConstant(Some(Box::new(self.0.clone())))
    }
}

pub trait Unshared: Sized {
    fn constant(self) -> AsConstant {
        AsConstant(None)
    }
}

impl<T> Unshared for Shared<T> {}

#[cfg(feature = "load")]
#[doc(hidden)]
#[macro_export]
macro_rules! __xml_if_load {
    ($($item:tt)*) => { $($item)* };
}

#[cfg(not(feature = "load"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __xml_if_load {
    ($($item:tt)*) => {};
}
