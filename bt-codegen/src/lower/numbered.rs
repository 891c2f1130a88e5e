//! Nodes with their rows.

use std::ops::Range;

use crate::plan::Row;
use crate::syntax::Node;

pub struct Numbered<'t> {
    pub node: &'t Node,
    pub row: Row,
    /// The row after its last descendant.
    pub end: Row,
    pub children: Vec<Numbered<'t>>,
}

impl<'t> Numbered<'t> {
    pub fn new(root: &'t Node) -> Self {
        Self::at(root, &mut 0)
    }

    fn at(node: &'t Node, next: &mut Row) -> Self {
        let row = *next;
        *next = row.saturating_add(1);
        let children = node.children.iter().map(|child| Self::at(child, next)).collect();
        Self { node, row, end: *next, children }
    }

    /// Its own row, and those of its descendants.
    pub fn rows(&self) -> Range<Row> {
        self.row..self.end
    }

    /// Visits this node and all below it in the order of their rows, each with its parent's row.
    pub fn visit(&self, parent: Row, visit: &mut impl FnMut(&Self, Row)) {
        visit(self, parent);
        self.children.iter().for_each(|child| child.visit(self.row, visit));
    }
}
