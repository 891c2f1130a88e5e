use std::rc::Rc;

use crate::assumption::Freedom;
use crate::limits::Limits;
use crate::link::Layout;

/// A model, as a search needs it.
#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    pub layout: &'a Rc<Layout>,
    /// One for each node.
    pub freedoms: &'a [Freedom],
    /// The keys that the program is assumed to set.
    pub given: &'a [usize],
    /// The key that is to be set whenever it is read.
    pub subject: Option<usize>,
    pub limits: Limits,
    /// Whether to use tables, and to leave alone the children of `@` nodes that cannot matter.
    pub reduces: bool,
    /// Whether a part with a Nav2 pipeline in it is explored alone too.
    pub tabulates_pipelines: bool,
}
