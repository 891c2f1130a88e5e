use std::fmt;

use pleach::EventQueue;

use super::Overflow;
use super::inbox::Queue;
use crate::{Agent, Scope};

/// The events of one type that a tree has yet to take, oldest first.
///
/// `On(PATTERN in agent.events())` takes the oldest that matches, and leaves the others for another
/// `On`. A leaf can take each in turn, as from an iterator.
pub struct Events<'a, E>(&'a mut Queue<E>);

impl<D: Scope> Agent<'_, D> {
    /// This tree's queue of `E`.
    ///
    /// A tree gets each message that was written since it was inserted, and each entity event that
    /// was triggered on its entity. Once it has asked for a type, a new one wakes it.
    ///
    /// # Panics
    ///
    /// If `E` was not given to [`deliver_message`](crate::BehaviorAppExt::deliver_message) or
    /// [`deliver_event`](crate::BehaviorAppExt::deliver_event).
    #[track_caller]
    pub fn events<E: Clone + Send + Sync + 'static>(&mut self) -> Events<'_, E> {
        if !self.state.inbox.wants::<E>() && self.state.inbox.subscribe::<E>().overflows {
            Overflow::of::<E>(self.entity()).report(self.commands());
        }
        Events(self.state.inbox.queue_or_new())
    }
}

impl<E> EventQueue for Events<'_, E> {
    type Event = E;

    fn take_first(&mut self, is_wanted: impl FnMut(&E) -> bool) -> Option<E> {
        self.0.take_first(is_wanted)
    }
}

impl<E> Iterator for Events<'_, E> {
    type Item = E;

    fn next(&mut self) -> Option<E> {
        self.take_first(|_| true)
    }
}

impl<E> fmt::Debug for Events<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Events").finish_non_exhaustive()
    }
}
