//! A planner, a controller, a costmap and a clock. Each action server is a tree.

use std::error::Error;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{io, thread};

use futures_executor::block_on;
use pleach::{Blackboard, End, tree};
use pleach_ros::{ActionServer, Driver, Node, Time};

use crate::interfaces::{ClearCostmapService, Clock, ComputePathAction, FollowPathAction, Point};

const BLOCKED: u16 = 105;

struct World {
    position: Point,
    has_obstacle: bool,
}

static WORLD: Mutex<World> =
    Mutex::new(World { position: Point { x: 0.0, y: 0.0, z: 0.0 }, has_obstacle: true });

/// Moves the robot, unless the obstacle is in the way.
fn step_to(point: Point) -> bool {
    let mut world = WORLD.lock().unwrap();
    let is_free = !world.has_obstacle || point.x < 2.0;
    if is_free {
        world.position = point;
    }
    is_free
}

tree! {
    /// The context has the points that are left, with the next one last.
    tree Follow(path: &mut Blackboard<Vec<Point>>) {
        While(let Some(point: Point) = path.pop()) { Sequence { Wait(100ms), do step_to(point) } }
    }
}

async fn plan(mut server: ActionServer<ComputePathAction>, mut driver: Driver) {
    while let Some(goal) = server.next_goal(&mut driver).await {
        let from = WORLD.lock().unwrap().position;
        let between = |from: f64, to: f64, part: f64| from * (1.0 - part) + to * part;
        let point = |part| Point {
            x: between(from.x, goal.x, part),
            y: between(from.y, goal.y, part),
            z: 0.0,
        };
        let path = [0.25, 0.5, 0.75, 1.0].map(point).to_vec();
        goal.finish(End::Success, path);
    }
}

async fn control(mut server: ActionServer<FollowPathAction>, mut driver: Driver) {
    while let Some(goal) = server.next_goal(&mut driver).await {
        let mut path = Blackboard::new(Vec::from_iter(goal.iter().rev().copied()));
        let end =
            goal.run(&mut driver, Follow::new(), &mut path, |_, path| path.len() as u32).await;
        goal.finish(end, if end == End::Failure { BLOCKED } else { 0 });
    }
}

/// Runs until standard input is closed.
pub fn run(node: &Node) -> Result<(), Box<dyn Error>> {
    let _costmap = node.serve::<ClearCostmapService>("costmap/clear", |()| {
        WORLD.lock().unwrap().has_obstacle = false;
    })?;
    let planner = plan(node.action_server("compute_path")?, node.driver());
    let controller = control(node.action_server("follow_path")?, node.driver());
    thread::spawn(|| block_on(planner));
    thread::spawn(|| block_on(controller));

    let (clock, position) = (node.publisher("/clock")?, node.publisher("position")?);
    let (start, input) = (Instant::now(), thread::spawn(|| io::read_to_string(io::stdin())));
    while !input.is_finished() {
        // This world is an hour old, and runs at half speed.
        let now = Duration::from_secs(3600) + start.elapsed() / 2;
        clock.publish(Clock(Time { sec: now.as_secs() as i32, nanosec: now.subsec_nanos() }))?;
        let world = WORLD.lock().unwrap();
        position.publish(world.position)?;
        drop(world);
        thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}
