//! Describing a tree's nodes for its shape.

use syn::ext::IdentExt;

use super::builder::Builder;
use super::numbered::Numbered;
use super::site::Site;
use crate::plan::{Entry, Nested, Outline};
use crate::syntax::{Node, Op};

pub const SEED: u64 = 0xcbf2_9ce4_8422_2325;

impl<'t> Builder<'t> {
    pub fn outline_tree(&mut self, root: &Numbered<'t>) {
        let given = self.plan.keyed.map(|keyed| keyed.name.clone());
        self.outline(given.unwrap_or_else(|| self.plan.header.name.unraw().to_string()), root);
    }

    /// Begins the outline of the nodes that are lowered next, and gives its position.
    pub fn outline(&mut self, name: String, root: &Numbered<'t>) -> usize {
        let mut rows = Vec::new();
        root.visit(0, &mut |&Numbered { node, end, .. }, parent| {
            rows.push(Entry {
                text: &node.text,
                span: node.span,
                parent,
                end,
                nests: None,
                interrupts: false,
                is_place: false,
            });
        });
        self.plan.outlines.push(Outline { name, rows, layout: None });
        self.plan.outlines.len() - 1
    }

    pub fn nest(&mut self, site: &Site<'_>, nested: Nested) {
        self.describe(site, |entry| entry.nests = Some(nested));
    }

    pub fn describe(&mut self, site: &Site<'_>, change: impl FnOnce(&mut Entry<'t>)) {
        if let Some(outline) = self.plan.outlines.last_mut() {
            change(&mut outline.rows[usize::from(site.row)]);
        }
    }
}

/// A parallel's thresholds, or 1 for each of `self` and `lower` that a guard watches.
pub fn modes(node: &Node) -> [usize; 2] {
    match &node.op {
        Op::Parallel(thresholds) => [thresholds.successes, thresholds.failures],
        op => op.check().map_or([0; 2], |check| [check.own.into(), check.lower.into()]),
    }
}

/// FNV-1a.
pub fn fnv(hash: u64, bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(hash, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
