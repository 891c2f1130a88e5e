use std::cell::RefCell;

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use super::desk::Desk;
use super::watch::Read;
use crate::scope::{Scope, Sealed};

/// The [`Scope`] of a plain `Agent<'_>`: every entity and every resource.
#[derive(Debug)]
pub enum WholeWorld {}

pub struct WorldLink<'a> {
    pub(super) world: DeferredWorld<'a>,
    /// In a cell because conditions have only `&Agent`.
    desk: RefCell<&'a mut Desk>,
    takes_notes: bool,
}

impl<'a> WorldLink<'a> {
    #[inline]
    pub(super) fn new(world: DeferredWorld<'a>, desk: &'a mut Desk, takes_notes: bool) -> Self {
        desk.reads.clear();
        Self { world, desk: RefCell::new(desk), takes_notes }
    }

    #[inline]
    pub(super) fn note(&self, read: Read) {
        if self.takes_notes {
            self.write_down(read);
        }
    }

    #[inline(never)]
    fn write_down(&self, read: Read) {
        self.desk.borrow_mut().reads.push(read);
    }

    /// Call this before a leaf can reach the `Behavior` of another agent.
    pub(super) fn hand_back_trees(&self) {
        self.desk.borrow_mut().hand_back(&self.world);
    }
}

impl Scope for WholeWorld {
    type Data<'a> = ();
}

impl Sealed for WholeWorld {
    type Link<'a> = WorldLink<'a>;

    fn commands<'b>(link: &'b mut WorldLink<'_>) -> Commands<'b, 'b> {
        link.desk.get_mut().ends_batch = true;
        link.world.commands()
    }
}
