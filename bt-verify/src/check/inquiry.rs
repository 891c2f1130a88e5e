use crate::assumption::Freedom;
use crate::limits::Limits;
use crate::link::Layout;

/// A model, as a search needs it.
#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    pub layout: &'a Layout,
    /// One for each node.
    pub freedoms: &'a [Freedom],
    pub limits: Limits,
    /// Whether to use tables, and to leave alone the children of `@` nodes that cannot matter.
    pub reduces: bool,
}
