use std::cell::{Cell, RefCell};
use std::mem;

use bevy_ecs::prelude::*;

use super::behavior::Behavior;
use super::desk::{Desk, Slot};
use super::mind::{Mind, Turn};
use super::queries::Queries;
use super::rows::Rows;
use super::watch::Read;
use crate::Finished;
use crate::round::Round;

pub(super) const LARGEST_BATCH: usize = 256;

/// What one batch after another uses.
pub(crate) struct Room {
    /// All are empty between batches.
    trees: [Slot; LARGEST_BATCH],
    turns: [Turn; LARGEST_BATCH],
    reads: Vec<Read>,
    queries: Queries,
}

impl Default for Room {
    fn default() -> Self {
        let (trees, turns) = ([const { None }; LARGEST_BATCH], [Turn::Slept; LARGEST_BATCH]);
        Self { trees, turns, reads: Vec::new(), queries: Queries::new() }
    }
}

/// Neighbouring agents, with their trees out of their components.
///
/// A tree cannot have the world while it lies in it. Moving a row of them out and back costs a
/// fraction of looking each one up twice, and no one can tell: the batch ends with the first agent
/// that may have queued a command, and the trees go back early if a leaf comes within reach of them.
pub(super) struct Batch<'a> {
    rows: Rows<'a>,
    world: &'a mut World,
    room: &'a mut Room,
    /// Whether every tree is known to be in the room, and its component to be as it was left.
    is_undisturbed: bool,
}

impl<'a> Batch<'a> {
    #[inline]
    pub(super) fn take_out(mut rows: Rows<'a>, world: &'a mut World, room: &'a mut Room) -> Self {
        room.turns[..rows.entities.len()].fill(Turn::Slept);
        rows.lend(world, &mut room.trees);
        Self { rows, world, room, is_undisturbed: false }
    }

    /// If an agent ends the batch, says how many have had their turn.
    #[inline]
    pub(super) fn run(mut self, round: &Round) -> Option<usize> {
        let Room { trees, turns, reads, queries } = &mut *self.room;
        let desk = Desk {
            entities: self.rows.entities,
            trees: Cell::from_mut(&mut trees[..]).as_slice_of_cells(),
            reads: RefCell::new(mem::take(reads)),
            ..Desk::default()
        };
        let ended_after = take_turns(turns, self.world, queries, &desk, round);
        self.is_undisturbed = !desk.has_handed_back.get();
        *reads = desk.reads.into_inner();
        ended_after
    }
}

/// Out of line, so that what the loop needs stays in registers.
#[inline(never)]
fn take_turns(
    turns: &mut [Turn],
    world: &mut World,
    queries: &mut Queries,
    desk: &Desk,
    round: &Round,
) -> Option<usize> {
    for (index, ((&entity, slot), turn)) in
        desk.entities.iter().zip(desk.trees).zip(turns).enumerate()
    {
        let Some(mut mind) = slot.take() else { continue };
        *turn = mind.take_turn(world, queries, entity, desk, round);
        // The slot is empty, so there is nothing to drop.
        mem::forget(slot.replace(Some(mind)));
        if desk.ends_batch.get() {
            if let Turn::Succeeded | Turn::Failed = *turn {
                announce(slot.take()?, entity, *turn == Turn::Succeeded, world);
            }
            return Some(index + 1);
        }
    }
    None
}

#[cold]
fn announce(mind: Box<dyn Mind>, entity: Entity, succeeded: bool, world: &mut World) {
    let finished = Finished { entity, succeeded, tree: mind.tree().type_id() };
    finished.announce::<Behavior>(world.commands(), |it| it.mind().is_none());
}

/// Puts the trees back, so that a leaf that panics takes none with it but its own.
impl Drop for Batch<'_> {
    fn drop(&mut self) {
        let Room { trees, turns, .. } = &mut *self.room;
        if self.is_undisturbed {
            return self.rows.take_back(self.world, trees, turns, Behavior::exchange);
        }
        self.rows.take_back(self.world, trees, turns, Behavior::take_back);
        for (&entity, slot) in self.rows.entities.iter().zip(trees) {
            // The agent has assigned a new tree to its own component.
            if let Some(mut replaced) = slot.take() {
                replaced.halt(self.world.into(), entity);
            }
        }
    }
}
