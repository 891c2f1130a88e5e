use bevy_ecs::prelude::*;

use super::behavior::Behavior;
use super::link::Desk;
use super::loans::Loan;
use super::mind::Turn;
use super::rows::Rows;
use crate::Finished;
use crate::round::Round;

/// Neighbouring agents, with their trees out of their components.
///
/// A tree cannot have the world while it lies in it. Moving a row of them out and back costs a
/// fraction of looking each one up twice, and no one can tell: the batch ends with the first agent
/// that may have queued a command, and the trees go back early if a leaf comes within reach of them.
pub(super) struct Batch<'a> {
    rows: Rows<'a>,
    world: &'a mut World,
    desk: &'a mut Desk<Vec<Loan>>,
}

impl<'a> Batch<'a> {
    #[inline]
    pub(super) fn take_out(
        mut rows: Rows<'a>,
        world: &'a mut World,
        desk: &'a mut Desk<Vec<Loan>>,
    ) -> Self {
        desk.ends_batch = false;
        rows.lend(world, &mut desk.trees);
        Self { rows, world, desk }
    }

    /// If an agent ends the batch, says how many have had their turn.
    #[inline]
    pub(super) fn run(self, round: &Round) -> Option<usize> {
        let (world, desk) = (&mut *self.world, &mut *self.desk);
        for index in 0..desk.trees.len() {
            let Loan { entity, ref mut mind, .. } = desk.trees[index];
            let Some(mut mind) = mind.take() else { continue };
            let turn = mind.take_turn(world, entity, desk, round);
            let loan = &mut desk.trees[index];
            loan.was_ticked = turn != Turn::Slept;
            if let Turn::Finished { succeeded } = turn {
                let finished = Finished { entity, succeeded, tree: mind.tree().type_id() };
                finished.announce::<Behavior>(world.commands(), |it| it.mind().is_none());
                return Some(index + 1);
            }
            loan.mind = Some(mind);
            if desk.ends_batch {
                return Some(index + 1);
            }
        }
        None
    }
}

/// Puts the trees back, so that a leaf that panics takes none with it but its own.
impl Drop for Batch<'_> {
    #[inline]
    fn drop(&mut self) {
        self.rows.take_back(self.world, &mut self.desk.trees);
        for loan in self.desk.trees.drain(..) {
            // The agent has assigned a new tree to its own component.
            if let Some(mut replaced) = loan.mind {
                replaced.halt(self.world.into(), loan.entity);
            }
        }
    }
}
