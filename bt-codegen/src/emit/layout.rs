//! The constant that tells saving what it must know of a tree.

use proc_macro2::{Ident, TokenStream};

use super::emitter::Emitter;

impl Emitter<'_> {
    /// Nothing, unless the tree is saved.
    pub fn layout(&self) -> Option<TokenStream> {
        None
    }

    /// The binder leaves it to the tree's derives to report a subtree that has none.
    pub fn has_layout(
        &self,
        tree: &Ident,
        subtrees: impl Iterator<Item = TokenStream>,
        layout: &TokenStream,
    ) -> TokenStream {
        let (generics, _, where_clause) = self.plan.header.generics.split_for_impl();
        let own = where_clause.iter().flat_map(|clause| &clause.predicates);
        let tree = self.generic(tree);
        code! {
            impl #generics __pleach::save::HasLayout for #tree
            where #(#own,)* #(for<'__unchecked> #subtrees: __pleach::save::HasLayout,)*
            {
                const LAYOUT: &'static __pleach::save::Layout = #layout;
            }
        }
    }
}
