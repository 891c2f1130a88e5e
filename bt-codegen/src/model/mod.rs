//! `#[derive(Model)]`: the tree once more, with questions in place of the user's Rust.
//!
//! `questions` replaces each expression and stored type, and `cut` divides the result into pieces
//! that the checker can explore apart. Each piece is an ordinary tree, for the same `lower` and
//! `emit`. Between those two, `unknowns` replaces what the nodes ask of the clock and of counts.

mod cut;
mod draft;
mod items;
mod questions;
mod unknowns;

use proc_macro2::TokenStream;

use self::draft::Draft;
use crate::syntax::{Op, Tree};

/// Nothing, unless the tree derives `Model`.
pub fn model(tree: Tree, is_faulty: bool) -> TokenStream {
    let Tree { header, root, rules, .. } = tree;
    let Some(derive) = header.attributes.models.first() else { return TokenStream::new() };
    if !cfg!(feature = "verify") {
        return items::missing_feature(&header, derive.span);
    }
    let (mut root, mut is_whole) = (Draft::new(root, &mut 0), true);
    root.visit_mut(&mut |node| is_whole &= !matches!(node.op, Op::Child(_)));
    let blueprint = (!is_faulty).then(|| {
        questions::ask(&mut root, &items::support(&header));
        items::blueprint(&header, cut::cut(root), rules)
    });
    items::implementation(&header, blueprint, is_whole)
}
