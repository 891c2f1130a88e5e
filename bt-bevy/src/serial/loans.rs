use bevy_ecs::prelude::*;

use super::behavior::Behavior;
use super::link::Lent;
use super::mind::Mind;

/// A tree that has been taken out of its component.
pub(crate) struct Loan {
    pub(super) entity: Entity,
    pub(super) mind: Option<Box<dyn Mind>>,
    pub(super) was_ticked: bool,
}

impl Lent for Vec<Loan> {
    fn hand_back(&mut self, world: &World) {
        for loan in self {
            if let Some(mind) = loan.mind.take()
                && let Some(behavior) = world.get::<Behavior>(loan.entity)
            {
                behavior.hand_back(mind);
            }
        }
    }
}
