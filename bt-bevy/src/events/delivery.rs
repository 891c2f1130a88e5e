use std::marker::PhantomData;

use bevy_app::App;
use bevy_ecs::component::ComponentId;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::world::DeferredWorld;

use super::inbox::Delivered;
use super::{Inbox, Mail, Overflow, schedule};
use crate::round::Round;
use crate::state::TreeComponent;
use crate::{Behavior, parallel};

/// The ways to the inboxes in one type of component.
#[derive(Clone, Copy)]
pub(crate) struct Recipients {
    one: fn(DeferredWorld, Entity, &mut Delivery),
    all: fn(&mut World, &mut Delivery),
}

/// Fills an inbox, and says whether its tree is to wake.
type Delivery<'a> = dyn FnMut(Entity, &mut Inbox) -> bool + 'a;

impl Recipients {
    pub(crate) fn of<B: TreeComponent>() -> Self {
        fn visit<B: TreeComponent>(entity: Entity, mut tree: Mut<B>, deliver: &mut Delivery) {
            let tree = tree.bypass_change_detection();
            if tree.state().is_some_and(|state| deliver(entity, &mut state.inbox)) {
                tree.rouse();
            }
        }
        Self {
            one: |mut world, entity, deliver| {
                if let Some(tree) = world.get_mut::<B>(entity) {
                    visit(entity, tree, deliver);
                }
            },
            all: |world, deliver| {
                let mut trees = world.query_filtered::<(Entity, &mut B), Allow<Disabled>>();
                for (entity, tree) in trees.iter_mut(world) {
                    visit(entity, tree, deliver);
                }
            },
        }
    }

    fn in_world(world: &World) -> Vec<Self> {
        std::iter::once(Self::of::<Behavior>()).chain(parallel::recipients(world)).collect()
    }
}

/// Does `fill` to each inbox that `deliver` visits, and lists those that overflow.
fn noting_overflows<E: Mail>(
    fill: impl Fn(&mut Inbox) -> Delivered,
    deliver: impl FnOnce(&mut Delivery),
) -> Vec<Overflow> {
    let mut overflows = Vec::new();
    deliver(&mut |entity, inbox| {
        let delivered = fill(inbox);
        overflows.extend(delivered.overflows.then(|| Overflow::of::<E>(entity)));
        delivered.wakes
    });
    overflows
}

/// Marks that `E` is being observed.
#[derive(Resource)]
struct Observed<E: Mail>(PhantomData<E>);

pub(crate) fn deliver_event<E: EntityEvent + Clone>(app: &mut App) {
    if app.world().contains_resource::<Observed<E>>() {
        return;
    }
    app.world_mut().get_resource_or_init::<Round>().post.register::<E>(|_| 0);
    app.insert_resource(Observed::<E>(PhantomData));
    app.add_observer(|event: On<E>, mut world: DeferredWorld| {
        let (event, capacity) = (event.event(), world.resource::<Round>().post.capacity());
        let overflows = noting_overflows::<E>(
            |inbox| inbox.put(event, capacity),
            |delivery| {
                for recipients in Recipients::in_world(&world) {
                    (recipients.one)(world.reborrow(), event.event_target(), delivery);
                }
            },
        );
        overflows.into_iter().for_each(|overflow| overflow.report(world.commands()));
    });
}

/// One for each type of message.
#[derive(Resource, Default)]
pub(super) struct Collectors(Vec<Collector>);

struct Collector {
    /// Of its `Messages`.
    buffer: ComponentId,
    collect: fn(&mut World),
}

impl Collectors {
    pub(super) fn buffers(&self) -> impl Iterator<Item = ComponentId> {
        self.0.iter().map(|it| it.buffer)
    }
}

#[derive(Resource)]
struct Cursor<M: Message>(MessageCursor<M>);

pub(crate) fn deliver_message<M: Message + Clone>(app: &mut App) {
    if app.world().contains_resource::<Cursor<M>>() {
        return;
    }
    if !app.world().contains_resource::<Collectors>() {
        schedule::collect_throughout(app.init_resource::<Collectors>());
    }
    app.add_message::<M>().insert_resource(Cursor::<M>(MessageCursor::default()));
    let world = app.world_mut();
    world.get_resource_or_init::<Round>().post.register::<M>(count_written::<M>);
    let buffer = world.register_component::<Messages<M>>();
    world.resource_mut::<Collectors>().0.push(Collector { buffer, collect: collect::<M> });
}

fn count_written<M: Message>(world: &World) -> usize {
    world.get_resource::<Messages<M>>().map_or(0, |it| it.oldest_message_count() + it.len())
}

pub(crate) fn collect_messages(world: &mut World) {
    for index in 0..world.get_resource::<Collectors>().map_or(0, |it| it.0.len()) {
        (world.resource::<Collectors>().0[index].collect)(world);
    }
}

fn collect<M: Message + Clone>(world: &mut World) {
    let mut cursor = world.resource::<Cursor<M>>().0.clone();
    let messages: Vec<M> = cursor.read(world.resource()).cloned().collect();
    if messages.is_empty() {
        return;
    }
    world.resource_mut::<Cursor<M>>().0 = cursor;
    let post = &world.resource::<Round>().post;
    let first = post.keep(&messages, count_written::<M>(world));
    let capacity = post.capacity();
    let overflows = noting_overflows::<M>(
        |inbox| inbox.offer(&messages, first, capacity),
        |delivery| Recipients::in_world(world).iter().for_each(|it| (it.all)(world, delivery)),
    );
    overflows.into_iter().for_each(|overflow| overflow.report(world.commands()));
    world.flush();
}
