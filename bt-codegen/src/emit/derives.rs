//! What all derives share: bounds on what the tree stores, and not on its generics.

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::{GenericParam, Generics};

use super::emitter::Emitter;
use crate::plan::{Role, Stored};
use crate::syntax::{Derive, Trait};
use crate::tokens::contains;

/// Writes the impls of one trait, all with the same bounds.
pub struct Implementer<'a> {
    emitter: &'a Emitter<'a>,
    pub derived: TokenStream,
    /// The trait that a tree asks of its subtrees.
    pub of_subtree: TokenStream,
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
    pub fn derives(&self) -> TokenStream {
        let derives = &self.plan.header.attributes.derives;
        let compares =
            |derive: &Derive| matches!(derive.name, Trait::Debug | Trait::PartialEq | Trait::Hash);
        let scoped = derives.iter().any(compares).then(|| self.scoped());
        let impls = derives.iter().map(|derive| {
            let (conditions, impls) = (&derive.conditions, self.derive(derive));
            code! {
                #(#[cfg(#conditions)])*
                const _: () = { #impls };
            }
        });
        let layout = self.layout();
        code!(#scoped #layout #(#impls)*)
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
        let (of_subtree, header) = (code!(__pleach::#of_subtree), self.plan.header);
        let mut generics = header.generics.clone();
        if derive.name == Trait::Deserialize {
            generics
                .params
                .insert(0, syn::parse_quote_spanned!(proc_macro2::Span::mixed_site()=> '__de));
        }
        let bounds = self.bounds(&derived, &of_subtree);
        let implementer =
            Implementer { emitter: self, derived: derived.clone(), of_subtree, generics, bounds };
        let impls = match derive.name {
            Trait::Serialize => self.serialize(&implementer),
            Trait::Deserialize => self.deserialize(&implementer),
            standard => {
                let (impls, marker) = (
                    self.standard(standard, &implementer),
                    implementer.implement(&implementer.of_subtree, &header.name, code!()),
                );
                code!(#impls #marker)
            }
        };

        // The impls leave these two unchecked: the bound on a subtree, and `Eq`, which has no code.
        let is_asserted = |it: &&Stored| {
            (it.role == Role::Subtree || derive.name == Trait::Eq) && !self.is_generic(&it.ty)
        };
        let asserted = self.plan.stored.values().filter(is_asserted).map(|it| self.checked(&it.ty));
        code! {
            #impls

            const fn add_the_derive_to_this_type_too<'__de, __T: #derived>() {}
            #(add_the_derive_to_this_type_too::<#asserted>();)*
        }
    }

    /// The user's own predicates, then those that the trait adds. A type without generics needs no
    /// bound: the impl's body asks the trait of it.
    fn bounds(&self, derived: &TokenStream, of_subtree: &TokenStream) -> TokenStream {
        let own =
            self.plan.header.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let added = self.plan.stored.values().filter_map(|Stored { ty, role }| {
            let ty = &self.checked(ty);
            match (*role == Role::Subtree, self.is_generic(ty)) {
                // The binder keeps rustc from checking the bound here, once for each of its parts.
                (true, false) => Some(code!(for<'__unchecked> #ty: #of_subtree)),
                (true, true) => Some(code!(#ty: #of_subtree)),
                (false, generic) => generic.then(|| code!(#ty: #derived)),
            }
        });
        code!(#(#own,)* #(#added,)*)
    }

    pub fn is_generic(&self, ty: &TokenStream) -> bool {
        let names = self.plan.header.generics.params.iter().map(|parameter| match parameter {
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
