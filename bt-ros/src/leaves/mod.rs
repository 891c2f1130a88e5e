//! The leaves. Each has its ports as fields, so it serves in `tree!` and in XML alike.

mod action;
mod call;
mod service;
mod topic;

pub use self::action::{ActionCall, ActionLeaf, CallAction};
pub use self::call::timeouts;
pub use self::service::{CallService, ServiceCall, ServiceLeaf};
pub use self::topic::{Publish, Receive};
