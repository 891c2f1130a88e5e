use bevy_ecs::prelude::*;

use super::batch::{Batch, LARGEST_BATCH, Room};
use super::rows::{Behaviors, Rows};
use crate::round::Round;

/// Ticks each agent that is due, and applies its commands before the next.
pub(crate) fn tick_all(
    world: &mut World,
    behaviors: &mut Behaviors,
    mut all: Local<Vec<Entity>>,
    mut room: Local<Room>,
) {
    let Some(round) = Round::of(world) else { return };
    // Commands that were just applied bear the current tick, and must not pass for ours.
    world.increment_change_tick();

    all.clear();
    match behaviors.contiguous_iter(world) {
        Ok(tables) => tables.for_each(|(entities, _)| all.extend_from_slice(entities)),
        Err(_) => all.extend(behaviors.iter(world).map(|(entity, _)| entity)),
    }

    let (mut waiting, mut size, mut may_have_moved) = (&all[..], 1, false);
    while !waiting.is_empty() {
        let agents = &waiting[..size.min(waiting.len())];
        let rows = Rows::find(agents, may_have_moved, behaviors, world);
        let ended_after = Batch::take_out(rows, world, &mut room).run(&round);
        waiting = &waiting[ended_after.unwrap_or(agents.len())..];
        // Where batches end early, large ones would be taken out for nothing.
        size = ended_after.unwrap_or(LARGEST_BATCH.min(2 * size));
        if ended_after.is_some() {
            world.flush();
            may_have_moved = true;
        }
    }
}
