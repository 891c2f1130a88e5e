//! What trees from BehaviorTree.CPP's XML run on.
//!
//! Depend on `pleach`, which re-exports everything here.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod duration;
mod key;
mod node;
#[doc(hidden)]
pub mod private;
mod tree;

pub use self::duration::{milliseconds, seconds};
pub use self::key::Key;
pub use self::node::XmlNode;
pub use self::tree::{XmlTree, tree_nodes_model};
