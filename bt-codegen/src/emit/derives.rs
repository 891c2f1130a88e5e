//! What all derives share: bounds on what the tree stores, and not on its generics.

use std::collections::BTreeMap;

use pleach_machine::machine::{Keeper, Usage};
use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::GenericParam;

use super::emitter::Emitter;
use crate::syntax::{Derive, Op, Trait};
use crate::tokens::contains;

/// Writes the impls of one trait.
pub struct Implementer<'a> {
    emitter: &'a Emitter<'a>,
    pub name: Trait,
    pub derived: TokenStream,
    /// The trait that a tree asks of its subtrees, without its arguments.
    of_subtree: TokenStream,
    /// Each type of the user's that the tree stores, and whether it is a subtree.
    stored: Vec<(TokenStream, bool)>,
    /// The subtrees that are not inlined, with who keeps their places.
    subtrees: Vec<(TokenStream, Option<Keeper>)>,
}

/// What an impl is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// The tree, or a type with its generics.
    Plain,
    /// A type that is also generic over what is kept.
    Kept,
    /// The tree, as a subtree of any user.
    Subtree,
}

impl Implementer<'_> {
    pub fn implement(
        &self,
        implemented: &TokenStream,
        name: &Ident,
        target: Target,
        items: TokenStream,
    ) -> TokenStream {
        let emitter = self.emitter;
        let mut generics = emitter.generics_of(target != Target::Plain).clone();
        if self.name == Trait::Deserialize {
            generics
                .params
                .insert(0, syn::parse_quote_spanned!(proc_macro2::Span::mixed_site()=> '__de));
        }
        let ty = if target == Target::Kept {
            emitter.kept(name, &emitter.keep)
        } else {
            emitter.generic(name)
        };
        let ((generics, _, _), bounds) = (generics.split_for_impl(), self.bounds(target));
        code! {
            #[automatically_derived]
            impl #generics #implemented for #ty where #bounds { #items }
        }
    }

    /// The trait that a subtree has, if its place is kept by `keeper`.
    pub fn of_subtree(&self, keeper: Option<Keeper>) -> TokenStream {
        let (name, keep) = (&self.of_subtree, self.emitter.keep(keeper));
        if self.name == Trait::Deserialize {
            code!(#name<'__de, #keep>)
        } else {
            code!(#name<#keep>)
        }
    }

    /// The user's own predicates, then those that the trait adds. A type without generics needs no
    /// bound: the impl's body asks the trait of it.
    fn bounds(&self, target: Target) -> TokenStream {
        let (emitter, derived) = (self.emitter, &self.derived);
        let own =
            emitter.plan.header.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let generic = self
            .stored
            .iter()
            .filter(|(ty, is_subtree)| !is_subtree && emitter.is_generic(ty))
            .map(|it| &it.0);
        let subtrees = self.subtrees.iter().map(|(ty, keeper)| {
            let keeper = keeper.filter(|&it| it != Keeper::User || target != Target::Plain);
            // The binder keeps rustc from checking the bound here, once for each of its parts.
            let (binder, bound, keep) = (
                (!emitter.is_generic(ty)).then(|| code!(for<'__unchecked>)),
                self.of_subtree(keeper),
                emitter.keep(keeper),
            );
            let parked = (self.name == Trait::Copy)
                .then(|| code!(#binder __pleach::Parked<#ty, #keep>: #derived,));
            code!(#binder #ty: #bound, #parked)
        });
        code!(#(#own,)* #(#generic: #derived,)* #(#subtrees)*)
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
            Trait::Serialize | Trait::Deserialize if !cfg!(feature = "serde") => {
                let message =
                    "saving a tree needs pleach's feature `serde`: turn it on in Cargo.toml";
                return syn::Error::new(derive.span, message).to_compile_error();
            }
            name => paths(name),
        };
        let (stored, subtrees) = (self.stored_types(), self.subtrees());
        let implementer =
            Implementer { emitter: self, name: derive.name, derived, of_subtree, stored, subtrees };
        let impls = match derive.name {
            Trait::Serialize => self.serialize(&implementer),
            Trait::Deserialize => self.deserialize(&implementer),
            _ => self.standard(&implementer),
        };

        // The impls leave these two unchecked: the bound on a subtree, and `Eq`, which has no code.
        let is_asserted = |(ty, is_subtree): &&(_, bool)| {
            (*is_subtree || derive.name == Trait::Eq) && !self.is_generic(ty)
        };
        let (asserted, derived) =
            (implementer.stored.iter().filter(is_asserted).map(|it| &it.0), &implementer.derived);
        code! {
            #impls
            const fn add_the_derive_to_this_type_too<'__de, __T: #derived>() {}
            #(add_the_derive_to_this_type_too::<#asserted>();)*
        }
    }

    /// Each once, as it is first written.
    fn stored_types(&self) -> Vec<(TokenStream, bool)> {
        let codes =
            self.plan.own.nodes.iter().map(|node| (&node.code, matches!(node.op, Op::Use(_))));
        let stored = codes.flat_map(|(code, is_subtree)| {
            let bound =
                code.patterns.iter().flat_map(|pattern| &pattern.typed).map(|it| (&it.ty, false));
            code.stored.iter().map(move |ty| (ty, is_subtree)).chain(bound)
        });
        let mut types = BTreeMap::new();
        for (ty, is_subtree) in
            self.plan.header.parameters.iter().map(|it| (&it.ty, false)).chain(stored)
        {
            types
                .entry((ty.to_string(), is_subtree))
                .or_insert_with(|| (self.checked(ty), is_subtree));
        }
        types.into_values().collect()
    }

    pub fn subtrees(&self) -> Vec<(TokenStream, Option<Keeper>)> {
        let mut subtrees = BTreeMap::new();
        for variable in self.plan.machine.variables.values() {
            if let Usage::Memory(keeper) = variable.usage {
                let ty = self.stored(variable.node());
                subtrees
                    .entry((ty.to_string(), keeper.map(|it| it == Keeper::User)))
                    .or_insert((ty, keeper));
            }
        }
        subtrees.into_values().collect()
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

/// The trait itself, and the one that a tree asks of its subtrees.
pub fn paths(derived: Trait) -> (TokenStream, TokenStream) {
    let (own, of_subtree) = match derived {
        Trait::Clone => (code!(::core::clone::Clone), code!(CloneTree)),
        Trait::Copy => (code!(::core::marker::Copy), code!(CopyTree)),
        Trait::Debug => (code!(::core::fmt::Debug), code!(DebugTree)),
        Trait::PartialEq => (code!(::core::cmp::PartialEq), code!(PartialEqTree)),
        Trait::Eq => (code!(::core::cmp::Eq), code!(EqTree)),
        Trait::Hash => (code!(::core::hash::Hash), code!(HashTree)),
        Trait::Serialize => (code!(__pleach::save::Serialize), code!(save::SerializeTree)),
        Trait::Deserialize => {
            (code!(__pleach::save::Deserialize<'__de>), code!(save::DeserializeTree))
        }
    };
    (own, code!(__pleach::#of_subtree))
}
