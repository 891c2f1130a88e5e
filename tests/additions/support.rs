//! Values to bind, and actions that give or take them.

use std::cell::Cell;
use std::fmt::Display;

use pleach::{Action, Clock, End, Produces, Rng, Status};

pub use crate::rig::*;

impl World {
    pub fn step(&self) -> u32 {
        self.now().as_millis() as u32 / 100
    }

    /// A digit for each step, or `-` for none.
    pub fn at(&self, script: &str) -> Option<u32> {
        digit(script, self.step())
    }

    /// A digit for each call, as from a queue.
    pub fn next(&mut self, script: &str) -> Option<u32> {
        thread_local!(static TAKEN: Cell<u32> = const { Cell::new(0) });
        digit(script, TAKEN.replace(TAKEN.get() + 1))
    }

    pub fn score(&self, script: &str) -> f32 {
        self.at(script).unwrap_or(0) as f32
    }
}

fn digit(script: &str, index: u32) -> Option<u32> {
    script.chars().cycle().nth(index as usize)?.to_digit(10)
}

/// Always the middle of the range.
impl Rng for World {
    fn next_u32(&mut self) -> u32 {
        log("draw".to_owned());
        1 << 31
    }
}

pub fn saw(value: impl Display) {
    log(format!("saw {value}"));
}

/// A condition that shows when it is evaluated.
pub fn told(number: u32, truth: bool) -> bool {
    saw(number);
    truth
}

#[derive(Clone)]
pub struct Parcel(pub u32);

impl Drop for Parcel {
    fn drop(&mut self) {
        log(format!("drop {}", self.0));
    }
}

pub struct Order {
    pub id: u32,
    pub parcel: Parcel,
}

/// Counts its parcel up to two.
pub struct Stamp;

impl Action<Parcel> for Stamp {
    fn tick(&mut self, parcel: &mut Parcel) -> Status {
        parcel.0 += 1;
        if parcel.0 == 2 { Success } else { Running }
    }
}

/// Holds for so many ticks, and shows its context in each.
pub struct Brake(pub u32);

impl Action<u32> for Brake {
    fn tick(&mut self, seen: &mut u32) -> Status {
        log(format!("brake {seen}"));
        self.0 -= 1;
        Running
    }

    fn holds(&self) -> bool {
        self.0 > 0
    }
}

/// The action `find`, with a value to give.
pub struct Find<T = u32>(Act, Option<T>);

impl<T> Find<T> {
    pub fn new(script: &'static str, value: Option<T>) -> Self {
        Self(Act::new("find", script), value)
    }
}

impl<T> Action<World> for Find<T> {
    fn start(&mut self, world: &mut World) {
        self.0.start(world);
    }

    fn tick(&mut self, world: &mut World) -> Status {
        self.0.tick(world)
    }

    fn end(&mut self, world: &mut World, how: End) {
        self.0.end(world, how);
    }

    fn holds(&self) -> bool {
        self.0.holds()
    }

    fn wind_down(&mut self, world: &mut World) -> Status {
        self.0.wind_down(world)
    }
}

impl<T> Produces<T> for Find<T> {
    fn take(&mut self) -> Option<T> {
        log("take".to_owned());
        self.1.take()
    }
}
