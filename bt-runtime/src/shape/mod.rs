//! What a tree is: the constant description at `Name::SHAPE`.

mod kind;
mod node;
pub(crate) mod table;

use core::fmt;

pub use kind::{Kind, Role};
pub use node::{Location, Node, NodeId};
pub use table::Shape;

impl Shape {
    /// The name of the tree.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// How many nodes there are, counting a subtree's once for each place of use.
    pub const fn node_count(&self) -> usize {
        self.len as usize
    }

    /// The outermost node.
    pub const fn root(&'static self) -> Node {
        Node::root_of(self)
    }

    /// The node with this id, if there is one.
    pub fn node(&'static self, id: NodeId) -> Option<Node> {
        Node::find(self, id)
    }

    /// Every node in order of id: depth first, parents before their children.
    pub fn nodes(&'static self) -> impl Iterator<Item = Node> + Clone {
        (0..self.len).filter_map(|id| self.node(NodeId(id)))
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shape")
            .field("name", &self.name)
            .field("node_count", &self.len)
            .finish_non_exhaustive()
    }
}
