use std::sync::OnceLock;
use std::{fmt, mem};

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use pleach::{Action, Wake};

use super::mind::{self, Mind};
use crate::Agent;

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
#[component(on_discard = halt)]
pub struct Behavior {
    /// Taken out while its batch is ticked, and for good once this one has finished.
    mind: Option<Box<dyn Mind>>,
    /// Where it is put back through a shared reference, which is too slow for every tick.
    handed_back: OnceLock<Box<dyn Mind>>,
}

impl Behavior {
    /// Wraps a tree, or any other action. Its first tick is in the next round at the latest.
    pub fn new(tree: impl for<'a> Action<Agent<'a>> + Send + Sync + 'static) -> Self {
        Self { mind: Some(mind::new(tree)), handed_back: OnceLock::new() }
    }

    /// The tree, if it is a `T`. `None` too from within the tree's own leaves.
    pub fn tree<T: 'static>(&self) -> Option<&T> {
        self.mind()?.tree().downcast_ref()
    }

    #[inline]
    pub(super) fn mind(&self) -> Option<&dyn Mind> {
        self.mind.as_ref().or_else(|| self.handed_back.get()).map(Box::as_ref)
    }

    #[inline]
    pub(super) fn lend(&mut self) -> Option<Box<dyn Mind>> {
        self.mind.take().or_else(|| self.handed_back.take())
    }

    /// Leaves the tree where it is, if another has taken its place.
    #[inline]
    pub(super) fn take_back(&mut self, lent: &mut Option<Box<dyn Mind>>) {
        if self.mind().is_none() {
            mem::swap(&mut self.mind, lent);
        }
    }

    pub(super) fn hand_back(&self, mind: Box<dyn Mind>) {
        self.handed_back.get_or_init(|| mind);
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
