//! A world that logs what its nodes do.

use std::time::Duration;

use pleach::xml::XmlNode;
use pleach::{Action, Clock, End, Status};

#[derive(Default)]
pub struct World {
    pub log: Vec<String>,
    pub now: Duration,
    /// How often each `Play` has been ticked.
    ticks: Vec<String>,
}

impl Clock for World {
    fn now(&self) -> Duration {
        self.now
    }
}

impl World {
    /// One step, 100 ms after the last: the log, and then the first letter of the status.
    pub fn step(&mut self, tree: &mut impl Action<Self>) -> String {
        let status = tree.tick(self);
        self.now += Duration::from_millis(100);
        self.log.push(format!("{status:?}")[..1].to_owned());
        self.take()
    }

    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.log).join(" ")
    }
}

/// The steps of a new tree, with `|` between them.
pub fn steps(mut tree: impl Action<World>, count: usize) -> String {
    let mut world = World::default();
    Vec::from_iter((0..count).map(|_| world.step(&mut tree))).join(" | ")
}

/// Gives the letters of its script in a circle, from run to run. `H` runs, and holds.
#[derive(XmlNode, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Play {
    #[input]
    id: String,
    #[input(default = "S")]
    script: String,
    holds: bool,
}

impl Action<World> for Play {
    fn tick(&mut self, world: &mut World) -> Status {
        let count = world.ticks.iter().filter(|id| **id == self.id).count();
        world.ticks.push(self.id.clone());
        world.log.push(self.id.clone());
        let letter = self.script.as_bytes()[count % self.script.len()];
        self.holds = letter == b'H';
        match letter {
            b'S' => Status::Success,
            b'F' => Status::Failure,
            _ => Status::Running,
        }
    }

    fn end(&mut self, world: &mut World, how: End) {
        if how == End::Halted {
            world.log.push(format!("-{}", self.id));
        }
    }

    fn holds(&self) -> bool {
        self.holds
    }
}

#[derive(XmlNode, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Say {
    #[input]
    text: String,
}

impl Action<World> for Say {
    fn tick(&mut self, world: &mut World) -> Status {
        world.log.push(self.text.clone());
        Status::Success
    }
}

/// Defines `Tree` as the tree `$id` of a file in `trees/`.
macro_rules! load {
    ($file:literal, $id:literal $(, $($options:tt)*)?) => {
        pleach::xml::xml_tree! {
            tree Tree(world: &mut $crate::stage::World) from $file { main = $id, $($($options)*)? }
        }
    };
}
pub(crate) use load;
