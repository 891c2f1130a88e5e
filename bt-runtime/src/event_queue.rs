#[cfg(feature = "alloc")]
use alloc::{collections::VecDeque, vec::Vec};

/// What an `On(PATTERN in queue)` takes its events from.
///
/// A `Vec` and a `VecDeque` have their oldest event first. An `Option` has room for one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a queue of events",
    label = "expected a `VecDeque`, a `Vec`, an `Option` or another `EventQueue`",
    note = "to take an event with a call of your own, write `On(let Some(event: Type) = call)`"
)]
pub trait EventQueue {
    /// What it holds.
    type Event;

    /// Removes the oldest event that is wanted, and leaves the others in their order.
    fn take_first(&mut self, is_wanted: impl FnMut(&Self::Event) -> bool) -> Option<Self::Event>;
}

#[diagnostic::do_not_recommend]
impl<E> EventQueue for Option<E> {
    type Event = E;

    #[inline]
    fn take_first(&mut self, mut is_wanted: impl FnMut(&E) -> bool) -> Option<E> {
        self.take_if(|event| is_wanted(event))
    }
}

#[cfg(feature = "alloc")]
#[diagnostic::do_not_recommend]
impl<E> EventQueue for Vec<E> {
    type Event = E;

    #[inline]
    fn take_first(&mut self, is_wanted: impl FnMut(&E) -> bool) -> Option<E> {
        self.iter().position(is_wanted).map(|position| self.remove(position))
    }
}

#[cfg(feature = "alloc")]
#[diagnostic::do_not_recommend]
impl<E> EventQueue for VecDeque<E> {
    type Event = E;

    #[inline]
    fn take_first(&mut self, is_wanted: impl FnMut(&E) -> bool) -> Option<E> {
        self.remove(self.iter().position(is_wanted)?)
    }
}

#[diagnostic::do_not_recommend]
impl<Q: EventQueue + ?Sized> EventQueue for &mut Q {
    type Event = Q::Event;

    #[inline]
    fn take_first(&mut self, is_wanted: impl FnMut(&Q::Event) -> bool) -> Option<Q::Event> {
        Q::take_first(self, is_wanted)
    }
}
