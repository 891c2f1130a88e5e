//! The four runs, and the loop that ticks a tree and records it.

use std::fmt::Display;
use std::str::FromStr;

use pleach::observe::{Event, Observer, Recorder, Tick, Trace};
use pleach::shape::{Role, Shape};
use pleach::{Status, Tree};

use crate::robot::{Grip, Robot};
use crate::trees::{PickAndPlace, WithEmergencyStop, WithRecovery};

/// While the arm carries the mug to the bin.
const BUTTON_PRESSED_ON_TICK: u32 = 35;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Run {
    #[default]
    Slip,
    GiveUp,
    Recovery,
    Stop,
}

pub struct Outcome {
    pub shape: &'static Shape,
    pub status: Status,
    pub robot: Robot,
    pub trace: Trace,
    /// A line for each tick.
    pub log: Vec<String>,
}

impl FromStr for Run {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::NAMED.into_iter().find(|&(other, _)| other == name);
        found.map(|(_, run)| run).ok_or_else(|| format!("there is no run called `{name}`"))
    }
}

impl Run {
    pub const NAMED: [(&str, Self); 4] = [
        ("slip", Self::Slip),
        ("give-up", Self::GiveUp),
        ("recovery", Self::Recovery),
        ("stop", Self::Stop),
    ];

    /// Makes the run under an observer, which `after_tick` gets to use between ticks.
    pub fn play<O: Observer>(
        self,
        observer: &mut O,
        after_tick: impl FnMut(&mut O, &Robot),
    ) -> (&'static Shape, Status, Robot) {
        match self {
            Self::Slip => self.drive(PickAndPlace::new(), Grip::SlipsOnce, observer, after_tick),
            Self::GiveUp => {
                self.drive(PickAndPlace::new(), Grip::AlwaysSlips, observer, after_tick)
            }
            Self::Recovery => self.drive(WithRecovery::new(), Grip::Wedged, observer, after_tick),
            Self::Stop => self.drive(WithEmergencyStop::new(), Grip::Firm, observer, after_tick),
        }
    }

    /// Ticks until the tree has a result. A real robot would wait for its next cycle between ticks.
    fn drive<O: Observer>(
        self,
        mut tree: impl Tree<Robot>,
        grip: Grip,
        observer: &mut O,
        mut after_tick: impl FnMut(&mut O, &Robot),
    ) -> (&'static Shape, Status, Robot) {
        let mut robot = Robot::new(grip);
        let (mut number, mut status) = (0, Status::Running);
        while status == Status::Running {
            number += 1;
            robot.emergency_stop = self == Self::Stop && number >= BUTTON_PRESSED_ON_TICK;
            status = tree.tick_observed(&mut robot, &mut *observer);
            robot.carry_mug();
            after_tick(observer, &robot);
        }
        (tree.shape(), status, robot)
    }

    pub fn simulate(self) -> Outcome {
        let (mut recorder, mut readings) = (Recorder::new(), Vec::new());
        let (shape, status, robot) = self.play(&mut recorder, |recorder, robot| {
            write_notes(robot, |name, value| recorder.annotate(name, value));
            readings.push(format!("{}  {:7}", robot.arm.position, robot.hand));
        });

        let trace = recorder.trace();
        let line = |(reading, tick): (&String, &Tick)| {
            format!("{:4}  {reading}  {}", tick.number(), narrate(shape, tick))
        };
        let log = readings.iter().zip(trace.ticks()).map(line).collect();
        Outcome { shape, status, robot, trace, log }
    }
}

/// What the viewer shows beside the tree.
pub fn write_notes(robot: &Robot, mut note: impl FnMut(&str, &dyn Display)) {
    note("arm", &robot.arm.position);
    note("motors", if robot.arm.motors_on { &"on" } else { &"off" });
    note("hand", &robot.hand);
    note("mug", &robot.whereabouts_of_mug());
    match robot.mug_pose {
        Some(pose) => note("mug seen at", &pose),
        None => note("mug seen at", &"unknown"),
    }
    if robot.emergency_stop {
        note("emergency stop", &"pressed");
    }
}

/// What each leaf did in a tick.
fn narrate(shape: &'static Shape, tick: &Tick) -> String {
    let phrases = tick.events().iter().filter_map(|&(id, event)| {
        let node = shape.node(id)?;
        let news = match (node.kind().role(), event) {
            (Role::Condition, Event::Returned(Status::Success)) => " yes",
            (Role::Condition, Event::Returned(Status::Failure)) => " no",
            (Role::Action, Event::Returned(Status::Running)) => "...",
            (Role::Action, Event::Returned(Status::Success)) => ": done",
            (Role::Action, Event::Returned(Status::Failure)) => ": failed",
            (Role::Action, Event::Halted { .. }) => ": halted",
            _ => return None,
        };
        Some(format!("{}{news}", node.label()))
    });
    phrases.collect::<Vec<_>>().join(", ")
}
