use core::fmt::Display;
use core::time::Duration;

use super::{Cause, Event, Step};
use crate::shape::{NodeId, Shape};

/// Hears of every node that a `tick_observed`, `halt_observed` or `wind_down_observed` reaches.
///
/// Each node that a tick reaches reports once it has a status, children before their parent, so
/// one tick's events say all that is running without the ticks before it.
///
/// A pair of observers is an observer, and so is an `Option` of one.
#[allow(unused_variables)]
pub trait Observer {
    /// A step of the tree with this `shape` begins.
    #[inline]
    fn begin(&mut self, shape: &'static Shape, step: Step) {}

    /// The context's time at the start of this tick, if the context is a [`Clock`](crate::Clock).
    #[inline]
    fn time(&mut self, now: Duration) {}

    /// Something happened to a node. [`Shape::node`] looks it up.
    fn event(&mut self, node: NodeId, event: Event);

    /// An action or an `@` node gave itself a label for this step.
    #[inline]
    fn label(&mut self, node: NodeId, text: &dyn Display) {}

    /// An `@` node made a note on its child `node` for this step.
    #[inline]
    fn note(&mut self, node: NodeId, text: &dyn Display) {}

    /// Why `node` fails, such as the text of an `Err`. It comes before the failure's event.
    #[inline]
    fn reason(&mut self, node: NodeId, text: &dyn Display) {}

    /// A value at `node`: a parameter, a binding, a score, or one that the node describes.
    #[inline]
    fn value(&mut self, node: NodeId, name: &str, value: &dyn Display) {}

    /// `node` has decided to stop its children. It says so once, though they may hold for longer.
    #[inline]
    fn cause(&mut self, node: NodeId, cause: Cause) {}

    /// The step is over.
    #[inline]
    fn end(&mut self) {}
}

macro_rules! forward {
    ($(fn $method:ident($($name:ident: $type:ty),*);)*) => {
        impl<O: Observer + ?Sized> Observer for &mut O {
            $(#[inline]
            fn $method(&mut self, $($name: $type),*) {
                O::$method(self, $($name),*);
            })*
        }

        impl<O: Observer> Observer for Option<O> {
            $(#[inline]
            fn $method(&mut self, $($name: $type),*) {
                if let Some(observer) = self {
                    observer.$method($($name),*);
                }
            })*
        }

        impl<A: Observer, B: Observer> Observer for (A, B) {
            $(#[inline]
            fn $method(&mut self, $($name: $type),*) {
                self.0.$method($($name),*);
                self.1.$method($($name),*);
            })*
        }
    };
}

forward! {
    fn begin(shape: &'static Shape, step: Step);
    fn time(now: Duration);
    fn event(node: NodeId, event: Event);
    fn label(node: NodeId, text: &dyn Display);
    fn note(node: NodeId, text: &dyn Display);
    fn reason(node: NodeId, text: &dyn Display);
    fn value(node: NodeId, name: &str, value: &dyn Display);
    fn cause(node: NodeId, cause: Cause);
    fn end();
}
