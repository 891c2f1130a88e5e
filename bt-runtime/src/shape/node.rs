use core::{fmt, iter};

use super::kind::Kind;
use super::table::{Column, Row, Shape};

/// A node's position in its tree, counted depth first from 0, subtrees included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
// A trace holds millions of events, which take 10 bytes each this way and not 16.
#[repr(Rust, packed)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// The id at this position.
    #[inline]
    pub const fn new(index: u32) -> Self {
        Self(index)
    }

    /// The position, for indexing a table of nodes.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a node is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The path, as `file!()` gives it.
    pub file: &'static str,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1.
    pub column: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// One node of a [`Shape`].
#[derive(Clone, Copy)]
pub struct Node {
    pub(crate) outermost: &'static Shape,
    /// The tree or subtree in which the node is written.
    pub(crate) owner: &'static Shape,
    /// The id of the owner's root.
    pub(crate) base: u32,
    pub(crate) row: u16,
}

impl Node {
    pub(super) const fn root_of(shape: &'static Shape) -> Self {
        Self { outermost: shape, owner: shape, base: 0, row: 0 }
    }

    pub(super) fn find(shape: &'static Shape, id: NodeId) -> Option<Self> {
        if id.0 >= shape.len {
            return None;
        }
        let mut node = Self::root_of(shape);
        loop {
            node.row = node.owner.row_at(id.0 - node.base);
            if node.id() == id {
                return Some(node);
            }
            node = node.subtree_root()?;
        }
    }

    /// Its position in the outermost tree.
    pub fn id(self) -> NodeId {
        NodeId(self.base.saturating_add(self.owner.offset(self.row)))
    }

    /// What it is.
    pub fn kind(self) -> Kind {
        self.owner.kind(self.row)
    }

    /// The string written before it, or else its [`source`](Self::source).
    pub fn label(self) -> &'static str {
        let label = self.owner.text(self.row, Some(Column::Label), Column::Source);
        label.strip_suffix(": ").unwrap_or(self.source())
    }

    /// Its text without label or children, such as `Retry(3)` or `run Dock`. Long text is cut.
    pub fn source(self) -> &'static str {
        self.owner.text(self.row, Some(Column::Source), Column::SourceEnd)
    }

    /// The text between its parentheses, or after `if`, `do`, `run` or `use`. May be empty.
    pub fn arguments(self) -> &'static str {
        self.owner.text(self.row, Some(Column::Arguments), Column::ArgumentsEnd)
    }

    /// What stands before its `=>`: a pattern, a weight, a condition or a score.
    pub fn arm(self) -> Option<&'static str> {
        self.owner.text(self.row, None, Column::Label).strip_suffix(" => ")
    }

    /// Where it is written.
    pub fn location(self) -> Location {
        let &Row { line, column, .. } = self.owner.row(self.row);
        Location { file: self.owner.file, line, column }
    }

    /// The node above it. That of a subtree's root is the `use`.
    pub fn parent(self) -> Option<Self> {
        if self.row == 0 {
            self.outermost.node(NodeId(self.base.checked_sub(1)?))
        } else {
            Some(Self { row: self.owner.parent(self.row), ..self })
        }
    }

    /// The nodes directly below it, in order.
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let at = move |row: u16| (row < self.owner.end(self.row)).then_some(Self { row, ..self });
        let own = iter::successors(at(self.row + 1), move |child| at(self.owner.end(child.row)));
        self.subtree_root().into_iter().chain(own)
    }

    pub(crate) fn subtree_root(self) -> Option<Self> {
        let owner = self.owner.subtree(self.row)?;
        Some(Self { owner, base: self.id().0.saturating_add(1), row: 0, ..self })
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node")
            .field("id", &self.id().index())
            .field("kind", &self.kind())
            .field("label", &self.label())
            .finish_non_exhaustive()
    }
}
