use std::cell::RefCell;

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use super::watch::Read;
use crate::scope::{Scope, Sealed};

/// The [`Scope`] of a plain `Agent<'_>`: every entity and every resource.
#[derive(Debug)]
pub enum WholeWorld {}

pub struct WorldLink<'a> {
    pub(super) world: DeferredWorld<'a>,
    /// In a cell because conditions have only `&Agent`.
    desk: RefCell<&'a mut Desk>,
}

/// What a round keeps outside the world, where the agent that is being ticked can reach it.
#[derive(Default)]
pub(crate) struct Desk<L: ?Sized = dyn Lent> {
    /// Those of the present tick.
    pub(super) reads: Vec<Read>,
    /// Whether the agent may have queued a command, or has had the trees handed back.
    pub(super) ends_batch: bool,
    pub(super) trees: L,
}

/// Trees that are out of their components.
pub(crate) trait Lent: Send {
    fn hand_back(&mut self, world: &World);
}

impl<'a> WorldLink<'a> {
    #[inline]
    pub(super) fn new(world: DeferredWorld<'a>, desk: &'a mut Desk) -> Self {
        desk.reads.clear();
        Self { world, desk: RefCell::new(desk) }
    }

    #[inline]
    pub(super) fn note(&self, read: Read) {
        self.desk.borrow_mut().reads.push(read);
    }

    /// Call this before a leaf can reach the `Behavior` of another agent.
    pub(super) fn hand_back_trees(&self) {
        let mut desk = self.desk.borrow_mut();
        desk.ends_batch = true;
        desk.trees.hand_back(&self.world);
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

impl Lent for () {
    fn hand_back(&mut self, _: &World) {}
}
