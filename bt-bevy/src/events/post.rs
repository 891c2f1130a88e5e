use std::any::{Any, type_name};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy_ecs::world::World;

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
    of_types: Vec<OfType>,
}

struct OfType {
    backlog: Box<dyn AnyBacklog>,
    /// How many messages have been collected, and how to count those that have been written.
    collected: usize,
    written: fn(&World) -> usize,
    #[cfg(feature = "serde")]
    is_saved: bool,
}

/// Has one more message than a queue holds, so that a tree that has missed any overflows.
struct Backlog<E>(VecDeque<(usize, E)>);

/// How many messages of each type came before some moment.
#[derive(Clone)]
pub(crate) struct Counts(Box<[usize]>);

/// A message's type, and its number among those of that type.
#[derive(Clone, Copy)]
pub(super) struct Number {
    of_type: usize,
    number: usize,
}

impl Counts {
    fn of(&self, of_type: usize) -> usize {
        self.0.get(of_type).copied().unwrap_or(0)
    }

    /// How many of the messages from `first` on came before the moment.
    pub(super) fn since(&self, first: Number) -> usize {
        self.of(first.of_type).saturating_sub(first.number)
    }
}

trait AnyBacklog: Any + Send {
    /// Queues the messages from number `first` on, unless the inbox has been getting them.
    fn catch_up(&self, inbox: &mut Inbox, first: usize, capacity: usize);
    #[cfg(feature = "serde")]
    fn remove_queue(&self, inbox: &mut Inbox);
}

impl Post {
    pub(crate) const DEFAULT_CAPACITY: usize = 64;

    pub(crate) fn set_capacity(&self, capacity: usize) {
        self.backlogs().capacity = capacity;
    }

    pub(super) fn capacity(&self) -> usize {
        self.backlogs().capacity
    }

    pub(crate) fn collected(&self) -> Counts {
        Counts(self.backlogs().of_types.iter().map(|it| it.collected).collect())
    }

    pub(crate) fn written(&self, world: &World) -> Counts {
        Counts(self.backlogs().of_types.iter().map(|it| (it.written)(world)).collect())
    }

    pub(super) fn register<E: Mail>(&self, written: fn(&World) -> usize) {
        let mut backlogs = self.backlogs();
        let of_type = backlogs.position_or_new::<E>();
        backlogs.of_types[of_type].written = written;
    }

    #[cfg(feature = "serde")]
    pub(crate) fn leave_out_of_saves<E: Mail>(&self) {
        let mut backlogs = self.backlogs();
        let of_type = backlogs.position_or_new::<E>();
        backlogs.of_types[of_type].is_saved = false;
    }

    /// `messages` are the last of so many that are `written`. Gives the number of the first.
    pub(super) fn keep<E: Mail>(&self, messages: &[E], written: usize) -> Number {
        let mut backlogs = self.backlogs();
        let (number, size) = (written - messages.len(), backlogs.capacity.saturating_add(1));
        let of_type = backlogs.position_or_new::<E>();
        let OfType { backlog, collected, .. } = &mut backlogs.of_types[of_type];
        *collected = written;
        if let Some(Backlog(backlog)) = (&mut **backlog as &mut dyn Any).downcast_mut() {
            backlog.extend((number..).zip(messages.iter().cloned()));
            backlog.drain(..backlog.len().saturating_sub(size));
        }
        Number { of_type, number }
    }

    #[track_caller]
    pub(super) fn catch_up<E: Mail>(&self, inbox: &mut Inbox, before: &Counts) {
        let backlogs = self.backlogs();
        let Some(of_type) = backlogs.position::<E>() else {
            panic!(
                "no `{}` can reach a tree: call `deliver_message` or `deliver_event` for it on the app",
                type_name::<E>()
            )
        };
        backlogs.of_types[of_type].backlog.catch_up(inbox, before.of(of_type), backlogs.capacity);
    }

    /// Leaves the inbox with a queue for each type that is saved, and for no other.
    #[cfg(feature = "serde")]
    pub(super) fn prepare_to_save(&self, inbox: &mut Inbox, before: &Counts) {
        let backlogs = self.backlogs();
        for (of_type, OfType { backlog, is_saved, .. }) in backlogs.of_types.iter().enumerate() {
            if *is_saved {
                backlog.catch_up(inbox, before.of(of_type), backlogs.capacity);
            } else {
                backlog.remove_queue(inbox);
            }
        }
    }

    fn backlogs(&self) -> MutexGuard<'_, Backlogs> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Backlogs {
    fn position<E: Mail>(&self) -> Option<usize> {
        self.of_types.iter().position(|it| (&*it.backlog as &dyn Any).is::<Backlog<E>>())
    }

    fn position_or_new<E: Mail>(&mut self) -> usize {
        self.position::<E>().unwrap_or_else(|| {
            self.of_types.push(OfType {
                backlog: Box::new(Backlog::<E>(VecDeque::new())),
                collected: 0,
                written: |_| 0,
                #[cfg(feature = "serde")]
                is_saved: true,
            });
            self.of_types.len() - 1
        })
    }
}

impl Default for Backlogs {
    fn default() -> Self {
        Self { capacity: Post::DEFAULT_CAPACITY, of_types: Vec::new() }
    }
}

impl<E: Mail> AnyBacklog for Backlog<E> {
    fn catch_up(&self, inbox: &mut Inbox, first: usize, capacity: usize) {
        if !inbox.queue_or_new::<E>().is_wanted {
            for (_, message) in self.0.iter().filter(|(number, _)| *number >= first) {
                inbox.put(message, capacity);
            }
        }
    }

    #[cfg(feature = "serde")]
    fn remove_queue(&self, inbox: &mut Inbox) {
        inbox.remove::<E>();
    }
}
