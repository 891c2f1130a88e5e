//! Smaller cousins of Nav2's interfaces.

use pleach_ros::{ActionType, MessageType, ServiceType, Time};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

impl MessageType for Point {
    const NAME: &str = "geometry_msgs/msg/Point";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clock(pub Time);

impl MessageType for Clock {
    const NAME: &str = "rosgraph_msgs/msg/Clock";
}

pub struct ComputePathAction;

impl ActionType for ComputePathAction {
    const NAME: &str = "demo_msgs/action/ComputePath";
    type Goal = Point;
    type Result = Vec<Point>;
    type Feedback = ();
}

pub struct FollowPathAction;

impl ActionType for FollowPathAction {
    const NAME: &str = "demo_msgs/action/FollowPath";
    type Goal = Vec<Point>;
    /// An error code, or 0.
    type Result = u16;
    /// How many points are left.
    type Feedback = u32;
}

pub struct ClearCostmapService;

impl ServiceType for ClearCostmapService {
    const NAME: &str = "std_srvs/srv/Empty";
    type Request = ();
    type Response = ();
}
