//! What all derives share: bounds on what the tree stores, and not on its generics.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::{GenericParam, Generics};

use super::Emitter;
use crate::syntax::{Derive, Op, Trait};
use crate::tokens::contains;

/// Writes the impls of one trait, all with the same bounds.
pub struct Implementer<'a> {
    emitter: &'a Emitter<'a>,
    pub derived: TokenStream,
    generics: Generics,
    bounds: TokenStream,
}

impl Implementer<'_> {
    pub fn implement(
        &self,
        implemented: &TokenStream,
        name: &Ident,
        items: TokenStream,
    ) -> TokenStream {
        let (generics, _, _) = self.generics.split_for_impl();
        let (ty, bounds) = (self.emitter.generic(name), &self.bounds);
        code! {
            #[automatically_derived]
            impl #generics #implemented for #ty where #bounds { #items }
        }
    }
}

impl Emitter<'_> {
    pub(super) fn derives(&self) -> TokenStream {
        let derives = &self.header.attributes.derives;
        let walks = derives.iter().any(|derive| !matches!(derive.name, Trait::Clone | Trait::Copy));
        let registers = walks.then(|| {
            let (registers, blank) = (self.registers(), self.blank_slots());
            let slots = &self.names.slots;
            let live = self.implement(
                &self.names.run,
                code! {
                    fn slots(&self) -> #slots {
                        __pleach::Slots::live(&self.frame.slots, &self.state, #blank)
                    }
                },
            );
            code!(#registers #live)
        });
        let impls = derives.iter().map(|derive| {
            let (conditions, impls) = (&derive.conditions, self.derive(derive));
            code! {
                #(#[cfg(#conditions)])*
                const _: () = { #impls };
            }
        });
        code!(#registers #(#impls)*)
    }

    fn derive(&self, derive: &Derive) -> TokenStream {
        let (derived, of_subtree) = match derive.name {
            Trait::Clone => (code!(::core::clone::Clone), code!(CloneTree)),
            Trait::Copy => (code!(::core::marker::Copy), code!(CopyTree)),
            Trait::Debug => (code!(::core::fmt::Debug), code!(DebugTree)),
            Trait::PartialEq => (code!(::core::cmp::PartialEq), code!(PartialEqTree)),
            Trait::Eq => (code!(::core::cmp::Eq), code!(EqTree)),
            Trait::Hash => (code!(::core::hash::Hash), code!(HashTree)),
            Trait::Serialize | Trait::Deserialize if !cfg!(feature = "serde") => {
                let message =
                    "saving a tree needs pleach's feature `serde`: turn it on in Cargo.toml";
                return syn::Error::new(derive.span, message).to_compile_error();
            }
            Trait::Serialize => (code!(__pleach::save::Serialize), code!(save::SerializeTree)),
            Trait::Deserialize => {
                (code!(__pleach::save::Deserialize<'__de>), code!(save::DeserializeTree<'__de>))
            }
        };
        let of_subtree = code!(__pleach::#of_subtree);
        let mut generics = self.header.generics.clone();
        if derive.name == Trait::Deserialize {
            generics
                .params
                .insert(0, syn::parse_quote_spanned!(proc_macro2::Span::mixed_site()=> '__de));
        }
        let bounds = self.bounds(&derived, &of_subtree);
        let implementer = Implementer { emitter: self, derived, generics, bounds };
        let impls = match derive.name {
            Trait::Serialize => self.serialize(&implementer),
            Trait::Deserialize => self.deserialize(&implementer),
            standard => self.standard(standard, &implementer),
        };
        let marker = implementer.implement(&of_subtree, &self.header.name, code!());
        let subtrees = self
            .stored()
            .into_iter()
            .filter(|&(ty, is_subtree)| is_subtree && !self.is_generic(ty));
        let subtrees = subtrees.map(|(ty, _)| ty);
        code! {
            #impls
            #marker

            const fn __derives<'__de, __T: #of_subtree>() {}
            #(__derives::<#subtrees>();)*
        }
    }

    /// The user's own predicates, then those that the trait adds. A type without generics needs no
    /// bound: the impl's body asks the trait of it.
    fn bounds(&self, derived: &TokenStream, of_subtree: &TokenStream) -> TokenStream {
        let own = self.header.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let added = self.stored().into_iter().filter_map(|(ty, is_subtree)| {
            match (is_subtree, self.is_generic(ty)) {
                // The binder keeps rustc from checking the bound here, once for each of its parts.
                (true, false) => Some(code!(for<'__unchecked> #ty: #of_subtree)),
                (true, true) => Some(code!(#ty: #of_subtree)),
                (false, generic) => generic.then(|| code!(#ty: #derived)),
            }
        });
        code!(#(#own,)* #(#added,)*)
    }

    /// Each of the user's types that the tree keeps, and whether it is a subtree.
    pub(super) fn stored(&self) -> Vec<(&TokenStream, bool)> {
        let parameters = self.header.parameters.iter().map(|parameter| (&parameter.ty, false));
        let leaves = self.machine.nodes.iter().filter_map(|placed| match placed.op {
            Op::Run(action) => Some((&action.ty, false)),
            Op::Custom(control) => Some((&control.ty, false)),
            Op::Use(subtree) => Some((&subtree.ty, true)),
            _ => None,
        });
        let mut distinct = BTreeMap::new();
        for (ty, is_subtree) in parameters.chain(leaves) {
            distinct.entry((ty.to_string(), is_subtree)).or_insert((ty, is_subtree));
        }
        distinct.into_values().collect()
    }

    pub(super) fn is_generic(&self, ty: &TokenStream) -> bool {
        let names = self.header.generics.params.iter().map(|parameter| match parameter {
            GenericParam::Lifetime(parameter) => &parameter.lifetime.ident,
            GenericParam::Type(parameter) => &parameter.ident,
            GenericParam::Const(parameter) => &parameter.ident,
        });
        contains(
            ty,
            &|token| matches!(token, TokenTree::Ident(word) if names.clone().any(|name| name == word)),
        )
    }
}
