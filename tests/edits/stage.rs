//! A world that answers at random, and leaves that check how they are called.

use std::time::Duration;

use pleach::{Action, Children, Clock, Control, Status};
use serde::{Deserialize, Serialize};

#[derive(Clone)]
pub struct World {
    pub seed: u64,
    pub tick: u64,
}

impl World {
    fn draw(&self, key: u32, choices: u8) -> u8 {
        fastrand::Rng::with_seed(self.seed << 40 | self.tick << 20 | u64::from(key)).u8(..choices)
    }

    pub fn flag(&self, key: u32, _variant: u32) -> bool {
        self.draw(key, 6) > 0
    }
}

impl Clock for World {
    fn now(&self) -> Duration {
        Duration::from_millis(100 * self.tick)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Leaf {
    key: u32,
    holds: bool,
}

impl Leaf {
    pub fn new(key: u32, _variant: u32) -> Self {
        Self { key, holds: false }
    }
}

impl Action<World> for Leaf {
    fn tick(&mut self, world: &mut World) -> Status {
        let draw = world.draw(self.key, 8);
        self.holds = draw == 7;
        match draw {
            0..=2 => Status::Success,
            3 => Status::Failure,
            _ => Status::Running,
        }
    }

    fn holds(&self) -> bool {
        self.holds
    }
}

/// Takes its children in turn, one in a run.
#[derive(Serialize, Deserialize)]
pub struct Rota(u8);

impl Rota {
    pub fn new() -> Self {
        Self(0)
    }
}

impl Control<World> for Rota {
    fn start(&mut self, _: &mut World) {
        self.0 = self.0.wrapping_add(1);
    }

    fn tick(&mut self, world: &mut World, children: &mut impl Children<World>) -> Status {
        children.tick(usize::from(self.0) % children.len(), world)
    }
}
