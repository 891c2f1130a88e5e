//! Saving a [`Task`], and joining it to its component again.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use pleach::save::Afresh;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::registry::Registry;
use crate::task::{self, Outcome, Progress, TaskKind};
use crate::{Report, Task};

static TASKS: Registry<SavedKind> = Registry::new("register_task");

/// What a loaded task needs of its component's type.
#[derive(Clone, Copy)]
struct SavedKind {
    task: &'static TaskKind,
    reconnect: fn(DeferredWorld, Entity, Outcome),
    resume: fn(EntityWorldMut, Outcome, bool),
}

pub(crate) fn register<C: Component>(name: &'static str) {
    let task = TaskKind::of::<C>();
    TASKS.add::<C>(name, SavedKind { task, reconnect: reconnect::<C>, resume: resume::<C> });
}

/// A task that was running in a saved tree.
#[derive(Clone)]
pub(crate) struct LoadedTask {
    pub(super) name: &'static str,
    kind: SavedKind,
    /// `None` if the loaded tree has lost the task, as when its branch is to restart.
    outcome: Option<Outcome>,
}

/// Those of a tree that has not been ticked since it was loaded.
pub(crate) struct LoadedTasks {
    pub(super) all: Vec<LoadedTask>,
    /// Whether their reports are back, which they are not if no hook has run.
    is_connected: bool,
}

impl LoadedTasks {
    pub(super) fn new(all: Vec<LoadedTask>) -> Option<Box<Self>> {
        (!all.is_empty()).then(|| Box::new(Self { all, is_connected: false }))
    }

    pub(crate) fn for_reconnecting(&mut self) -> Vec<LoadedTask> {
        self.is_connected = true;
        self.all.clone()
    }

    pub(crate) fn resume(self, entity: Entity, mut commands: Commands) {
        for task in self.all {
            task.resume(commands.entity(entity), self.is_connected);
        }
    }
}

thread_local! {
    /// The tasks that serde has come across in the tree at hand. It has no other way to tell.
    static FOUND: RefCell<Option<Vec<LoadedTask>>> = const { RefCell::new(None) };
}

/// Lists the tasks that are saved or loaded during `work`.
pub(super) fn find<R>(work: impl FnOnce() -> R) -> (R, Vec<LoadedTask>) {
    struct Restore(Option<Vec<LoadedTask>>);

    impl Drop for Restore {
        fn drop(&mut self) {
            FOUND.set(self.0.take());
        }
    }

    let _outer = Restore(FOUND.replace(Some(Vec::new())));
    (work(), FOUND.take().unwrap_or_default())
}

/// Only the component that holds a tree can join the tree's tasks to their entity.
fn note(task: LoadedTask) -> Result<(), &'static str> {
    FOUND.with_borrow_mut(|found| found.as_mut().map(|found| found.push(task))).ok_or(
        "a tree with a running `Task` cannot be saved by itself: save its whole `Behavior` or `ParallelBehavior`",
    )
}

/// The tasks of a loaded tree: those that were `found` in it, and the rest of those `saved`.
pub(super) fn reconcile<E: de::Error>(
    saved: impl IntoIterator<Item: AsRef<str>>,
    mut found: Vec<LoadedTask>,
) -> Result<Vec<LoadedTask>, E> {
    found.retain(|task| task.outcome.as_ref().is_some_and(|it| Arc::strong_count(it) > 1));
    // Of two with one component, the one without a result has it, and so must come last.
    found.sort_by_key(|task| task.outcome.as_ref().is_some_and(|it| it.succeeded.get().is_none()));
    for name in saved {
        let entry = TASKS.for_loading(name.as_ref())?;
        let component = (entry.kind.task.type_id)();
        if found.iter().all(|task| (task.kind.task.type_id)() != component) {
            found.push(LoadedTask { name: entry.name, kind: entry.kind, outcome: None });
        }
    }
    Ok(found)
}

impl LoadedTask {
    /// Puts the report back as the tree is inserted, so that systems lose no frame.
    pub(crate) fn reconnect(&self, world: DeferredWorld, entity: Entity) {
        if let Some(outcome) = self.outcome.clone() {
            (self.kind.reconnect)(world, entity, outcome);
        }
    }

    /// Settles the task in the first round, by which the agent has all its components.
    fn resume(self, mut agent: EntityCommands, is_connected: bool) {
        agent.queue_silenced(move |agent: EntityWorldMut| match self.outcome {
            Some(outcome) => (self.kind.resume)(agent, outcome, is_connected),
            None => (self.kind.task.take_off)(agent, &Outcome::default()),
        });
    }
}

fn reconnect<C: Component>(mut world: DeferredWorld, entity: Entity, outcome: Outcome) {
    // A tree that this one replaces has queued the removal of its `C`, which must now leave it be.
    match world.get_mut::<Report<C>>(entity) {
        Some(report) if report.is_for(&outcome) => {}
        Some(mut report) => *report = Report::new(outcome),
        None => {
            let connect = move |mut agent: EntityWorldMut| connect::<C>(&mut agent, outcome);
            world.commands().entity(entity).queue_silenced(connect);
        }
    }
}

fn connect<C: Component>(agent: &mut EntityWorldMut, outcome: Outcome) {
    task::observe_removals::<C>(agent);
    if agent.get::<Report<C>>().is_none_or(|report| !report.is_for(&outcome)) {
        agent.insert(Report::<C>::new(outcome));
    }
}

fn resume<C: Component>(mut agent: EntityWorldMut, outcome: Outcome, is_connected: bool) {
    if !agent.contains::<C>() && outcome.succeeded.set(false).is_ok() {
        let (entity, name) = (agent.id(), std::any::type_name::<C>());
        log::error!("a task on {entity} fails, because its `{name}` was not saved and loaded");
    }
    if !is_connected {
        connect::<C>(&mut agent, outcome);
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Task")]
struct SavedTask<Name> {
    component: Name,
    holds: bool,
    succeeded: Option<bool>,
}

impl Serialize for Task {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.put_on.is_some() {
            return Err(ser::Error::custom("a `Task` cannot be saved before it has started"));
        }
        let entry = TASKS.for_saving((self.kind.type_id)(), (self.kind.type_name)())?;
        let (name, kind) = (entry.name, entry.kind);
        if !self.outcome.is_put_on.load(Relaxed) {
            // The save is made by an earlier command of the same tick, and so lacks the component.
            return Afresh.serialize(serializer);
        }
        note(LoadedTask { name, kind, outcome: None }).map_err(ser::Error::custom)?;
        let succeeded = self.outcome.succeeded.get().copied();
        SavedTask { component: name, holds: self.holds, succeeded }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Task {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = SavedTask::<String>::deserialize(deserializer)?;
        let entry = TASKS.for_loading(&saved.component)?;
        let (name, kind) = (entry.name, entry.kind);
        let succeeded = saved.succeeded.map(Into::into).unwrap_or_default();
        let outcome = Outcome::new(Progress { is_put_on: true.into(), succeeded });
        note(LoadedTask { name, kind, outcome: Some(outcome.clone()) })
            .map_err(de::Error::custom)?;
        Ok(Self { put_on: None, kind: kind.task, outcome, holds: saved.holds })
    }
}
