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
mod xml;

use proc_macro2::TokenStream;

use self::draft::Draft;
use crate::syntax::{Header, Op, Tree};

/// Nothing, unless the tree derives `Model`.
pub fn model(tree: Tree, is_faulty: bool) -> TokenStream {
    refusal(&tree.header).unwrap_or_else(|| {
        let is_hidden = tree.keyed.is_some();
        let Tree { header, root, rules, extras, .. } = tree;
        let (mut root, mut is_whole) = (Draft::new(root, &mut 0), !is_hidden);
        root.visit_mut(&mut |node| is_whole &= !matches!(node.op, Op::Child(_)));
        let blueprint = (!is_faulty).then(|| {
            questions::ask(&mut root, &items::support(&header));
            items::blueprint(&header, cut::cut(root), rules, &extras)
        });
        items::implementation(&header, blueprint, is_whole)
    })
}

/// The same for the tree that `header` declares, which is made of `trees`. Their root is the last.
#[cfg(feature = "xml")]
pub fn model_of_hidden(header: &Header, trees: Vec<Tree>, is_faulty: bool) -> TokenStream {
    refusal(header).unwrap_or_else(|| {
        let blueprint = trees.last().map(|root| items::Blueprint::of(&root.header));
        let own = items::implementation(header, blueprint, true);
        trees.into_iter().map(|tree| model(tree, is_faulty)).chain([own]).collect()
    })
}

/// What stands in place of a model that is not wanted, or cannot be had.
fn refusal(header: &Header) -> Option<TokenStream> {
    match header.attributes.models.first() {
        None => Some(TokenStream::new()),
        Some(derive) => {
            (!cfg!(feature = "verify")).then(|| items::missing_feature(header, derive.span))
        }
    }
}
