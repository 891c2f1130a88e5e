//! Hearing what a tree does, node by node.

mod description;
mod event;
mod observed;
mod observer;

pub use description::Description;
pub use event::{Cause, Event, Step};
pub use observed::Observed;
pub use observer::Observer;
