//! What the macros ask of the types that a tree names.
//!
//! These appear in error messages. You never implement one, nor call its methods.

pub use crate::private::{
    ControlNode, Hands, Items, Leaf, Parameter, PlainBinding, Port, SplitBorrow, Subtree,
    SubtreeFor, TakesChildren, Truth, UntypedBinding, Work,
};
