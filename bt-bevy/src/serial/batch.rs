use bevy_ecs::prelude::*;

use super::behavior::Behavior;
use super::desk::Desk;
use super::mind::{Mind, Turn};
use super::rows::Rows;
use crate::Finished;
use crate::round::Round;

pub(super) const LARGEST_BATCH: usize = 256;

/// Neighbouring agents, with their trees out of their components.
///
/// A tree cannot have the world while it lies in it. Moving a row of them out and back costs a
/// fraction of looking each one up twice, and no one can tell: the batch ends with the first agent
/// that may have queued a command, and the trees go back early if a leaf comes within reach of them.
pub(super) struct Batch<'a> {
    rows: Rows<'a>,
    world: &'a mut World,
    desk: &'a mut Desk,
    were_ticked: &'a mut [bool],
}

impl<'a> Batch<'a> {
    #[inline]
    pub(super) fn take_out(
        mut rows: Rows<'a>,
        world: &'a mut World,
        desk: &'a mut Desk,
        were_ticked: &'a mut [bool; LARGEST_BATCH],
    ) -> Self {
        let were_ticked = &mut were_ticked[..rows.entities.len()];
        were_ticked.fill(false);
        desk.prepare(rows.entities);
        rows.lend(world, &mut desk.trees);
        Self { rows, world, desk, were_ticked }
    }

    /// If an agent ends the batch, says how many have had their turn.
    #[inline]
    pub(super) fn run(self, round: &Round) -> Option<usize> {
        take_turns(self.rows.entities, self.were_ticked, self.world, self.desk, round)
    }
}

/// Out of line, so that what the loop needs stays in registers.
#[inline(never)]
fn take_turns(
    entities: &[Entity],
    were_ticked: &mut [bool],
    world: &mut World,
    desk: &mut Desk,
    round: &Round,
) -> Option<usize> {
    for (index, (&entity, was_ticked)) in entities.iter().zip(were_ticked).enumerate() {
        let Some(mut mind) = desk.trees[index].take() else { continue };
        let turn = mind.take_turn(world, entity, desk, round);
        *was_ticked = turn != Turn::Slept;
        if let Turn::Succeeded | Turn::Failed = turn {
            announce(mind, entity, turn == Turn::Succeeded, world);
            return Some(index + 1);
        }
        desk.trees[index] = Some(mind);
        if desk.ends_batch {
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
        let (trees, were_ticked) = (&mut self.desk.trees, &*self.were_ticked);
        if !self.desk.has_handed_back {
            return self.rows.take_back(self.world, trees, were_ticked, Behavior::exchange);
        }
        self.rows.take_back(self.world, trees, were_ticked, Behavior::take_back);
        for (&entity, slot) in self.rows.entities.iter().zip(trees) {
            // The agent has assigned a new tree to its own component.
            if let Some(mut replaced) = slot.take() {
                replaced.halt(self.world.into(), entity);
            }
        }
    }
}
