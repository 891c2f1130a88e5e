//! Describing a tree's nodes for its shape.

use syn::ext::IdentExt;

use super::builder::Builder;
use super::numbered::Numbered;
use super::site::Site;
use crate::plan::{Entry, Nested, Outline};
use crate::syntax::{Node, Op};

impl<'t> Builder<'t> {
    pub fn outline_tree(&mut self, root: &Numbered<'t>) {
        self.outline(self.plan.header.name.unraw().to_string(), root);
    }

    /// Begins the outline of the nodes that are lowered next, and gives its position.
    pub fn outline(&mut self, name: String, root: &Numbered<'t>) -> usize {
        let (mut rows, mut fingerprint) = (Vec::new(), 0xcbf2_9ce4_8422_2325);
        root.visit(0, &mut |&Numbered { node, end, .. }, parent| {
            rows.push(Entry { text: &node.text, span: node.span, parent, end, nests: None });
            fingerprint = mixed(fingerprint, node);
        });
        self.plan.outlines.push(Outline { name, rows, fingerprint });
        self.plan.outlines.len() - 1
    }

    pub fn nest(&mut self, site: &Site<'_>, nested: Nested) {
        if let Some(outline) = self.plan.outlines.last_mut() {
            outline.rows[usize::from(site.row)].nests = Some(nested);
        }
    }
}

/// FNV-1a over a line of text for each node. Saved trees hold the result, so it can never change.
fn mixed(hash: u64, node: &Node) -> u64 {
    let modes = node.op.check().map(|check| (check.own.into(), check.lower.into()));
    let (first, second) = match &node.op {
        Op::Parallel(thresholds) => (thresholds.successes, thresholds.failures),
        _ => modes.unwrap_or((0, 0)),
    };
    let line = format!("{} {} {first} {second}\n", node.text.kind, node.children.len());
    line.bytes().fold(hash, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
