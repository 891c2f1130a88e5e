//! The traits and types that pleach's compiled behaviour trees run on.
//!
//! Depend on `pleach`, which re-exports everything here.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod action;
mod blackboard;
pub mod bounds;
mod clock;
mod control;
mod event_queue;
mod into_status;
pub mod observe;
mod pass;
#[doc(hidden)]
pub mod private;
mod produces;
mod rng;
pub mod shape;
mod status;
mod tree;
mod wake;

pub use action::Action;
pub use blackboard::Blackboard;
pub use clock::Clock;
pub use control::{Children, Control};
pub use event_queue::EventQueue;
pub use into_status::IntoStatus;
pub use pass::Pass;
pub use produces::Produces;
pub use rng::Rng;
pub use status::{End, Status};
pub use tree::Tree;
pub use wake::Wake;
