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

/// A type that the tree has never asked for need not be registered, since every tree gets every message.
pub(super) fn to_save(inbox: &Inbox) -> Vec<Boxed> {
    let is_registered = |queue: &dyn Any| EVENTS.get(queue.type_id()).is_some();
    let (queues, left_out): (Vec<_>, Vec<_>) = inbox
        .snapshot()
        .into_iter()
        .partition(|queue| queue.is_wanted() || is_registered(&**queue));
    for queue in left_out.iter().filter(|queue| !queue.is_empty()) {
        let name = queue.event_name();
        log::warn!("a tree is saved without its queue of `{name}`: call `register_event` for it");
    }
    queues
}

fn entry<E: ser::Error>(queue: &dyn AnyQueue) -> Result<Entry<QueueKind>, E> {
    EVENTS.for_saving((queue as &dyn Any).type_id(), queue.event_name())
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
