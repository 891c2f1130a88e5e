use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use super::desk::Desk;
use super::queries::Queries;
use super::watch::Read;
use crate::scope::{Scope, Sealed};

/// The [`Scope`] of a plain `Agent<'_>`: every entity and every resource.
#[derive(Debug)]
pub enum WholeWorld {}

pub struct WorldLink<'a> {
    pub(super) world: DeferredWorld<'a>,
    /// A halt has none.
    pub(super) queries: Option<&'a mut Queries>,
    desk: &'a Desk<'a>,
    takes_notes: bool,
}

impl<'a> WorldLink<'a> {
    #[inline]
    pub(super) fn new(
        world: DeferredWorld<'a>,
        queries: Option<&'a mut Queries>,
        desk: &'a Desk<'a>,
        takes_notes: bool,
    ) -> Self {
        if takes_notes {
            desk.reads.borrow_mut().clear();
        }
        Self { world, queries, desk, takes_notes }
    }

    #[inline]
    pub(super) fn note(&self, read: Read) {
        if self.takes_notes {
            self.write_down(read);
        }
    }

    #[cold]
    #[inline(never)]
    fn write_down(&self, read: Read) {
        self.desk.reads.borrow_mut().push(read);
    }

    pub(super) fn hand_back_trees(&self) {
        self.desk.hand_back(&self.world);
    }
}

impl Scope for WholeWorld {
    type Data<'a> = ();
}

impl Sealed for WholeWorld {
    type Link<'a> = WorldLink<'a>;

    fn commands<'b>(link: &'b mut WorldLink<'_>) -> Commands<'b, 'b> {
        link.desk.ends_batch.set(true);
        link.world.commands()
    }
}
