//! What trees from BehaviorTree.CPP's XML run on.

mod key;
mod node;
#[doc(hidden)]
pub mod private;
mod tree;

pub use self::key::Key;
pub use self::node::XmlNode;
pub use self::tree::{XmlTree, tree_nodes_model};
