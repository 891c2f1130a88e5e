use std::sync::OnceLock;
use std::{fmt, mem};

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use pleach::{Action, Wake};

use super::desk::Slot;
use super::mind::{Mind, Typed};
use super::watch::Watches;
use crate::Agent;
use crate::run::Run;
use crate::state::{self, AgentState, TreeComponent};

/// A tree on an entity, with the whole world in reach.
///
/// The tree is ticked until it finishes. Then this component is removed, and [`Finished`] is
/// triggered. Removing the component, inserting another or despawning the entity halts the tree
/// first, while the entity still has all its components. Assigning to a `&mut Behavior` does not,
/// nor does clearing or dropping the world, because Bevy runs no hooks for those.
///
/// [`Finished`]: crate::Finished
///
/// ```
/// # use bevy_ecs::prelude::*;
/// use pleach_bevy::{Agent, Behavior};
///
/// pleach::tree! {
///     tree Fuse(agent: &mut Agent<'_>) {
///         Sequence { Wait(3s), do agent.despawn() }
///     }
/// }
///
/// fn throw_bomb(mut commands: Commands) {
///     commands.spawn(Behavior::new(Fuse::new()));
/// }
/// ```
#[derive(Component)]
#[component(on_insert = state::arrive::<Self>, on_discard = halt)]
#[cfg_attr(feature = "serde", component(map_entities))]
pub struct Behavior {
    /// Taken out while its batch is ticked, and for good once this one has finished.
    mind: Slot,
    /// Where it is put back through a shared reference, until the batch is over.
    handed_back: OnceLock<Box<dyn Mind>>,
}

impl Behavior {
    /// Wraps a tree, or any other action. Its first tick is in the next round at the latest.
    ///
    /// A tree that was saved from [`tree`](Self::tree) goes on with its own clock and generator.
    pub fn new(tree: impl for<'a> Action<Agent<'a>> + Send + Sync + 'static) -> Self {
        Self::from_parts(Run::new(tree), AgentState::new())
    }

    pub(crate) fn from_parts<T>(mut run: Run<T>, mut state: AgentState) -> Self
    where
        T: for<'a> Action<Agent<'a>> + Send + Sync + 'static,
    {
        state.read_stamp::<Agent>(&mut run);
        let mind = Typed { run, state, watches: Watches::default() };
        Self { mind: Some(Box::new(mind)), handed_back: OnceLock::new() }
    }

    /// The tree, if it is a `T`. `None` too from within the tree's own leaves.
    pub fn tree<T: 'static>(&self) -> Option<&T> {
        self.mind()?.tree().downcast_ref()
    }

    #[inline]
    pub(crate) fn mind(&self) -> Option<&dyn Mind> {
        self.mind.as_ref().or_else(|| self.handed_back.get()).map(Box::as_ref)
    }

    fn mind_mut(&mut self) -> Option<&mut dyn Mind> {
        self.mind.as_deref_mut()
    }

    pub(super) fn lend(&mut self) -> Slot {
        self.mind.take().or_else(|| self.handed_back.take())
    }

    #[inline]
    pub(super) fn exchange(&mut self, slot: &mut Slot) {
        mem::swap(&mut self.mind, slot);
    }

    /// Leaves the tree where it is, if another has taken its place.
    pub(super) fn take_back(&mut self, lent: &mut Slot) {
        if self.mind.is_none() {
            self.mind = self.handed_back.take().or_else(|| lent.take());
        }
    }

    pub(super) fn hand_back(&self, mind: Box<dyn Mind>) {
        self.handed_back.get_or_init(|| mind);
    }
}

impl TreeComponent for Behavior {
    fn state(&mut self) -> Option<&mut AgentState> {
        self.mind_mut().map(Mind::state_mut)
    }

    fn rouse(&mut self) {
        if let Some(mind) = self.mind_mut() {
            mind.rouse();
        }
    }
}

impl fmt::Debug for Behavior {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let wake = self.mind().map_or(Wake::NEVER, |mind| mind.wake());
        f.debug_struct("Behavior").field("wake", &wake).finish_non_exhaustive()
    }
}

fn halt(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let lent = world.get_mut::<Behavior>(entity).and_then(|mut behavior| behavior.lend());
    let Some(mut mind) = lent else { return };
    mind.halt(world.reborrow(), entity);
    // The component may be on its way to another entity.
    if let Some(mut behavior) = world.get_mut::<Behavior>(entity) {
        behavior.take_back(&mut Some(mind));
    }
}
