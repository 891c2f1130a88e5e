use std::any::{Any, type_name};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Inbox, Mail};

/// The types that are delivered, and the latest messages of each.
///
/// A message is queued only for trees that have asked for its type, so others pay nothing for it.
/// A tree catches up from here when it first asks, or when it is saved.
#[derive(Clone, Default)]
pub(crate) struct Post(Arc<Mutex<Backlogs>>);

struct Backlogs {
    /// Of each queue.
    capacity: usize,
    /// The number of the next message, counted over all types.
    next: u64,
    of_types: Vec<Box<dyn AnyBacklog>>,
}

/// Has one more message than a queue holds, so that a tree that has missed any overflows.
struct Backlog<E>(VecDeque<(u64, E)>);

trait AnyBacklog: Any + Send {
    /// Queues the messages from number `first` on, unless the inbox has been getting them.
    fn catch_up(&self, inbox: &mut Inbox, first: u64, capacity: usize);
}

impl Post {
    pub(crate) const DEFAULT_CAPACITY: usize = 64;

    pub(crate) fn set_capacity(&self, capacity: usize) {
        self.backlogs().capacity = capacity;
    }

    pub(super) fn capacity(&self) -> usize {
        self.backlogs().capacity
    }

    pub(super) fn next(&self) -> u64 {
        self.backlogs().next
    }

    pub(super) fn register<E: Mail>(&self) {
        let mut backlogs = self.backlogs();
        if backlogs.of::<E>().is_none() {
            backlogs.of_types.push(Box::new(Backlog::<E>(VecDeque::new())));
        }
    }

    pub(super) fn keep<E: Mail>(&self, messages: &[E]) {
        let mut backlogs = self.backlogs();
        let (first, size) = (backlogs.next, backlogs.capacity.saturating_add(1));
        backlogs.next += messages.len() as u64;
        if let Some(Backlog(backlog)) = backlogs.of() {
            backlog.extend((first..).zip(messages.iter().cloned()));
            backlog.drain(..backlog.len().saturating_sub(size));
        }
    }

    #[track_caller]
    pub(super) fn catch_up<E: Mail>(&self, inbox: &mut Inbox, first: u64) {
        let mut backlogs = self.backlogs();
        let capacity = backlogs.capacity;
        let Some(backlog) = backlogs.of::<E>() else {
            panic!(
                "no `{}` can reach a tree: call `deliver_message` or `deliver_event` for it on the app",
                type_name::<E>()
            )
        };
        backlog.catch_up(inbox, first, capacity);
    }

    #[cfg(feature = "serde")]
    pub(super) fn catch_up_on_all(&self, inbox: &mut Inbox, first: u64) {
        let backlogs = self.backlogs();
        for backlog in &backlogs.of_types {
            backlog.catch_up(inbox, first, backlogs.capacity);
        }
    }

    fn backlogs(&self) -> MutexGuard<'_, Backlogs> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Backlogs {
    fn of<E: Mail>(&mut self) -> Option<&mut Backlog<E>> {
        let mut backlogs = self.of_types.iter_mut();
        backlogs.find_map(|backlog| (&mut **backlog as &mut dyn Any).downcast_mut())
    }
}

impl Default for Backlogs {
    fn default() -> Self {
        Self { capacity: Post::DEFAULT_CAPACITY, next: 0, of_types: Vec::new() }
    }
}

impl<E: Mail> AnyBacklog for Backlog<E> {
    fn catch_up(&self, inbox: &mut Inbox, first: u64, capacity: usize) {
        if !inbox.wants::<E>() {
            for (_, message) in self.0.iter().filter(|(number, _)| *number >= first) {
                inbox.put(message, capacity);
            }
        }
    }
}
