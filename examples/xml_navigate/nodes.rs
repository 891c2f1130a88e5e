//! The leaves that have ports.

use std::str::FromStr;
use std::time::Duration;

use pleach::observe::Description;
use pleach::xml::XmlNode;
use pleach::{Action, Status};

use crate::world::{Costmap, Robot};

const PLANNING_TIME: Duration = Duration::from_millis(200);

#[derive(XmlNode)]
pub struct ChoosePace {
    /// How long a step takes far from the goal.
    #[input]
    cruise_ms: u64,
    /// How long it takes near the goal.
    #[input]
    approach_ms: u64,
    #[output]
    step_ms: Option<u64>,
}

impl Action<Robot> for ChoosePace {
    fn tick(&mut self, robot: &mut Robot) -> Status {
        self.step_ms = Some(if robot.goal_is_nearby() { self.approach_ms } else { self.cruise_ms });
        Status::Success
    }
}

#[derive(XmlNode)]
pub struct PlanPath {
    /// Column and row.
    #[input]
    goal: (i32, i32),
    ready_at: Duration,
    has_failed: bool,
}

impl Action<Robot> for PlanPath {
    fn start(&mut self, robot: &mut Robot) {
        self.ready_at = robot.now + PLANNING_TIME;
    }

    fn tick(&mut self, robot: &mut Robot) -> Status {
        robot.goal = self.goal;
        if robot.now < self.ready_at {
            return Status::Running;
        }
        self.has_failed = !robot.plan();
        Status::from(!self.has_failed)
    }

    fn describe(&self, description: &mut Description<'_>) {
        if self.has_failed {
            let (column, row) = self.goal;
            description.reason(format_args!("no path leads to {column},{row}"));
        }
    }
}

#[derive(XmlNode)]
pub struct Drive {
    /// Follows its key while the robot drives.
    #[input]
    step_ms: u64,
    last_step: Duration,
    blocked_at: Option<(i32, i32)>,
}

impl Action<Robot> for Drive {
    fn start(&mut self, robot: &mut Robot) {
        self.last_step = robot.now;
    }

    fn tick(&mut self, robot: &mut Robot) -> Status {
        let Some(next) = robot.next_free_cell() else {
            robot.say("is blocked");
            self.blocked_at = Some(robot.position);
            return Status::Failure;
        };
        if robot.now >= self.last_step + Duration::from_millis(self.step_ms) {
            self.last_step = robot.now;
            robot.move_to(next);
        }
        if robot.position != robot.goal {
            return Status::Running;
        }
        robot.say("arrives");
        Status::Success
    }

    fn describe(&self, description: &mut Description<'_>) {
        if let Some((column, row)) = self.blocked_at {
            description.reason(format_args!("the path is blocked after {column},{row}"));
        }
    }
}

#[derive(XmlNode)]
pub struct ClearCostmap {
    /// `local` or `global`.
    #[input]
    which: Costmap,
}

impl Action<Robot> for ClearCostmap {
    fn tick(&mut self, robot: &mut Robot) -> Status {
        robot.clear(self.which);
        Status::Success
    }
}

/// Lets the file write a costmap as a word.
impl FromStr for Costmap {
    type Err = ();

    fn from_str(word: &str) -> Result<Self, ()> {
        match word {
            "local" => Ok(Self::Local),
            "global" => Ok(Self::Global),
            _ => Err(()),
        }
    }
}

#[derive(XmlNode)]
pub struct Say {
    #[input]
    text: String,
}

impl Action<Robot> for Say {
    fn tick(&mut self, robot: &mut Robot) -> Status {
        robot.say(&self.text);
        Status::Success
    }
}
