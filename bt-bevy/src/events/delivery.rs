use std::marker::PhantomData;

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::world::DeferredWorld;

use super::inbox::Delivered;
use super::{Inbox, Mail, Overflow};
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
    app.world_mut().get_resource_or_init::<Round>().post.register::<E>();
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
struct Collectors(Vec<fn(&mut World)>);

#[derive(Resource)]
struct Cursor<M: Message>(MessageCursor<M>);

pub(crate) fn deliver_message<M: Message + Clone>(app: &mut App) {
    if app.world().contains_resource::<Cursor<M>>() {
        return;
    }
    app.add_message::<M>().insert_resource(Cursor::<M>(MessageCursor::default()));
    app.world_mut().get_resource_or_init::<Round>().post.register::<M>();
    app.world_mut().get_resource_or_init::<Collectors>().0.push(collect::<M>);
}

/// Runs before each round, and at the end of each frame. So no message expires while rounds are
/// rare, and none is still on its way when the world is saved between frames.
pub(crate) fn collect_messages(world: &mut World) {
    for index in 0..world.get_resource::<Collectors>().map_or(0, |it| it.0.len()) {
        world.resource::<Collectors>().0[index](world);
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
    post.keep(&messages);
    let capacity = post.capacity();
    let overflows = noting_overflows::<M>(
        |inbox| inbox.offer(&messages, capacity),
        |delivery| Recipients::in_world(world).iter().for_each(|it| (it.all)(world, delivery)),
    );
    overflows.into_iter().for_each(|overflow| overflow.report(world.commands()));
    world.flush();
}
