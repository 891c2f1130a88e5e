//! What the robot can do. Each tick moves it one step.

use pleach::observe::Description;
use pleach::{Action, End, Status};

use crate::planner::Item;
use crate::robot::{Board, FULL};

const FULL_REACH: u32 = 4;

fn until(is_done: bool) -> Status {
    if is_done { Status::Success } else { Status::Running }
}

pub struct Drive {
    goal: u32,
    metres_left: u32,
}

impl Drive {
    pub fn to(goal: u32) -> Self {
        Self { goal, metres_left: 0 }
    }
}

impl Action<Board> for Drive {
    fn tick(&mut self, robot: &mut Board) -> Status {
        assert_eq!(robot.reach, 0, "the arm would hit a shelf");
        if robot.position != self.goal {
            robot.position = self.goal.clamp(robot.position.saturating_sub(1), robot.position + 1);
            robot.battery -= 1;
        }
        self.metres_left = robot.position.abs_diff(self.goal);
        until(self.metres_left == 0)
    }

    fn describe(&self, description: &mut Description<'_>) {
        description.value("metres left", self.metres_left);
    }
}

/// Leaves the arm out, however it ends.
pub struct Pick(Item);

impl Pick {
    pub fn new(item: Item) -> Self {
        Self(item)
    }
}

impl Action<Board> for Pick {
    fn tick(&mut self, robot: &mut Board) -> Status {
        if robot.reach < FULL_REACH {
            robot.reach += 1;
            robot.battery -= 1;
        }
        until(robot.reach == FULL_REACH && !robot.gripper_sticks)
    }

    fn end(&mut self, robot: &mut Board, how: End) {
        robot.gripper_sticks = false;
        let verb = if how == End::Success { "picks" } else { "stops reaching for" };
        robot.say(format_args!("{verb} the {}", self.0.name));
        robot.tote.extend((how == End::Success).then_some(self.0));
    }
}

pub struct Fold;

impl Action<Board> for Fold {
    fn tick(&mut self, robot: &mut Board) -> Status {
        robot.reach = robot.reach.saturating_sub(1);
        until(robot.reach == 0)
    }

    fn end(&mut self, robot: &mut Board, _: End) {
        robot.say("folds its arm");
    }
}

/// Runs until it is halted.
pub struct Charge;

impl Action<Board> for Charge {
    fn start(&mut self, robot: &mut Board) {
        robot.is_charging = true;
        robot.say("docks");
    }

    fn tick(&mut self, robot: &mut Board) -> Status {
        robot.battery = FULL.min(robot.battery + 5);
        Status::Running
    }

    fn end(&mut self, robot: &mut Board, _: End) {
        robot.is_charging = false;
        robot.say("leaves the dock");
    }
}
