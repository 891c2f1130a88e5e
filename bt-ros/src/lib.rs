//! ROS 2 for pleach's behaviour trees, with no ROS installation.
//!
//! A [`Node`] joins the network, and lives in the tree's context. The leaves find it there.
//!
//! | To | The leaf | With ports of your own | Outside a leaf |
//! | --- | --- | --- | --- |
//! | Send a goal | [`CallAction`] | [`action_leaf!`] | [`Node::action_client`] |
//! | Call a service | [`CallService`] | [`service_leaf!`] | [`Node::service_client`] |
//! | Publish | [`Publish`] | | [`Node::publisher`] |
//! | Read a topic | [`Receive`] | | [`Node::subscription`] |
//!
//! [`Node::action_server`] runs a tree for each goal that arrives. The manual's page `docs/ros.md`
//! has examples.

#![forbid(unsafe_code)]

mod action;
mod clock;
mod dds;
mod error;
mod interface;
mod leaves;
mod node;
mod options;
mod service;
mod topic;

pub use self::action::{ActionClient, ActionServer, Goal};
pub use self::clock::{Driver, Sleep, Time};
pub use self::error::Error;
pub use self::interface::{ActionType, Data, MessageType, ServiceType};
pub use self::leaves::{ActionLeaf, CallAction, CallService, Publish, Receive, ServiceLeaf};
pub use self::node::{HasNode, Node};
pub use self::options::{Middleware, Options};
pub use self::service::{ServiceClient, ServiceServer};
pub use self::topic::{Publisher, Subscription};

#[doc(hidden)]
pub mod __private {
    pub use pleach;

    pub use crate::leaves::{ActionCall, ServiceCall, timeouts};
}

/// Compiles the code in the manual. None of it is run, since it would join the network.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../docs/ros.md")]
    mod ros {}
}
