//! Describing a tree for saving. Saved trees hold the hashes that are made here, so they never change.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::builder::Builder;
use super::numbered::Numbered;
use super::outline::{SEED, fnv, modes};
use super::scope::text;
use crate::plan::{Entry, Layout, Name, Row, SavedLocal, Settings, Usage};
use crate::syntax::xml::{self, Setting};
use crate::syntax::{Count, Node, Op, Text};
use crate::tokens::{is_punct, unwrapped};

impl Builder<'_> {
    /// Completes the outline of the nodes that were just lowered, if the tree is saved.
    pub fn lay_out(&mut self, root: &Numbered<'_>) {
        let Some(outline) = self.plan.outlines.last().filter(|_| self.is_saved()) else { return };
        let mut nodes = Vec::new();
        root.visit(0, &mut |numbered, _| nodes.push(numbered.node));
        let locals = self.saved_locals(&nodes, &outline.rows);

        let settings = (0..).zip(&nodes).zip(&outline.rows).map(|((row, node), entry)| Settings {
            row,
            modes: modes(node),
            interrupts: entry.interrupts,
            is_place: entry.is_place,
        });
        let settings =
            settings.filter(|it| it.modes != [0; 2] || it.interrupts || it.is_place).collect();
        let mut identities = String::new();
        identify(root, &outline.rows, &locals, &mut identities);
        let layout = Layout { digest: fnv(SEED, identities.bytes()), identities, settings, locals };
        if let Some(outline) = self.plan.outlines.last_mut() {
            outline.layout = Some(layout);
        }
    }

    fn saved_locals(&self, nodes: &[&Node], rows: &[Entry<'_>]) -> Vec<SavedLocal> {
        let mut last_readers = BTreeMap::new();
        for expression in self.plan.expressions.values() {
            for name in &expression.names {
                if let Name::Binding(local, _) = name {
                    let last = last_readers.entry(*local).or_default();
                    *last = expression.row.max(*last);
                }
            }
        }
        let mut locals = Vec::from_iter(self.plan.locals.iter().map(|(id, local)| SavedLocal {
            local: Some(id),
            purpose: local.usage.name(),
            scope: local.scope.clone(),
            keeper: local.remembered_by,
            most: match nodes[usize::from(local.scope.start)].op {
                Op::Counted { count: Count::Literal(most), .. } => most,
                Op::Xml(xml::Op::Counted { count: Setting::Fixed(most @ 1..), .. }) => {
                    most.unsigned_abs()
                }
                _ => u32::MAX,
            },
            names: local.bindings.iter().map(|binding| text(&binding.name)).collect(),
            last_reader: last_readers.get(&id).copied().unwrap_or(0),
        }));

        let keeper = |row: Row| {
            let verdicts = self.plan.locals.values().filter(|it| it.usage == Usage::Verdict);
            verdicts.into_iter().find(|it| it.scope.start == row).and_then(|it| it.remembered_by)
        };
        let parallels = (0..).zip(nodes).filter(|(_, node)| matches!(node.op, Op::Parallel(_)));
        locals.extend(parallels.map(|(row, _)| SavedLocal {
            local: None,
            purpose: "thresholds",
            scope: row..rows[usize::from(row)].end,
            keeper: keeper(row),
            most: u32::MAX,
            names: Vec::new(),
            last_reader: 0,
        }));
        locals.sort_by_key(|local| local.scope.start);
        locals
    }
}

/// Writes a node's kind, the texts that it has, each after its sign, and its children in brackets.
fn identify(numbered: &Numbered<'_>, rows: &[Entry<'_>], locals: &[SavedLocal], to: &mut String) {
    let (node, nests) = (numbered.node, rows[usize::from(numbered.row)].nests.is_some());
    // A parallel's thresholds follow its children by default, so they are no part of its kind.
    let [own, lower] = if node.op.check().is_some() { modes(node) } else { [0; 2] };
    digits(format!("{} {own} {lower}", node.text.kind).bytes(), 3, to);

    let is_leaf = node.children.is_empty() || nests;
    let first = locals.partition_point(|local| local.scope.start < numbered.row);
    let own = locals[first..].iter().take_while(|local| local.scope.start == numbered.row);
    let names = BTreeSet::from_iter(
        own.filter(|it| it.purpose == Usage::Bound.name()).flat_map(|it| it.names.clone()),
    );
    let names = Vec::from_iter(names).join(",");
    let source = Some(spelling(&node.text)).filter(|it| is_leaf || it != node.text.kind);
    let texts = [
        (if is_leaf { '=' } else { ':' }, source),
        ('#', node.text.label.clone()),
        ('?', node.text.arm.as_ref().map(|arm| arm.replace(' ', ""))),
        ('$', Some(names).filter(|names| is_leaf && !names.is_empty())),
    ];
    for (sign, text) in texts {
        if let Some(text) = text {
            to.push(sign);
            digits(text.bytes(), 5, to);
        }
    }

    if nests || !node.children.is_empty() {
        to.push_str(if nests { "(@" } else { "(" });
        numbered.children.iter().for_each(|child| identify(child, rows, locals, to));
        to.push(')');
    }
}

/// A node's whole source, less what formatting may change: spaces, and commas before a bracket.
fn spelling(text: &Text) -> String {
    fn write(tokens: TokenStream, to: &mut String) {
        let mut tokens = unwrapped(tokens);
        tokens.pop_if(|last| is_punct(last, ','));
        for token in tokens {
            let TokenTree::Group(group) = token else {
                to.push_str(&token.to_string());
                continue;
            };
            let [open, close] = match group.delimiter() {
                Delimiter::Brace => ['{', '}'],
                Delimiter::Bracket => ['[', ']'],
                Delimiter::Parenthesis | Delimiter::None => ['(', ')'],
            };
            to.push(open);
            write(group.stream(), to);
            to.push(close);
        }
    }

    if text.tokens.is_empty() {
        return text.source.clone();
    }
    let mut spelling = String::new();
    write(text.tokens.clone(), &mut spelling);
    spelling
}

/// A hash, in the digits of base64url.
fn digits(text: impl Iterator<Item = u8>, count: u32, to: &mut String) {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    // The last bytes have not yet reached FNV's upper bits.
    let hash = fnv(SEED, text).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    to.extend(
        (1..=count).map(|place| char::from(DIGITS[(hash >> (64 - 6 * place)) as usize % 64])),
    );
}
