use std::any::TypeId;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::{Entities, EntityAllocator};
use bevy_ecs::prelude::*;
use bevy_ecs::world::{CommandQueue, DeferredWorld};

use super::behavior::ParallelBehavior;
use super::changes;
use super::reach::{OwnData, Tree};
#[cfg(feature = "live")]
use super::{behavior::with_agent, watched::Watched};
use crate::events::Recipients;
use crate::round::Round;
use crate::{Agent, Finished};

/// A pass for each type of parallel tree, in the order in which they first appeared.
#[derive(Resource, Default)]
struct Passes(Vec<Pass>);

#[derive(Clone)]
struct Pass {
    behavior: TypeId,
    run: fn(&mut World, &mut Pass) -> Result,
    recipients: Recipients,
    components: Vec<ComponentId>,
    /// Whether the last round left any agent waiting for a change. If not, none is looked for.
    watching: bool,
}

/// Sees to it that trees of this type are ticked, so that users need not register them.
pub(super) fn enlist<T: Tree<D>, D: OwnData>(mut world: DeferredWorld) {
    let behavior = TypeId::of::<ParallelBehavior<T, D>>();
    let is_known = move |world: &World| {
        let passes = world.get_resource::<Passes>();
        passes.is_some_and(|passes| passes.0.iter().any(|pass| pass.behavior == behavior))
    };
    if is_known(&world) {
        return;
    }
    world.commands().queue(move |world: &mut World| {
        if !is_known(world) {
            let components = changes::components::<D>(world);
            let recipients = Recipients::of::<ParallelBehavior<T, D>>();
            let pass = Pass { behavior, run: run::<T, D>, recipients, components, watching: false };
            world.get_resource_or_init::<Passes>().0.push(pass);
            changes::observe_removals::<T, D>(world);
        }
    });
}

pub(crate) fn recipients(world: &World) -> impl Iterator<Item = Recipients> {
    world.get_resource::<Passes>().into_iter().flat_map(|it| &it.0).map(|pass| pass.recipients)
}

pub(crate) fn tick_all(world: &mut World) -> Result {
    world.resource_mut::<Round>().is_unordered = true;
    let result = run_passes(world);
    world.resource_mut::<Round>().is_unordered = false;
    result
}

fn run_passes(world: &mut World) -> Result {
    // By index, because a pass may enlist another.
    for index in 0..world.get_resource::<Passes>().map_or(0, |passes| passes.0.len()) {
        let mut pass = world.resource::<Passes>().0[index].clone();
        (pass.run)(world, &mut pass)?;
        world.resource_mut::<Passes>().0[index] = pass;
    }
    Ok(())
}

fn run<T: Tree<D>, D: OwnData>(world: &mut World, pass: &mut Pass) -> Result {
    let Some(round) = Round::of(world) else { return Ok(()) };
    // Run even with nothing to look for, so that it knows what "since the last round" means.
    let watched = if pass.watching { &pass.components[..] } else { &[] };
    world.run_system_cached_with(changes::wake_changed::<T, D>, watched)?;
    pass.watching = world.run_system_cached_with(tick_due::<T, D>, &round)?;
    #[cfg(feature = "live")]
    for (entity, watched) in world.run_system_cached(list_watched::<T, D>)? {
        pass.watching = true;
        with_agent::<T, D>(world.into(), entity, &round, |run, agent| {
            if run.is_due::<Agent<D>>(|| pleach::Clock::now(agent))
                && let Some(succeeded) = watched.tick(run, agent)
            {
                announce::<T, D>(agent, succeeded);
            }
            run.wake_if::<Agent<D>>(|| agent.state.inbox.has_mail());
        });
        world.flush();
    }
    Ok(())
}

#[cfg(feature = "live")]
fn list_watched<T: Tree<D>, D: OwnData>(
    agents: Query<(Entity, &Watched<T, D>)>,
) -> Vec<(Entity, Watched<T, D>)> {
    agents.iter().map(|(entity, watched)| (entity, watched.share())).collect()
}

#[cfg(feature = "live")]
type Unwatched<T, D> = Without<Watched<T, D>>;
#[cfg(not(feature = "live"))]
type Unwatched<T, D> = With<ParallelBehavior<T, D>>;

type Agents<'w, 's, T, D> =
    Query<'w, 's, (Entity, &'static mut ParallelBehavior<T, D>, D), Unwatched<T, D>>;

/// Says whether any agent is left waiting for a change.
fn tick_due<T: Tree<D>, D: OwnData>(
    InRef(round): InRef<Round>,
    mut agents: Agents<T, D>,
    mut commands: Commands,
    entities: &Entities,
    allocator: &EntityAllocator,
) -> bool {
    let shared = Shared { round, entities, allocator, watching: AtomicBool::new(false) };
    let (shared, all) = (&shared, Mutex::default());
    agents.par_iter_mut().for_each_init(
        // Boxed, because Bevy moves it once for each agent.
        || Box::new(BatchQueue { own: CommandQueue::default(), all: &all }),
        move |queue, (entity, mut behavior, data)| {
            let behavior = behavior.bypass_change_detection();
            visit::<T, D>(behavior, (entity, D::release_state(data)), &mut queue.own, shared);
        },
    );
    commands.append(&mut all.into_inner().unwrap_or_else(PoisonError::into_inner));
    shared.watching.load(Relaxed)
}

/// The commands of one batch of agents. One queue for each thread would not do: while a leaf waits
/// for the task pool, its thread may begin another batch.
struct BatchQueue<'a> {
    own: CommandQueue,
    all: &'a Mutex<CommandQueue>,
}

impl Drop for BatchQueue<'_> {
    fn drop(&mut self) {
        self.all.lock().unwrap_or_else(PoisonError::into_inner).append(&mut self.own);
    }
}

struct Shared<'a> {
    round: &'a Round,
    entities: &'a Entities,
    allocator: &'a EntityAllocator,
    watching: AtomicBool,
}

/// Out of line, so that the closure above is small enough to vanish into Bevy's loop, and the
/// unused parts of each query item with it.
#[inline(never)]
fn visit<T: Tree<D>, D: OwnData>(
    behavior: &mut ParallelBehavior<T, D>,
    (entity, data): (Entity, D::Item<'_, 'static>),
    queue: &mut CommandQueue,
    shared: &Shared,
) {
    let (run, state) = behavior.parts();
    if run.is_due::<Agent<D>>(|| state.now(shared.round)) {
        let commands = Commands::new_from_entities(queue, shared.allocator, shared.entities);
        let mut agent = Agent::<D>::new(entity, D::shrink(data), commands, shared.round, state);
        if let Some(succeeded) = run.tick(&mut agent) {
            announce::<T, D>(&mut agent, succeeded);
        }
    }
    state.write_stamp(run.stamp::<Agent<D>>(), shared.round);
    if run.wake::<Agent<D>>().is_on_change() {
        if state.inbox.has_mail() {
            run.rouse();
        }
        // Reading first keeps the cores from fighting over the flag.
        if !shared.watching.load(Relaxed) {
            shared.watching.store(true, Relaxed);
        }
    }
}

#[inline(always)]
fn announce<T: Tree<D>, D: OwnData>(agent: &mut Agent<'_, D>, succeeded: bool) {
    let finished = Finished { entity: agent.entity(), succeeded, tree: TypeId::of::<T>() };
    finished.announce::<ParallelBehavior<T, D>>(agent.commands(), |it| it.run.is_finished());
}
