#[cfg(feature = "serde")]
use std::any::TypeId;
use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use pleach::{Action, End, Status, Wake};

use crate::{Agent, Scope};

/// A leaf that puts a component on the agent while it runs, and leaves the work to systems.
///
/// With the component `C` comes a [`Report<C>`], through which a system gives the result. The tree
/// sleeps until then. However the leaf ends, both are taken off again.
///
/// The leaf fails if something else removes either, or if another task puts its own `C` there.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// use pleach_bevy::{Agent, Report, Task};
///
/// #[derive(Component)]
/// struct Floor(i32);
///
/// #[derive(Component)]
/// struct GoTo(i32);
///
/// pleach::tree! {
///     tree Lift(agent: &mut Agent<'_>) {
///         Loop { run Task::new(GoTo(9)), run Task::new(GoTo(0)) }
///     }
/// }
///
/// fn travel(mut lifts: Query<(&mut Floor, &GoTo, &Report<GoTo>)>) {
///     for (mut floor, goal, report) in &mut lifts {
///         floor.0 += (goal.0 - floor.0).signum();
///         if floor.0 == goal.0 {
///             report.succeed();
///         }
///     }
/// }
/// ```
pub struct Task {
    // The component's type is erased so that a tree need not spell it out: `run Task::new(..)`.
    pub(crate) put_on: Option<PutOn>,
    pub(crate) kind: &'static TaskKind,
    pub(crate) outcome: Outcome,
    pub(crate) holds: bool,
}

/// What a task keeps of its component's type.
pub(crate) struct TaskKind {
    pub(crate) take_off: fn(EntityWorldMut, &Outcome),
    #[cfg(feature = "serde")]
    pub(crate) type_id: fn() -> TypeId,
    pub(crate) type_name: fn() -> &'static str,
}

impl TaskKind {
    pub(crate) fn of<C: Component>() -> &'static Self {
        &Self {
            take_off: take_off::<C>,
            #[cfg(feature = "serde")]
            type_id: TypeId::of::<C>,
            type_name: type_name::<C>,
        }
    }
}

type PutOn = Box<dyn FnOnce(EntityWorldMut) + Send + Sync>;

/// Shared by a task and its report, so a result cannot reach any other run than its own.
pub(crate) type Outcome = Arc<Progress>;

#[derive(Default)]
pub(crate) struct Progress {
    /// Whether the command that puts the component on has been applied.
    pub(crate) is_put_on: AtomicBool,
    pub(crate) succeeded: OnceLock<bool>,
}

/// How a system ends the [`Task`] that put a `C` on this entity.
///
/// The first result counts. The tree takes it up in the next round, and until then the components
/// stay where they are.
#[derive(Component)]
pub struct Report<C: Component> {
    outcome: Outcome,
    component: PhantomData<C>,
}

impl Task {
    /// A task that runs for as long as no system reports on `component`.
    pub fn new<C: Component>(component: C) -> Self {
        let outcome = Outcome::default();
        let report = Report::new(outcome.clone());
        let put_on = move |agent: EntityWorldMut| put_on(agent, component, report);
        Self { put_on: Some(Box::new(put_on)), kind: TaskKind::of::<C>(), outcome, holds: false }
    }

    /// Makes the task [hold](Action::holds) until it has its result, as an animation must that cannot
    /// be cut short. A branch that would interrupt it waits. A hard stop still halts it.
    #[must_use]
    pub fn holding(self) -> Self {
        Self { holds: true, ..self }
    }
}

impl<D: Scope> Action<Agent<'_, D>> for Task {
    fn start(&mut self, agent: &mut Agent<'_, D>) {
        let entity = agent.entity();
        if let Some(put_on) = self.put_on.take() {
            agent.commands().entity(entity).queue_silenced(put_on);
        }
    }

    fn tick(&mut self, _: &mut Agent<'_, D>) -> Status {
        self.outcome.succeeded.get().map_or(Status::Running, |&succeeded| succeeded.into())
    }

    fn end(&mut self, agent: &mut Agent<'_, D>, _: End) {
        let (entity, take_off, outcome) =
            (agent.entity(), self.kind.take_off, self.outcome.clone());
        outcome.succeeded.get_or_init(|| false);
        let command = move |agent: EntityWorldMut| {
            if outcome.is_put_on.load(Relaxed) {
                take_off(agent, &outcome);
            }
        };
        agent.commands().entity(entity).queue_silenced(command);
    }

    fn holds(&self) -> bool {
        self.holds
    }

    fn wake(&self) -> Wake {
        if self.outcome.succeeded.get().is_some() { Wake::POLL } else { Wake::NEVER }
    }
}

/// Marks that removals of `C` are being observed.
#[derive(Resource)]
struct Observed<C: Component>(PhantomData<C>);

fn put_on<C: Component>(mut agent: EntityWorldMut, component: C, report: Report<C>) {
    // A task that has ended already, as a clean-up does in a hard stop, must not take the `C` of a loaded tree.
    if report.outcome.succeeded.get().is_some() && agent.contains::<C>() {
        return;
    }
    report.outcome.is_put_on.store(true, Relaxed);
    observe_removals::<C>(&mut agent);
    agent.insert((component, report));
}

/// Sees to it that a task fails when its `C` is removed.
pub(crate) fn observe_removals<C: Component>(agent: &mut EntityWorldMut) {
    if !agent.world().contains_resource::<Observed<C>>() {
        agent.world_scope(|world| {
            world.insert_resource(Observed::<C>(PhantomData));
            world.add_observer(|removal: On<Remove<C>>, world: DeferredWorld| {
                if let Some(report) = world.get::<Report<C>>(removal.entity) {
                    report.fail();
                }
            });
        });
    }
}

fn take_off<C: Component>(mut agent: EntityWorldMut, outcome: &Outcome) {
    // A reactive node starts the new task before it halts the old, so the `C` may not be ours.
    if agent.get::<Report<C>>().is_none_or(|report| report.is_for(outcome)) {
        agent.remove::<(C, Report<C>)>();
    }
}

impl<C: Component> Report<C> {
    pub(crate) fn new(outcome: Outcome) -> Self {
        Self { outcome, component: PhantomData }
    }

    pub(crate) fn is_for(&self, outcome: &Outcome) -> bool {
        Arc::ptr_eq(&self.outcome, outcome)
    }

    /// Makes the task succeed.
    pub fn succeed(&self) {
        self.outcome.succeeded.get_or_init(|| true);
    }

    /// Makes the task fail.
    pub fn fail(&self) {
        self.outcome.succeeded.get_or_init(|| false);
    }
}

/// Nobody can report any more, so the task must not wait.
impl<C: Component> Drop for Report<C> {
    fn drop(&mut self) {
        self.fail();
    }
}

impl fmt::Debug for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task")
            .field("component", &(self.kind.type_name)())
            .field("succeeded", &self.outcome.succeeded.get())
            .finish_non_exhaustive()
    }
}

impl<C: Component> fmt::Debug for Report<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report").field("succeeded", &self.outcome.succeeded.get()).finish()
    }
}
