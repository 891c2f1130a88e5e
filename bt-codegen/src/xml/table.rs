//! The shape of each tree as plain data, for the command, which has no compiler to build it with.

use super::model::{Node, Tree};
use super::source::Sources;
use super::text::{described, of_scripts};
use crate::emit::one_line;
use crate::syntax::Text;

/// The arguments of the runtime's `shape`.
#[derive(Default)]
pub struct Table {
    pub name: String,
    /// The name of each node's kind, and its text.
    pub rows: Vec<(&'static str, String)>,
    pub numbers: Vec<[u32; 10]>,
    /// Each row that uses a subtree, and the position of that subtree's table.
    pub links: Vec<(u16, usize)>,
}

impl Table {
    pub(super) fn new(tree: &Tree, sources: &Sources) -> Self {
        let mut table = Self { name: tree.id.clone(), ..Self::default() };
        table.node(&tree.root, 0, sources);
        table
    }

    fn node(&mut self, node: &Node, parent: usize, sources: &Sources) {
        let scripts = of_scripts(node, sources).map(|text| self.row(&text, parent));
        let row = self.row(&described(node, sources), scripts.unwrap_or(parent));
        self.links.extend(node.subtree().map(|subtree| (row as u16, subtree.tree)));
        node.children.iter().for_each(|child| self.node(child, row, sources));
        for row in scripts.into_iter().chain([row]) {
            self.numbers[row][1] = self.rows.len() as u32;
        }
    }

    fn row(&mut self, text: &Text, parent: usize) -> usize {
        let (line, [label, source, end, arguments, arguments_end]) = one_line(text);
        let numbers =
            [parent, 0, self.links.len(), 0, 0, label, source, end, arguments, arguments_end];
        self.numbers.push(numbers.map(|number| number as u32));
        self.rows.push((text.kind, line));
        self.rows.len() - 1
    }
}
