//! How Rust types stand for ROS 2's interfaces.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// What can travel: a struct with the fields of the ROS 2 definition, in the same order.
///
/// Derive `Clone`, `Debug`, `PartialEq`, `Serialize` and `Deserialize`. A definition without fields
/// is `()`, or a unit struct.
pub trait Data:
    Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static
{
}

impl<T> Data for T where
    T: Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static
{
}

/// The type of a topic.
pub trait MessageType: Data {
    /// As ROS 2's tools write it: `geometry_msgs/msg/Twist`.
    const NAME: &str;
}

/// The type of a service.
pub trait ServiceType: 'static {
    /// As ROS 2's tools write it: `std_srvs/srv/Trigger`.
    const NAME: &str;
    /// What the client sends.
    type Request: Data;
    /// What the server answers.
    type Response: Data;
}

/// The type of an action.
pub trait ActionType: 'static {
    /// As ROS 2's tools write it: `nav2_msgs/action/Spin`.
    const NAME: &str;
    /// What the client asks for.
    type Goal: Data;
    /// What the server says at the end.
    type Result: Data;
    /// What the server says on the way.
    type Feedback: Data;
}
