//! A behaviour tree, without its text and its expressions.

mod op;
mod results;
mod role;

use std::iter;
use std::ops::Range;

pub use self::op::*;
pub use self::results::Results;
pub use self::role::{Expr, Hook, Role};

/// A node's position in its tree, counted depth first.
pub type Row = u16;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tree {
    /// The root and its descendants, and then the bodies of any rules.
    pub nodes: Vec<Node>,
    /// Whether some node can be skipped, which takes a fourth result.
    pub skips: bool,
    /// Whether entering the root sets keys to the tree's parameters.
    pub sets_parameters: bool,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Node {
    pub op: Op,
    /// The row after its last descendant.
    pub end: Row,
}

impl Tree {
    /// Adds a node. Those that are added before [`close`](Self::close) are its descendants.
    pub fn open(&mut self, op: Op) -> Row {
        let row = self.next_row();
        self.nodes.push(Node { op, end: row.saturating_add(1) });
        row
    }

    pub fn close(&mut self, row: Row) {
        self.nodes[usize::from(row)].end = self.next_row();
    }

    pub fn next_row(&self) -> Row {
        Row::try_from(self.nodes.len()).unwrap_or(Row::MAX)
    }

    pub fn op(&self, row: Row) -> &Op {
        &self.nodes[usize::from(row)].op
    }

    /// A node's own row, and those of its descendants.
    pub fn rows(&self, row: Row) -> Range<Row> {
        row..self.nodes[usize::from(row)].end
    }

    pub fn children(&self, row: Row) -> impl Iterator<Item = Row> + Clone {
        let rows = self.rows(row);
        let within = move |child: Row| (child < rows.end).then_some(child);
        iter::successors(within(row + 1), move |&child| within(self.rows(child).end))
    }

    /// Whether the node, or an `On` below it, may interrupt its later siblings in a `Fallback`.
    pub fn may_watch(&self, row: Row) -> bool {
        self.op(row).may_watch() || self.may_listen(row)
    }

    fn may_listen(&self, row: Row) -> bool {
        let op = self.op(row);
        op.may_listen()
            || (op.passes_looks_on() && self.children(row).any(|it| self.may_listen(it)))
    }

    /// The node that is tried last, seen through any `Fallback`s.
    pub fn last_resort(&self, row: Row) -> Row {
        let last = self.children(row).last().filter(|_| self.op(row).is_fallback());
        last.map_or(row, |last| self.last_resort(last))
    }

    /// The bodies of the rules that the one at `first` needs, each after those that it calls.
    pub fn callees_first(&self, first: Row) -> Vec<Row> {
        let (mut seen, mut order) = (vec![false; self.nodes.len()], Vec::new());
        let mut pending = vec![(first, false)];
        while let Some((body, is_expanded)) = pending.pop() {
            if is_expanded {
                order.push(body);
            } else if !std::mem::replace(&mut seen[usize::from(body)], true) {
                pending.push((body, true));
                pending
                    .extend(self.rows(body).filter_map(|row| Some((self.op(row).rule()?, false))));
            }
        }
        order
    }
}
