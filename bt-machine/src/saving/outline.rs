//! What a saved tree knows each node by.

use super::Survey;
use crate::machine::Usage;
use crate::spelling::{digits, fnv, items};
use crate::tree::{Op, Row};

/// A node as the user has written it.
#[derive(Default)]
pub struct Written<'a> {
    pub kind: &'a str,
    /// Its source in whole, without its numbers, and without its literals.
    pub spellings: [String; 3],
    /// The start of a long element, which is all that format 2 knows it by.
    pub start: Option<&'a str>,
    pub label: Option<&'a str>,
    /// The pattern of its arm in a `Match`.
    pub arm: Option<String>,
    /// Those that it binds.
    pub names: String,
    /// The type of its action or `@` node, or the name of its element.
    pub ty: Option<String>,
    /// Those that a `SubTree` gives to keys.
    pub constants: String,
    /// Whether its subtree or its rule has an outline of its own.
    pub nests: bool,
}

impl Survey<'_> {
    /// That of the tree, the subtree or the rule at `root`, and a hash of it as format 2 has it.
    pub fn outline<'w>(&self, root: Row, written: &dyn Fn(Row) -> Written<'w>) -> (String, u64) {
        let mut outlines = [String::new(), String::new()];
        self.identify(root, written, &mut outlines);
        let [whole, in_format_2] = outlines;
        (whole, fnv(in_format_2.bytes()))
    }

    /// Writes a node's kind, the texts that it has, each after its sign, and its children in brackets.
    fn identify<'w>(&self, row: Row, written: &dyn Fn(Row) -> Written<'w>, to: &mut [String; 2]) {
        let (op, node) = (self.tree.op(row), written(row));
        let is_leaf = self.tree.rows(row).len() == 1 || node.nests;
        let [own, lower] = op.check().map_or([0; 2], |it| [it.own, it.lower].map(u8::from));
        let head = format!("{} {own} {lower}", node.kind);
        to.iter_mut().for_each(|to| digits(head.bytes(), 3, to));

        let [whole, without_numbers, without_literals] = node.spellings.each_ref().map(|it| &**it);
        let source = node.start.unwrap_or(whole);
        // A loop knows its items by position, so it has those for a type.
        let is_loop = matches!(op, Op::For(_) | Op::Queue { .. });
        let ty = if is_loop { Some(items(whole.to_owned())) } else { node.ty };
        let texts = [
            (
                if is_leaf { '=' } else { ':' },
                5,
                (is_leaf || source != node.kind).then_some(source),
            ),
            ('~', 5, node.start.and(Some(whole))),
            ('#', 5, node.label),
            ('?', 5, node.arm.as_deref()),
            ('$', 5, Some(&*node.names).filter(|names| is_leaf && !names.is_empty())),
            ('+', 3, Some(without_numbers).filter(|&it| is_leaf && it != whole)),
            ('*', 3, Some(without_literals).filter(|&it| is_leaf && it != without_numbers)),
            ('&', 3, ty.as_deref()),
            ('%', 3, Some(&*node.constants).filter(|it| !it.is_empty())),
        ];
        for (sign, count, text) in texts {
            let Some(text) = text else { continue };
            let is_in_format_2 = "=:#?$".contains(sign);
            for to in &mut to[..1 + usize::from(is_in_format_2)] {
                to.push(sign);
                digits(text.bytes(), count, to);
            }
        }

        if !is_leaf && !op.has_lanes() && !self.counts(row) {
            to[0].push('.');
        }
        if node.nests || !is_leaf {
            to.iter_mut().for_each(|to| to.push_str(if node.nests { "(@" } else { "(" }));
            if !matches!(op, Op::InlinedUse { .. }) {
                self.tree.children(row).for_each(|child| self.identify(child, written, to));
            }
            to.iter_mut().for_each(|to| to.push(')'));
        }
    }

    /// Whether the node has a count or a deadline.
    fn counts(&self, row: Row) -> bool {
        self.variables[usize::from(row)].iter().any(|&id| {
            let usage = self.machine.variables[id].usage;
            matches!(usage, Usage::Attempts(_) | Usage::Round | Usage::Rounds(_) | Usage::Deadline)
        })
    }
}
