//! The example `navigate`, with its tree in BehaviorTree.CPP's XML: `navigate.xml`.
//!
//! ```sh
//! cargo run --example xml_navigate --features xml
//! cargo run --example xml_navigate --features xml -- --html run.html
//! cargo run --example xml_navigate --features xml -- --model       # the palette for Groot2
//! cargo run --example xml_navigate --features xml,live -- --live   # watch it in a browser
//! cargo run --example xml_navigate --features watch -- --file PATH # load a file, and follow edits to it
//! ```

#[cfg(feature = "watch")]
mod loaded;
mod nodes;
// The robot has some fields whose part the tree's keys play here.
#[allow(dead_code)]
#[path = "../navigate/world.rs"]
mod world;

use std::fs;
use std::ops::Range;
use std::process::ExitCode;
use std::time::Duration;

use pleach::drive::TickLoop;
use pleach::observe::{Observed, Recorder, Trace};
use pleach::xml::nav2::{PipelineSequence, RateController, RecoveryNode, RoundRobin};
use pleach::xml::{tree_nodes_model, xml_tree};
use pleach::{Action, End};

use crate::nodes::{ChoosePace, ClearCostmap, Drive, PlanPath, Say};
use crate::world::Robot;

xml_tree! {
    tree Navigate(robot: &mut Robot) from "examples/xml_navigate/navigate.xml" {
        nodes {
            GoalWasUpdated => if robot.goal_was_updated(),
            GoalIsNearby => if robot.goal_is_nearby(),
            PathIsValid => if robot.path_is_valid(),
            TruncatePath => do robot.truncate_path(),
            StepBack => do robot.move_to(robot.came_from),
        },
    }
}

const FOR_A_WHILE: Range<Duration> = Duration::from_secs(1)..Duration::from_secs(8);

/// A robot at `S`, and a tree that takes it to `G`.
fn mission() -> (Navigate, Robot) {
    let robot = Robot::new(&[
        "###############",
        "#S.....#......#",
        "#......#......#",
        "#......T......#",
        "#......#.....G#",
        "###############",
    ]);
    let mut tree = Navigate::new();
    tree.keys.goal.set(robot.goal);
    tree.keys.planner_failed.set(false);
    tree.keys.controller_failed.set(false);
    (tree, robot)
}

/// A trolley stands at `T` for some of the time.
fn drive(
    driver: &mut TickLoop,
    tree: impl Action<Robot>,
    robot: &mut Robot,
    trolley_stays: Range<Duration>,
) -> End {
    let report = driver.run_with(tree, robot, |robot, _| {
        robot.trolley_is_there = trolley_stays.contains(&robot.now);
        robot.scan();
    });
    report.end
}

fn simulate(trolley_stays: Range<Duration>) -> (End, Robot, Trace) {
    let ((tree, mut robot), mut recorder) = (mission(), Recorder::new());
    let tree = Observed::new(tree, &mut recorder);
    let end = drive(&mut TickLoop::hz(10).simulated(), tree, &mut robot, trolley_stays);
    (end, robot, recorder.trace())
}

fn tell(page: Option<&str>) -> Result<(), String> {
    let (end, robot, trace) = simulate(FOR_A_WHILE);
    println!("{}{end:?}", robot.story);
    if let Some(path) = page {
        fs::write(path, trace.html().to_string())
            .map_err(|error| format!("cannot write {path}: {error}"))?;
        println!("Wrote {path}. Open it in a browser.");
    }
    Ok(())
}

/// Repeats the mission in real time, until the program is ended.
#[cfg(feature = "live")]
fn serve() -> Result<(), String> {
    use pleach::observe::live::Server;

    let server = Server::start().map_err(|error| error.to_string())?;
    println!("Open {} in a browser. Ctrl+C ends the program.", server.url());
    let mut driver = TickLoop::hz(10);
    let mut watcher = server.watch("navigate").pausing(driver.remote());
    loop {
        let (tree, mut robot) = mission();
        drive(&mut driver, Observed::new(tree, &mut watcher), &mut robot, FOR_A_WHILE);
    }
}

#[cfg(not(feature = "live"))]
fn serve() -> Result<(), String> {
    Err("`--live` needs a feature: write `--features xml,live` before the `--`".to_owned())
}

fn run(flags: &[String]) -> Result<(), String> {
    match flags {
        [] => tell(None)?,
        [flag, path] if flag == "--html" => tell(Some(path))?,
        [flag] if flag == "--model" => print!("{}", tree_nodes_model::<Navigate>()),
        [flag] if flag == "--live" => serve()?,
        #[cfg(feature = "watch")]
        [flag, path] if flag == "--file" => {
            loaded::follow(path).map_err(|error| error.to_string())?
        }
        #[cfg(not(feature = "watch"))]
        [flag, _] if flag == "--file" => {
            return Err(
                "`--file` needs a feature: write `--features watch` before the `--`".to_owned()
            );
        }
        _ => {
            return Err(
                "usage: xml_navigate [--html FILE | --model | --live | --file PATH]".to_owned()
            );
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let outcome = run(&Vec::from_iter(std::env::args().skip(1)));
    outcome
        .inspect_err(|message| eprintln!("{message}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recoveries(robot: &Robot) -> [usize; 3] {
        ["spins", "waits", "backs up"].map(|it| robot.story.matches(it).count())
    }

    #[test]
    fn the_robot_replans_recovers_and_arrives() {
        let (end, robot, _) = simulate(FOR_A_WHILE);
        assert_eq!((end, recoveries(&robot)), (End::Success, [1, 1, 0]));
        assert_eq!(robot.story.lines().last(), Some("12.6 s at 13,4: arrives"));
    }

    #[cfg(feature = "watch")]
    #[test]
    fn the_file_tells_the_same_story_when_it_is_loaded() {
        let mission = loaded::registry().load("examples/xml_navigate/navigate.xml").unwrap();
        let (tree, mut robot) = loaded::begin(&mission).unwrap();
        drive(&mut TickLoop::hz(10).simulated(), tree, &mut robot, FOR_A_WHILE);
        assert_eq!(robot.story, simulate(FOR_A_WHILE).1.story);
    }

    #[test]
    fn the_leaves_that_take_time_say_why_they_fail() {
        let (.., trace) = simulate(FOR_A_WHILE);
        let reasons =
            Vec::from_iter(trace.ticks().iter().flat_map(|it| it.reasons()).map(|it| it.1));
        assert!(reasons.contains(&"the path is blocked after 6,3"), "{reasons:?}");
        assert!(reasons.contains(&"no path leads to 13,4"), "{reasons:?}");
    }

    #[test]
    fn the_robot_gives_up_once_it_has_tried_every_recovery() {
        let (end, robot, _) = simulate(Duration::ZERO..Duration::MAX);
        assert_eq!((end, recoveries(&robot)), (End::Failure, [1, 1, 1]));
    }
}
