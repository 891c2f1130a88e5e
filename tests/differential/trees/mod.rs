//! Trees as plain data. The build script prints them, and the tests make the same ones again from
//! their seeds for the interpreter.

mod generate;
mod kind;
mod source;

pub use generate::WIDE_SEEDS;
pub use kind::{Binding, Count, Guard, Kind, Link, Mode, Pace, Run, Style, Time, Weights, With};

/// A tree with its subtrees.
pub struct Case {
    /// Each may use those before it. The last is the root.
    pub trees: Vec<Tree>,
    /// How many nodes are written.
    pub size: usize,
    /// Whether the trees derive serde's traits.
    pub saves: bool,
    /// Whether its trees stand in one `tree!`, where they can.
    pub shares_a_call: bool,
    /// In a wide tree, what most nodes must answer for a tick to get far: success or failure.
    pub onward: Option<bool>,
}

/// Every tree has one parameter, `n: u32`, or in a subtree perhaps `ref n: Token`.
pub struct Tree {
    pub root: Node,
    pub parameter: Binding,
    /// Whether its context is a `View` of the world, and not the `World` itself.
    pub borrows: bool,
    /// The bodies of the rules, if it is written in `logic!`.
    pub rules: Vec<Node>,
    /// How many children a `use` must hand it.
    pub takes: usize,
}

pub struct Node {
    /// Unique in the case. It picks the script that the node's expressions follow.
    pub key: usize,
    pub label: Option<&'static str>,
    pub kind: Kind,
    /// A binding that its main expression shows to the world.
    pub reads: Option<Binding>,
    pub children: Vec<Node>,
}
