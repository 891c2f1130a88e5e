//! The same mission from a file that is read, and followed, while the program runs.

use std::error::Error;
use std::thread;
use std::time::Duration;

use pleach::Status;
use pleach::observe::Observer;
use pleach::xml::load::{KeyError, LoadedTree, Mission, Registry};

use crate::FOR_A_WHILE;
use crate::nodes::{ChoosePace, ClearCostmap, Drive, PlanPath, Say};
use crate::world::{Cell, Robot};

const PERIOD: Duration = Duration::from_millis(100);

pub fn registry() -> Registry<Robot> {
    let mut nodes = Registry::new();
    nodes.nav2().action::<ChoosePace>("ChoosePace").action::<ClearCostmap>("ClearCostmap");
    nodes.action::<Drive>("Drive").action::<PlanPath>("PlanPath").action::<Say>("Say");
    nodes.key::<Cell>("goal").key::<bool>("planner_failed").key::<bool>("controller_failed");
    nodes.condition("GoalWasUpdated", Robot::goal_was_updated);
    nodes.condition("GoalIsNearby", Robot::goal_is_nearby);
    nodes.condition("PathIsValid", Robot::path_is_valid);
    nodes.work("TruncatePath", Robot::truncate_path);
    nodes.work("StepBack", |robot| robot.move_to(robot.came_from));
    nodes
}

pub fn begin(mission: &Mission<Robot>) -> Result<(LoadedTree<Robot>, Robot), KeyError> {
    let (mut tree, (_, robot)) = (mission.tree(), crate::mission());
    tree.set("goal", robot.goal)?;
    tree.set("planner_failed", false)?;
    tree.set("controller_failed", false)?;
    Ok((tree, robot))
}

#[cfg(feature = "live")]
pub fn follow(path: &str) -> Result<(), Box<dyn Error>> {
    let server = pleach::observe::live::Server::start()?;
    println!("Open {} in a browser.", server.url());
    repeat(path, Some(server.watch("navigate")))
}

#[cfg(not(feature = "live"))]
pub fn follow(path: &str) -> Result<(), Box<dyn Error>> {
    repeat(path, None::<pleach::observe::Recorder>)
}

/// Repeats the mission in real time, until the program is ended.
fn repeat(path: &str, mut observer: Option<impl Observer>) -> Result<(), Box<dyn Error>> {
    let mut watcher = registry().watch(path)?;
    println!("Edit {path} while the robot drives. Ctrl+C ends the program.");
    loop {
        let ((mut tree, mut robot), mut status) = (begin(watcher.mission())?, Status::Running);
        while status == Status::Running {
            match watcher.update(&mut tree) {
                Ok(true) => println!("Reloaded."),
                Ok(false) => {}
                Err(error) => eprintln!("{error}"),
            }
            robot.trolley_is_there = FOR_A_WHILE.contains(&robot.now);
            robot.scan();
            status = tree.tick_observed(&mut robot, &mut observer);
            print!("{}", std::mem::take(&mut robot.story));
            thread::sleep(PERIOD);
            robot.now += PERIOD;
        }
    }
}
