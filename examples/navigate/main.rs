//! A tree with the structure of the default one in Nav2, the navigation stack of ROS 2.
//!
//! The robot replans once a second while it follows its path. A trolley blocks the only door, the
//! robot works through its recoveries until the trolley has gone, and then it arrives. Nav2's four
//! control nodes come from `pleach::nodes`.

mod actions;
mod world;

use std::ops::Range;
use std::time::Duration;

use pleach::drive::TickLoop;
use pleach::nodes::{Pipeline, Recovery, RoundRobin, Throttle};
use pleach::{End, tree};

use crate::actions::{BackUp, ComputePath, FollowPath, Spin};
use crate::world::{Costmap, Robot};

tree! {
    tree NavigateToPose(robot: &mut Robot) {
        "navigate, or recover": @Recovery(6) {
            "navigate with replanning": @Pipeline {
                "select controller": do robot.select_controller(),
                @Throttle(1s) {
                    "plan": @Recovery(1) {
                        Fallback {
                            "the path will do": ReactiveSequence {
                                Invert { if robot.goal_was_updated() },
                                if robot.goal_is_nearby(),
                                do robot.truncate_path(),
                                if robot.path_is_valid(),
                            },
                            "compute path": run ComputePath::default(),
                        },
                        Sequence {
                            if robot.planner_failed,
                            do robot.clear(Costmap::Global),
                        },
                    }
                },
                "follow": @Recovery(1) {
                    "follow path": run FollowPath::default(),
                    Sequence {
                        if robot.controller_failed,
                        do robot.clear(Costmap::Local),
                    },
                },
            },
            Sequence {
                "would a recovery help?": Fallback {
                    if robot.controller_failed,
                    if robot.planner_failed,
                },
                ReactiveFallback {
                    if robot.goal_was_updated(),
                    "recoveries": @RoundRobin {
                        "clear costmaps": Sequence {
                            do robot.clear(Costmap::Local),
                            do robot.clear(Costmap::Global),
                        },
                        "spin": run Spin::default(),
                        "wait": Sequence { do robot.say("waits"), Wait(5s) },
                        "back up": run BackUp::default(),
                    },
                },
            },
        }
    }
}

/// Drives from `S` to `G`, with a trolley standing at `T` for some of the time.
fn navigate(trolley_stays: Range<Duration>) -> (End, Robot) {
    let mut robot = Robot::new(&[
        "###############",
        "#S.....#......#",
        "#......#......#",
        "#......T......#",
        "#......#.....G#",
        "###############",
    ]);
    let mut driver = TickLoop::hz(10).simulated();
    let report = driver.run_with(NavigateToPose::new(), &mut robot, |robot, _| {
        robot.trolley_is_there = trolley_stays.contains(&robot.now);
        robot.scan();
    });
    (report.end, robot)
}

const FOR_A_WHILE: Range<Duration> = Duration::from_secs(1)..Duration::from_secs(8);

fn main() {
    let (end, robot) = navigate(FOR_A_WHILE);
    println!("{}{end:?}", robot.story);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_robot_replans_recovers_and_arrives() {
        let expected = "\
00.2 s at  1,1: plans 15 steps
01.4 s at  2,3: plans 12 steps
02.4 s at  6,3: is blocked
02.4 s at  6,3: clears the local costmap
02.4 s at  6,3: is blocked
02.4 s at  6,3: clears the local costmap
02.4 s at  6,3: clears the global costmap
02.6 s at  6,3: finds no path
02.6 s at  6,3: clears the global costmap
02.8 s at  6,3: finds no path
02.8 s at  6,3: spins
04.0 s at  6,3: finds no path
04.0 s at  6,3: clears the global costmap
04.2 s at  6,3: finds no path
04.2 s at  6,3: waits
09.4 s at  6,3: finds no path
09.4 s at  6,3: clears the global costmap
09.6 s at  6,3: plans 8 steps
09.6 s at  6,3: is blocked
09.6 s at  6,3: clears the local costmap
10.8 s at  8,4: plans 5 steps
12.6 s at 13,4: arrives
";
        let (end, robot) = navigate(FOR_A_WHILE);
        assert_eq!(robot.story, expected);
        assert_eq!((end, robot.position), (End::Success, robot.goal));
    }

    #[test]
    fn the_robot_gives_up_once_it_has_tried_every_recovery() {
        let (end, robot) = navigate(Duration::ZERO..Duration::MAX);
        let recoveries = ["spins", "waits", "backs up"].map(|it| robot.story.matches(it).count());
        assert_eq!((end, recoveries), (End::Failure, [1, 1, 1]));
    }
}
