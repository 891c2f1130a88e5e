//! What all of `emit` shares: names, types and generics.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote_spanned;
use syn::GenericParam;
use syn::ext::IdentExt;

use crate::plan::{EnumId, Plan, StoredId, Type};
use crate::tokens::{first_span, last_span};

pub struct Emitter<'a> {
    pub plan: &'a Plan<'a>,
    /// The path of the runtime's hidden module.
    pub private: TokenStream,
    pub aliases: BTreeMap<String, StoredId>,
    tree: String,
}

pub fn ident(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

pub fn number(value: impl Into<u64>) -> Literal {
    Literal::u64_unsuffixed(value.into())
}

pub fn index(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

impl<'a> Emitter<'a> {
    pub fn new(plan: &'a Plan<'a>, private: TokenStream) -> Self {
        let tree = plan.header.name.unraw().to_string();
        let emitter = Self { plan, private, aliases: BTreeMap::new(), tree };
        Self { aliases: emitter.aliased(), ..emitter }
    }

    pub fn runtime(&self, path: &str) -> TokenStream {
        let (private, segments) = (&self.private, path.split("::").map(ident));
        code!(#private #(::#segments)*)
    }

    /// The name of one of the tree's hidden types.
    pub fn part(&self, name: &str) -> Ident {
        ident(&format!("__{}_{name}", self.tree))
    }

    pub fn enum_name(&self, id: EnumId) -> Ident {
        self.part(&self.plan.enums[id].name)
    }

    pub fn ty(&self, ty: &Type) -> TokenStream {
        match ty {
            Type::Status => self.runtime(if self.plan.skips { "Outcome" } else { "Status" }),
            Type::Runtime(name, arguments) if arguments.is_empty() => self.runtime(name),
            Type::Runtime(name, arguments) => {
                let (name, arguments) =
                    (self.runtime(name), arguments.iter().map(|it| self.ty(it)));
                code!(#name<#(#arguments),*>)
            }
            Type::Number(value) => {
                let value = index(*value);
                code!(#value)
            }
            Type::Tuple(types) => {
                let types = types.iter().map(|ty| self.ty(ty));
                code!((#(#types,)*))
            }
            Type::Enum(id) => self.generic(&self.enum_name(*id)),
            Type::Stored(id) => self.checked(&self.plan.stored[*id].ty),
            Type::Part(subtree, part) => self.subtree_part(*subtree, part),
        }
    }

    /// A `use` of what is no tree is reported on its name.
    pub fn subtree_part(&self, subtree: StoredId, part: &str) -> TokenStream {
        let (private, subtree) = (&self.private, &self.ty(&Type::Stored(subtree)));
        let part = Ident::new(part, last_span(subtree));
        quote_spanned!(first_span(subtree)=> <#subtree as #private::Subtree>::#part)
    }

    /// `name`, with the tree's generics.
    pub fn generic(&self, name: &Ident) -> TokenStream {
        let (_, arguments, _) = self.plan.header.generics.split_for_impl();
        code!(#name #arguments)
    }

    /// An `impl` for a type with the tree's generics, of a trait if one is given.
    pub fn implement(
        &self,
        implemented: Option<TokenStream>,
        name: &Ident,
        items: TokenStream,
    ) -> TokenStream {
        let (generics, arguments, where_clause) = self.plan.header.generics.split_for_impl();
        let implemented = implemented.into_iter();
        code!(impl #generics #(#implemented for)* #name #arguments #where_clause { #items })
    }

    /// Uses each generic, without owning one: a tree is `Send` when what it stores is.
    pub fn marker(&self) -> Option<TokenStream> {
        let used =
            self.plan.header.generics.params.iter().filter_map(|parameter| match parameter {
                GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => {
                    Some(code!(&#lifetime ()))
                }
                GenericParam::Type(syn::TypeParam { ident, .. }) => Some(code!(*const #ident)),
                GenericParam::Const(_) => None,
            });
        let (used, phantom) = (Vec::from_iter(used), self.runtime("PhantomData"));
        (!used.is_empty()).then(|| code!(#phantom<fn() -> (#(#used,)*)>))
    }

    /// The attributes and visibility of a type that `use` stores in other modules.
    pub fn shared(&self) -> Option<TokenStream> {
        let visibility = &self.plan.header.visibility;
        let is_private = matches!(visibility, syn::Visibility::Inherited);
        (!is_private).then(|| code!(#[doc(hidden)] #[allow(private_interfaces)] #visibility))
    }
}
