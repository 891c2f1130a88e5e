//! A world that answers at random, and writes down each call of a step.

use std::time::Duration;

pub use pleach::nodes::Recovery;
use pleach::{Action, Children, Clock, Control, End, Rng, Status};
use serde::{Deserialize, Serialize};

/// The tick, the key of the step, and what was called.
pub type Call = (u64, u32, &'static str);

#[derive(Clone, Default)]
pub struct World {
    pub seed: u64,
    pub tick: u64,
    pub calls: Vec<Call>,
}

impl World {
    pub fn draw(&self, key: u32, choices: u8) -> u8 {
        fastrand::Rng::with_seed(self.seed << 40 | self.tick << 20 | u64::from(key)).u8(..choices)
    }

    pub fn flag(&self, key: u32, _tuning: u32) -> bool {
        self.draw(key + 1000, 5) > 0
    }

    pub fn score(&self, key: u32) -> f32 {
        f32::from(self.flag(key, 0))
    }

    pub fn note(&mut self, key: u32, _tuning: u32) {
        self.calls.push((self.tick, key, "do"));
    }

    pub fn step(&mut self, key: u32, tuning: u32) -> bool {
        self.note(key, tuning);
        self.draw(key, 5) > 0
    }
}

impl Clock for World {
    fn now(&self) -> Duration {
        Duration::from_secs(self.tick)
    }
}

impl Rng for World {
    fn next_u32(&mut self) -> u32 {
        u32::from(self.draw(2000, u8::MAX)) << 24
    }
}

#[derive(Serialize, Deserialize)]
pub struct Leaf {
    key: u32,
    holds: bool,
}

impl Leaf {
    pub fn new(key: u32, _tuning: u32) -> Self {
        Self { key, holds: false }
    }
}

impl Action<World> for Leaf {
    fn start(&mut self, world: &mut World) {
        world.calls.push((world.tick, self.key, "start"));
    }

    fn tick(&mut self, world: &mut World) -> Status {
        world.calls.push((world.tick, self.key, "tick"));
        let draw = world.draw(self.key, 9);
        self.holds = draw >= 6;
        match draw {
            0..=2 => Status::Success,
            3 => Status::Failure,
            _ => Status::Running,
        }
    }

    fn end(&mut self, world: &mut World, _: End) {
        world.calls.push((world.tick, self.key, "end"));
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
