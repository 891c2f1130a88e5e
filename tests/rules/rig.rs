//! Scripted leaves, and a driver that checks each step's calls.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Duration;

pub use pleach::Status::{Failure, Running, Success};
pub use pleach::tree;
use pleach::{Action, Clock, End, Status, Wake};

#[derive(Default)]
pub struct World {
    step: u32,
    turns: HashMap<&'static str, usize>,
}

thread_local! {
    /// Not in the world, so that a drop can be among them.
    static CALLS: RefCell<Vec<String>> = RefCell::default();
}

pub fn log(call: String) {
    CALLS.with_borrow_mut(|calls| calls.push(call));
}

/// Those since the last time.
pub fn calls() -> String {
    CALLS.take().join(", ")
}

impl World {
    /// A condition, with a `T` or an `F` for each step. The script is read in a circle.
    pub fn is(&self, script: &str) -> bool {
        script.as_bytes()[self.step as usize % script.len()] == b'T'
    }
}

/// Each step takes 100 ms.
impl Clock for World {
    fn now(&self) -> Duration {
        Duration::from_millis(100) * self.step
    }
}

/// An action that takes the next letter of its script whenever it is ticked or wound down: `S`,
/// `F`, `R`, or `H` to run and hold. The script goes on from one run to the next, in a circle.
pub struct Act {
    name: &'static str,
    script: &'static str,
    holds: bool,
}

impl Act {
    pub fn new(name: &'static str, script: &'static str) -> Self {
        Self { name, script, holds: false }
    }

    fn log(&self, call: &str) {
        log(format!("{call} {}", self.name));
    }

    fn advance(&mut self, world: &mut World, call: &str) -> Status {
        self.log(call);
        let turn = world.turns.entry(self.name).or_default();
        let letter = self.script.as_bytes()[*turn % self.script.len()];
        *turn += 1;
        self.holds = letter == b'H';
        match letter {
            b'S' => Success,
            b'F' => Failure,
            _ => Running,
        }
    }
}

impl Action<World> for Act {
    fn start(&mut self, _: &mut World) {
        self.log("start");
    }

    fn tick(&mut self, world: &mut World) -> Status {
        self.advance(world, "tick")
    }

    fn end(&mut self, _: &mut World, how: End) {
        let call = match how {
            End::Success => "succeeded",
            End::Failure => "failed",
            End::Halted => "halted",
        };
        self.log(call);
    }

    fn holds(&self) -> bool {
        self.holds
    }

    fn wind_down(&mut self, world: &mut World) -> Status {
        self.advance(world, "wind")
    }
}

/// A tree in its world. Each step is told the calls to expect.
pub struct Rig<T> {
    tree: T,
    world: World,
}

impl<T: Action<World>> Rig<T> {
    pub fn new(tree: T) -> Self {
        CALLS.take();
        Self { tree, world: World::default() }
    }

    #[track_caller]
    pub fn tick(&mut self, calls: &str, status: Status) -> &mut Self {
        assert_eq!(self.step(T::tick), (calls.to_owned(), status));
        self
    }

    #[track_caller]
    pub fn wind_down(&mut self, calls: &str, status: Status) -> &mut Self {
        assert_eq!(self.step(T::wind_down), (calls.to_owned(), status));
        self
    }

    #[track_caller]
    pub fn halt(&mut self, calls: &str) -> &mut Self {
        assert_eq!(self.step(|tree, world| tree.end(world, End::Halted)).0, calls);
        self
    }

    #[track_caller]
    pub fn wakes(&mut self, wake: Wake) -> &mut Self {
        assert_eq!(self.tree.wake(), wake);
        self
    }

    fn step<R>(&mut self, step: impl FnOnce(&mut T, &mut World) -> R) -> (String, R) {
        let result = step(&mut self.tree, &mut self.world);
        self.world.step += 1;
        (calls(), result)
    }
}
