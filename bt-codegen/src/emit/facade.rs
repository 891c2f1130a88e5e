//! The public struct of a tree that has keys. It owns them, and hands them to its hidden root.

use proc_macro2::TokenStream;

use super::api::Owner;
use super::context::{NamedContext, with_lifetimes};
use super::emitter::Emitter;
use crate::plan::Plan;
use crate::syntax::{Derive, Header, Trait};

/// Gives the struct, and its impls, which belong where the root and the keys are in scope. `model`
/// has the entries of the tree's `TreeNodesModel`.
pub fn facade(
    root: &Plan<'_>,
    header: &Header,
    model: &[TokenStream],
) -> (TokenStream, TokenStream) {
    let library = header.attributes.library.clone().unwrap_or_else(|| code!(::pleach));
    let emitter = Emitter::new(root, code!(__pleach));
    let facade = Facade {
        emitter: &emitter,
        header,
        root: emitter.generic(&root.header.name),
        keys: root.keyed.map(|keyed| keyed.keys.clone()).unwrap_or_default(),
    };
    let Header { attributes, visibility, name, generics, .. } = header;
    let (on_all, on_struct, where_clause) =
        (&attributes.on_all, &attributes.on_struct, &generics.where_clause);
    let (this, drawing) = (emitter.generic(name), emitter.drawing());
    let definition = code! {
        #on_struct
        #[doc = #drawing]
        #on_all
        #visibility struct #name #generics #where_clause {
            /// The root keys, by their names in snake case.
            pub keys: <#this as #library::xml::XmlTree>::Keys,
            __root: <#this as #library::xml::XmlTree>::Root,
        }
    };
    let (api, subtree, derives) = (facade.api(model), facade.subtree(), facade.derives());
    let impls = code! {
        const _: () = {
            use #library::__private as __pleach;
            use __pleach::shadows::*;
            #api
            #subtree
            #derives
        };
    };
    (definition, impls)
}

struct Facade<'a> {
    emitter: &'a Emitter<'a>,
    header: &'a Header,
    root: TokenStream,
    keys: TokenStream,
}

