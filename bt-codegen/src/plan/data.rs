//! What a tree stores.

use std::ops::Range;

use proc_macro2::TokenStream;

use super::code::{Type, Value};
use super::ids::{Row, SlotId, VariantId};
use super::usage::Usage;
use crate::syntax::Typed;

/// A type of the user's that the tree keeps.
#[derive(Clone)]
pub struct Stored {
    /// As it is first written.
    pub ty: TokenStream,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Parameter,
    Binding,
    Action,
    Control,
    Subtree,
}

#[derive(Clone)]
pub struct Enum {
    pub name: String,
    pub holds: Contents,
    pub variants: Vec<Variant>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Contents {
    /// Where a tick stopped, at or below this node. The first variant is `Idle`.
    Lane(Row),
    /// Bindings that are never alive together. The first variant is `Empty`.
    Bindings,
    /// The arm that an expression chose. It is never stored.
    Choice,
}

#[derive(Clone)]
pub struct Variant {
    pub name: String,
    /// The node that it belongs to.
    pub row: Row,
    /// What tells it from that node's other states. Saved trees hold it.
    pub phase: String,
    pub fields: Vec<Field>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: String,
    pub ty: Type,
}

/// A value that a node keeps beside the state: a count, a deadline, a binding, a memory.
#[derive(Clone)]
pub struct Local {
    pub usage: Usage,
    /// It is alive while any of these nodes is active. The first is its own.
    pub scope: Range<Row>,
    /// The node by which it outlives a run, if it does. Forgetting that node resets it.
    pub remembered_by: Option<Row>,
    pub ty: Type,
    pub initial: Value,
    /// For the names that one pattern binds. `ty` is the type of the one, or a tuple of theirs.
    pub bindings: Vec<Typed>,
    pub slot: SlotId,
    /// Where bindings lie in their slot.
    pub variant: Option<VariantId>,
}

/// A field of the tree's `Locals` or `Memory`. Locals that are never alive together share one.
#[derive(Clone)]
pub struct Slot {
    pub name: String,
    pub is_remembered: bool,
    pub ty: Type,
    pub initial: Value,
}

impl Variant {
    pub fn new(name: String, row: Row, fields: Vec<Field>) -> Self {
        Self { name, row, phase: String::new(), fields }
    }
}

impl Field {
    pub fn new(name: &str, ty: Type) -> Self {
        Self { name: name.to_owned(), ty }
    }
}
