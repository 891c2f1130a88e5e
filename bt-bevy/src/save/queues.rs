//! Saving the events that a tree has not yet taken.

use std::any::Any;

use bevy_ecs::entity::EntityMapper;
use serde::de::value::Error;
use serde::{Deserialize, Deserializer, ser};

use super::registry::{Entry, Load, Named, Registry, downcast, load_named};
use super::{Savable, value};
use crate::events::{AnyQueue, Inbox, Queue};

static EVENTS: Registry<QueueKind> = Registry::new("register_event");

type Boxed = Box<dyn AnyQueue>;

#[derive(Clone, Copy)]
struct QueueKind {
    erase: fn(&dyn Any) -> &dyn erased_serde::Serialize,
    load: Load<Boxed>,
    copy: fn(&dyn Any, &mut dyn EntityMapper) -> Result<Boxed, Error>,
}

pub(crate) fn register<E: Savable + Clone>(name: &'static str) {
    let kind = QueueKind {
        erase: |queue| downcast::<Queue<E>>(queue),
        load: |saved| Ok(Box::new(erased_serde::deserialize::<Queue<E>>(saved)?)),
        copy: |queue, mapper| Ok(Box::new(value::copy::<Queue<E>>(downcast(queue), mapper)?)),
    };
    EVENTS.add::<Queue<E>>(name, kind);
}

/// Every type that is delivered must be registered, since a tree may come to ask for any. Otherwise a
/// save would fail only when such an event happened to be waiting.
pub(super) fn to_save<E: ser::Error>(inbox: &Inbox) -> Result<Vec<Boxed>, E> {
    let mut queues = inbox.snapshot();
    queues.iter().try_for_each(|queue| entry::<E>(&**queue).map(drop))?;
    queues.retain(|queue| queue.is_wanted() || !queue.is_empty());
    Ok(queues)
}

fn entry<E: ser::Error>(queue: &dyn AnyQueue) -> Result<Entry<QueueKind>, E> {
    EVENTS.get((queue as &dyn Any).type_id()).ok_or_else(|| {
        let (name, fix) =
            (queue.event_name(), "call `register_event` for it on the app, or `never_save_event`");
        E::custom(format_args!("`{name}` cannot be saved: {fix}"))
    })
}

pub(super) fn named<E: ser::Error>(queue: &dyn AnyQueue) -> Result<Named<'_>, E> {
    entry(queue).map(|entry| Named(entry.name, (entry.kind.erase)(queue)))
}

pub(super) fn copy(queue: &dyn AnyQueue, mapper: &mut dyn EntityMapper) -> Result<Boxed, Error> {
    (entry::<Error>(queue)?.kind.copy)(queue, mapper)
}

pub(super) struct LoadedQueue(pub(super) Boxed);

impl<'de> Deserialize<'de> for LoadedQueue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        load_named(&EVENTS, |kind| kind.load, deserializer).map(Self)
    }
}
