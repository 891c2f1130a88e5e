//! The nodes of a model, each with the node of the real tree that it stands for.

use proc_macro2::{Span, TokenStream};

use crate::plan::Row;
use crate::syntax::{Node, Op, Stored, Text};

pub struct Draft {
    pub op: Op,
    pub kind: &'static str,
    pub children: Vec<Draft>,
    /// The row of the real node, or of the first below this one.
    pub origin: Row,
    /// Whether cutting has added it.
    pub is_added: bool,
    /// Where a `use` leads.
    pub link: Option<Link>,
}

pub enum Link {
    /// A position among the tree's pieces.
    Piece(usize),
    /// A type of the user's.
    Subtree(TokenStream),
}

impl Draft {
    pub fn new(node: Node, next_row: &mut Row) -> Self {
        let origin = std::mem::replace(next_row, next_row.saturating_add(1));
        let children = node.children.into_iter().map(|child| Self::new(child, next_row)).collect();
        Self { op: node.op, kind: node.text.kind, children, origin, is_added: false, link: None }
    }

    pub fn added(op: Op, kind: &'static str, origin: Row, children: Vec<Self>) -> Self {
        Self { op, kind, children, origin, is_added: true, link: None }
    }

    /// A `use` whose type is given once its piece is complete.
    pub fn unlinked_use() -> Op {
        Op::Use(Stored { ty: TokenStream::new(), source: Vec::new(), with: None })
    }

    /// Visits this node and all below it, parents first.
    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.children.iter_mut().for_each(|child| child.visit_mut(visit));
    }

    pub fn into_node(self) -> Node {
        let text = Text { kind: self.kind, source: self.kind.to_owned(), ..Text::default() };
        let children = self.children.into_iter().map(Self::into_node).collect();
        Node { op: self.op, children, span: Span::call_site(), text }
    }
}
