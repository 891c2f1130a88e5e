use std::any::Any;
use std::collections::VecDeque;

use pleach::EventQueue;

use super::post::{Counts, Number};
use super::{Mail, Post};

/// The events that a tree has not yet taken: a queue for each type.
pub(crate) struct Inbox {
    /// With the counts of the messages that were written before the tree's time.
    post: Option<(Post, Counts)>,
    #[expect(
        clippy::box_collection,
        reason = "most agents have none, and this is a third the size"
    )]
    queues: Option<Box<Vec<Box<dyn AnyQueue>>>>,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Queue<E> {
    events: VecDeque<E>,
    /// Whether the tree has ever asked for one.
    pub(super) is_wanted: bool,
    /// Whether any was dropped since the tree last had all that it wanted.
    has_overflowed: bool,
    /// Whether the tree's last look found none that it wanted, so that those left are no reason to wake.
    #[cfg_attr(feature = "serde", serde(skip))]
    is_passed_over: bool,
}

pub(crate) trait AnyQueue: Any + Send + Sync {
    fn is_waiting(&self) -> bool;
    #[cfg(feature = "serde")]
    fn is_wanted(&self) -> bool;
    #[cfg(feature = "serde")]
    fn is_empty(&self) -> bool;
    #[cfg(feature = "serde")]
    fn boxed(&self) -> Box<dyn AnyQueue>;
    #[cfg(feature = "serde")]
    fn event_name(&self) -> &'static str;
}

/// What follows from a delivery.
#[derive(Clone, Copy, Default)]
pub(super) struct Delivered {
    pub(super) wakes: bool,
    pub(super) overflows: bool,
}

impl Inbox {
    pub(crate) const fn new() -> Self {
        Self { post: None, queues: None }
    }

    pub(crate) fn open(&mut self, post: &Post, before: Counts) {
        self.post.get_or_insert_with(|| (post.clone(), before));
    }

    /// Whether there is an event of a type that the tree asks for.
    #[inline]
    pub(crate) fn has_mail(&self) -> bool {
        self.queues.as_ref().is_some_and(|queues| queues.iter().any(|queue| queue.is_waiting()))
    }

    /// Queues an event, whether or not the tree has asked for its type.
    pub(super) fn put<E: Mail>(&mut self, event: &E, capacity: usize) -> Delivered {
        self.queue_or_new().extend(std::slice::from_ref(event), capacity)
    }

    /// Queues messages, if the tree asks for their type.
    pub(super) fn offer<E: Mail>(
        &mut self,
        messages: &[E],
        first: Number,
        capacity: usize,
    ) -> Delivered {
        let Some((_, before)) = &self.post else {
            // A component that was assigned to has had no hook, and could not catch up.
            return self.queue_or_new().extend(messages, capacity);
        };
        let messages = messages.get(before.since(first)..).unwrap_or_default();
        match self.queue().filter(|queue| queue.is_wanted && !messages.is_empty()) {
            Some(queue) => queue.extend(messages, capacity),
            None => Delivered::default(),
        }
    }

    /// Call this when the tree first asks for an `E`. It gets those that came before.
    #[track_caller]
    pub(super) fn subscribe<E: Mail>(&mut self) -> Delivered {
        if let Some((post, before)) = self.post.clone() {
            post.catch_up::<E>(self, &before);
        }
        let queue = self.queue_or_new::<E>();
        queue.is_wanted = true;
        Delivered { wakes: false, overflows: queue.has_overflowed }
    }

    pub(super) fn wants<E: Mail>(&mut self) -> bool {
        self.queue::<E>().is_some_and(|queue| queue.is_wanted)
    }

    /// A copy of all that the tree could take, with a queue for each type that is saved.
    #[cfg(feature = "serde")]
    pub(crate) fn snapshot(&self) -> Vec<Box<dyn AnyQueue>> {
        let mut copy = Self::new();
        self.queues.iter().flat_map(|all| all.iter()).for_each(|queue| copy.add(queue.boxed()));
        if let Some((post, before)) = &self.post {
            post.prepare_to_save(&mut copy, before);
        }
        copy.queues.map(|queues| *queues).unwrap_or_default()
    }

    pub(crate) fn add(&mut self, queue: Box<dyn AnyQueue>) {
        self.queues.get_or_insert_default().push(queue);
    }

    #[cfg(feature = "serde")]
    pub(super) fn remove<E: Mail>(&mut self) {
        if let Some(queues) = &mut self.queues {
            queues.retain(|queue| !(&**queue as &dyn Any).is::<Queue<E>>());
        }
    }

    fn queue<E: Mail>(&mut self) -> Option<&mut Queue<E>> {
        let mut queues = self.queues.as_mut()?.iter_mut();
        queues.find_map(|queue| (&mut **queue as &mut dyn Any).downcast_mut())
    }

    pub(super) fn queue_or_new<E: Mail>(&mut self) -> &mut Queue<E> {
        if self.queue::<E>().is_none() {
            let events = VecDeque::<E>::new();
            self.add(Box::new(Queue {
                events,
                is_wanted: false,
                has_overflowed: false,
                is_passed_over: false,
            }));
        }
        self.queue().expect("it was just added")
    }
}

impl<E> Queue<E> {
    pub(super) fn take_first(&mut self, matches: impl FnMut(&E) -> bool) -> Option<E> {
        let event = self.events.take_first(matches);
        self.is_passed_over = event.is_none();
        self.has_overflowed &= event.is_some() && !self.events.is_empty();
        event
    }
}

impl<E: Mail> Queue<E> {
    /// Drops the oldest to make room.
    fn extend(&mut self, events: &[E], capacity: usize) -> Delivered {
        let excess = (self.events.len() + events.len()).saturating_sub(capacity);
        self.events.drain(..excess.min(self.events.len()));
        self.events.extend(events[events.len().saturating_sub(capacity)..].iter().cloned());
        let overflows = self.is_wanted && excess > 0 && !self.has_overflowed;
        self.has_overflowed |= excess > 0;
        self.is_passed_over = false;
        Delivered { wakes: self.is_wanted, overflows }
    }
}

impl<E: Mail> AnyQueue for Queue<E> {
    fn is_waiting(&self) -> bool {
        self.is_wanted && !self.is_passed_over && !self.events.is_empty()
    }

    #[cfg(feature = "serde")]
    fn is_wanted(&self) -> bool {
        self.is_wanted
    }

    #[cfg(feature = "serde")]
    fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    #[cfg(feature = "serde")]
    fn boxed(&self) -> Box<dyn AnyQueue> {
        Box::new(self.clone())
    }

    #[cfg(feature = "serde")]
    fn event_name(&self) -> &'static str {
        std::any::type_name::<E>()
    }
}
