//! The constant that tells saving what it must know of a tree.

use proc_macro2::{Ident, TokenStream};

use super::emitter::{Emitter, ident, index};
use super::save::{facts, local};
use super::shape::rule_shape;
use crate::plan::{Layout, Nested, Outline, Role, Type, Usage};

impl Emitter<'_> {
    /// Nothing, unless the tree is saved.
    pub fn layout(&self) -> Option<TokenStream> {
        let (own, rules) = self.plan.outlines.split_last()?;
        let own = self.layout_of(own, &code!(<Self as __pleach::Subtree>::OUTLINE))?;
        let rules = rules.iter().enumerate().map(|(position, rule)| {
            let (name, shape) = (rule_layout(position), rule_shape(position));
            let layout = self.layout_of(rule, &code!(&#shape));
            code!(static #name: __pleach::save::Layout = #layout;)
        });
        let subtrees = self.plan.stored.values().filter(|it| it.role == Role::Subtree);
        let subtrees = subtrees.map(|it| self.checked(&it.ty));
        let implemented = self.has_layout(&self.plan.header.name, subtrees, &code!(&#own));
        Some(code!(#(#rules)* #implemented))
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

    fn layout_of(&self, outline: &Outline<'_>, shape: &TokenStream) -> Option<TokenStream> {
        let Layout { identities, digest, settings, locals } = outline.layout.as_ref()?;
        let has_places = locals.iter().any(|it| it.is(&[Usage::Place, Usage::Next]));
        let links = outline.rows.iter().enumerate().filter_map(|(row, entry)| {
            let (row, layout) = (index(row), self.nested_layout(entry.nests?));
            Some(code!(__pleach::save::Link::new(#row, #layout, || #layout)))
        });
        let (facts, locals) = (settings.iter().map(facts), locals.iter().map(local));
        Some(code! {
            __pleach::save::Layout {
                shape: #shape, links: const { &[#(#links),*] }, outline: #identities, digest: #digest,
                has_places: #has_places, facts: &[#(#facts),*], locals: &[#(#locals),*]
            }.linked()
        })
    }

    fn nested_layout(&self, nested: Nested) -> TokenStream {
        match nested {
            Nested::Subtree { subtree, .. } => {
                let ty = self.ty(&Type::Stored(subtree));
                code!(<#ty as __pleach::save::HasLayout>::LAYOUT)
            }
            Nested::Outline(position) => {
                let layout = rule_layout(position);
                code!(&#layout)
            }
        }
    }
}

fn rule_layout(position: usize) -> Ident {
    ident(&format!("__RULE_LAYOUT_{position}"))
}