impl Facade<'_> {
    fn api(&self, model: &[TokenStream]) -> TokenStream {
        let Self { emitter, header: Header { name, .. }, root, keys } = self;
        let owner = Owner {
            name,
            machine: code!(self.__root.__machine),
            tree: root.clone(),
            cx: code!(&mut __pleach::xml::Keyed::root(cx, &mut self.keys)),
        };
        let new = emitter.new_method(
            |names| code!(Self { keys: #keys::__NEW, __root: <#root>::new(#(#names),*) }),
        );
        let items = code! {
            type Keys = #keys;
            type Root = #root;

            const NODES: &'static [__pleach::xml::Entry] = &[#(#model),*];
        };
        let (api, xml_tree) = (
            emitter.api_of(&owner, &new),
            emitter.implement(Some(code!(__pleach::xml::XmlTree)), name, items),
        );
        code!(#api #xml_tree)
    }

    /// A `use` of the tree keeps its keys with its memory.
    fn subtree(&self) -> TokenStream {
        let Self { emitter, header, root, keys } = self;
        let of_root = code!(<#root as __pleach::Subtree>);
        let items = code! {
            type Itself = Self;
            type State = #of_root::State;
            type Locals = #of_root::Locals;
            type Memory = (#of_root::Memory, #keys);

            const MEMORY: Self::Memory = (#of_root::MEMORY, #keys::__NEW);
            const OUTLINE: &'static __pleach::Shape = #of_root::OUTLINE;

            #[inline]
            fn into_locals(self) -> Self::Locals {
                #of_root::into_locals(self.__root)
            }

            #[inline]
            fn needs(state: &Self::State, locals: &Self::Locals, memory: &Self::Memory) -> __pleach::Wake {
                #of_root::needs(state, locals, &memory.0)
            }
        };
        let subtree = emitter.implement(Some(code!(__pleach::Subtree)), &header.name, items);
        let takes =
            emitter.implement(Some(code!(__pleach::TakesChildren<0>)), &header.name, code!());
        let NamedContext { ty: context, lifetimes } = NamedContext::new(&header.context.ty);
        let generics = with_lifetimes(&header.generics, lifetimes);
        let ((generics, _, where_clause), this) =
            (generics.split_for_impl(), emitter.generic(&header.name));
        code! {
            #subtree
            #takes

            impl #generics __pleach::SubtreeFor<#context> for #this #where_clause {
                #[inline(always)]
                fn call(
                    call: __pleach::Call<'_, Self>,
                    memory: &mut Self::Memory,
                    cx: &mut #context,
                    probe: impl __pleach::Probe,
                    _: &mut impl __pleach::Handed<#context>,
                ) -> __pleach::Outcome {
                    <#root as __pleach::xml::CallKeyed>::call_for(call, memory, cx, probe)
                }

                fn time(cx: &#context) -> __pleach::Option<__pleach::Duration> {
                    __pleach::Time::new(cx).read()
                }
            }
        }
    }

    fn derives(&self) -> TokenStream {
        let (derives, root) = (&self.header.attributes.derives, &self.root);
        let compares =
            |it: &Derive| matches!(it.name, Trait::Debug | Trait::PartialEq | Trait::Hash);
        let scoped = derives.iter().any(compares).then(|| {
            let items = code! {
                fn scoped(state: &Self::State, locals: &Self::Locals) -> impl __pleach::Fields {
                    <#root as __pleach::Scoped>::scoped(state, locals)
                }
            };
            self.emitter.implement(Some(code!(__pleach::Scoped)), &self.header.name, items)
        });
        let impls = derives.iter().map(|Derive { name, conditions, .. }| {
            let impls = self.derive(*name);
            code!(#(#[cfg(#conditions)])* const _: () = { #impls };)
        });
        code!(#scoped #(#impls)*)
    }

    fn derive(&self, derived: Trait) -> TokenStream {
        let (path, of_subtree, items) = match derived {
            Trait::Clone => (
                code!(::core::clone::Clone),
                code!(CloneTree),
                code! {
                    fn clone(&self) -> Self {
                        Self { keys: self.keys.clone(), __root: self.__root.clone() }
                    }
                },
            ),
            Trait::Copy => (code!(::core::marker::Copy), code!(CopyTree), code!()),
            Trait::Debug => (
                code!(::core::fmt::Debug),
                code!(DebugTree),
                code! {
                    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                        f.debug_struct(Self::SHAPE.name()).field("keys", &self.keys).field("root", &self.__root).finish()
                    }
                },
            ),
            Trait::PartialEq => (
                code!(::core::cmp::PartialEq),
                code!(PartialEqTree),
                code! {
                    fn eq(&self, other: &Self) -> __pleach::bool {
                        self.keys == other.keys && self.__root == other.__root
                    }
                },
            ),
            Trait::Eq => (code!(::core::cmp::Eq), code!(EqTree), code!()),
            Trait::Hash => (
                code!(::core::hash::Hash),
                code!(HashTree),
                code! {
                    fn hash<__H: ::core::hash::Hasher>(&self, hasher: &mut __H) {
                        ::core::hash::Hash::hash(&(&self.keys, &self.__root), hasher);
                    }
                },
            ),
            Trait::Serialize | Trait::Deserialize => return code!(),
        };
        let (root, this) = (&self.root, self.emitter.generic(&self.header.name));
        let (generics, _, where_clause) = self.header.generics.split_for_impl();
        let own = where_clause.iter().flat_map(|clause| &clause.predicates);
        let bounds = code!(#(#own,)* for<'__unchecked> #root: #path + __pleach::#of_subtree);
        code! {
            #[automatically_derived]
            impl #generics #path for #this where #bounds { #items }
            impl #generics __pleach::#of_subtree for #this where #bounds {}
        }
    }
}
