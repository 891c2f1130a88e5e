use std::env;

use crate::Error;

/// How a [`Node`](crate::Node) joins the network.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Only nodes with the same number hear each other.
    pub domain_id: u16,
    /// What the other nodes run on.
    pub middleware: Middleware,
    /// Whether to keep discovery on this machine.
    pub localhost_only: bool,
    /// Whether time comes from the topic `/clock`, and not from the system.
    pub use_sim_time: bool,
}

/// An implementation of DDS. Each lays out a request to a service in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Middleware {
    /// eProsima's Fast DDS, which is ROS 2's default.
    FastDds,
    /// Eclipse Cyclone DDS.
    CycloneDds,
}

impl Options {
    /// Reads ROS 2's own variables: `ROS_DOMAIN_ID`, `RMW_IMPLEMENTATION`,
    /// `ROS_AUTOMATIC_DISCOVERY_RANGE` and `ROS_LOCALHOST_ONLY`.
    pub fn from_env() -> Result<Self, Error> {
        /// The ports of any higher domain do not fit in 16 bits.
        const LAST_DOMAIN: u16 = 232;

        let read = |name| env::var(name).unwrap_or_default();
        let domain_id = match read("ROS_DOMAIN_ID").trim() {
            "" => 0,
            text => text.parse().ok().filter(|&id| id <= LAST_DOMAIN).ok_or_else(|| {
                Error(format!("ROS_DOMAIN_ID is `{text}`: set it to a number up to {LAST_DOMAIN}"))
            })?,
        };
        let middleware = match read("RMW_IMPLEMENTATION").trim() {
            "" | "rmw_fastrtps_cpp" | "rmw_fastrtps_dynamic_cpp" => Middleware::FastDds,
            "rmw_cyclonedds_cpp" => Middleware::CycloneDds,
            other => {
                let fix = "use `rmw_fastrtps_cpp` or `rmw_cyclonedds_cpp`";
                return Err(Error(format!("RMW_IMPLEMENTATION is `{other}`: {fix}")));
            }
        };
        let localhost_only = read("ROS_LOCALHOST_ONLY") == "1"
            || matches!(&*read("ROS_AUTOMATIC_DISCOVERY_RANGE"), "LOCALHOST" | "OFF");
        Ok(Self { domain_id, middleware, localhost_only, use_sim_time: false })
    }
}
