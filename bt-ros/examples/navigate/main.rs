//! A tree from XML navigates on ROS 2, against simulated servers in a second process. The way is
//! blocked until the tree has cleared the costmap. Time comes from the simulator's `/clock`.

mod interfaces;
mod simulator;

use std::env;
use std::error::Error;
use std::process::{Command, Stdio};

use futures_executor::block_on;
use pleach::End;
use pleach::observe::{Observed, Recorder};
use pleach::xml::nav2::RecoveryNode;
use pleach::xml::xml_tree;
use pleach_ros::{ActionLeaf, Node, Options, Receive, ServiceLeaf, action_leaf, service_leaf};

use self::interfaces::{ClearCostmapService, ComputePathAction, FollowPathAction, Point};

action_leaf! {
    struct ComputePath {
        #[input] goal: Point,
        #[output] path: Option<Vec<Point>>,
    }
}

impl ActionLeaf for ComputePath {
    type Action = ComputePathAction;
    const SERVER_NAME: &str = "compute_path";

    fn goal(&self) -> Point {
        self.goal
    }

    fn on_result(&mut self, path: Vec<Point>) {
        self.path = Some(path);
    }
}

action_leaf! {
    struct FollowPath {
        #[input] path: Vec<Point>,
        #[output] error_code_id: Option<u16>,
    }
}

impl ActionLeaf for FollowPath {
    type Action = FollowPathAction;
    const SERVER_NAME: &str = "follow_path";

    fn goal(&self) -> Vec<Point> {
        self.path.clone()
    }

    fn on_feedback(&mut self, left: u32) {
        println!("{left} points to go");
    }

    fn on_result(&mut self, error_code: u16) {
        println!("the controller ended with code {error_code}");
        self.error_code_id = Some(error_code);
    }
}

service_leaf! {
    struct ClearCostmap {}
}

impl ServiceLeaf for ClearCostmap {
    type Service = ClearCostmapService;
    const SERVICE_NAME: &str = "clear_costmap";

    fn request(&self) {}

    fn on_response(&mut self, (): ()) -> bool {
        println!("the costmap is clear");
        true
    }
}

xml_tree! {
    tree Navigate(node: &mut Node) from "examples/navigate/navigate.xml" {
        nodes { GetPosition => Receive<Point> },
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut options = Options::from_env()?;
    options.localhost_only = true;
    if env::args().any(|argument| argument == "--simulator") {
        return simulator::run(&Node::with_options("simulator", &options)?);
    }
    let mut simulator =
        Command::new(env::current_exe()?).arg("--simulator").stdin(Stdio::piped()).spawn()?;

    options.use_sim_time = true;
    let mut node = Node::with_options("navigator", &options)?;
    let goal = Point { x: 4.0, y: 2.0, z: 0.0 };
    let mut tree = Observed::new(Navigate::new(), Recorder::new());
    tree.tree.keys.goal.set(goal);
    let end = block_on(node.driver().run(&mut tree, &mut node));
    simulator.wait()?;

    println!("\n{}", tree.observer.trace().timeline());
    assert_eq!((end, tree.tree.keys.position.get()), (End::Success, Some(&goal)));
    println!("arrived at {goal:?}");
    Ok(())
}
