//! The description of a tree's nodes that its `SHAPE` is printed from.

use proc_macro2::Span;

use super::ids::{Row, StoredId};
use super::saved::Layout;
use crate::syntax::Text;

pub struct Outline<'t> {
    pub name: String,
    pub rows: Vec<Entry<'t>>,
    /// Only in a tree that is saved.
    pub layout: Option<Layout>,
}

pub struct Entry<'t> {
    pub text: &'t Text,
    pub span: Span,
    /// The root names itself.
    pub parent: Row,
    /// The row after its last descendant.
    pub end: Row,
    pub nests: Option<Nested>,
    /// Whether it can wait for a holder.
    pub interrupts: bool,
    /// Whether a `Resumable` can come back to it.
    pub is_place: bool,
}

/// Nodes that are described elsewhere, and lie under an entry.
#[derive(Clone, Copy)]
pub enum Nested {
    Subtree {
        subtree: StoredId,
        handed: usize,
    },
    /// A position among the plan's outlines.
    Outline(usize),
}
