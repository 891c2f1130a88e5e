//! The public struct of a tree that has keys. It owns them, and hands them to its hidden root.

use proc_macro2::{Span, TokenStream};
use syn::Lifetime;

use super::context::{NamedContext, with_lifetimes};
use super::derives::paths;
use super::emitter::Emitter;
use super::standard::method;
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
    let emitter = Emitter::new(root);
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
        let handed = code!(, |self, cx| (#root, [self.__root.__machine], &mut __pleach::xml::Keyed::root(cx, &mut self.keys)));
        let new = emitter.new_method(
            |names| code!(Self { keys: #keys::__NEW, __root: <#root>::new(#(#names),*) }),
        );
        let items = code! {
            type Keys = #keys;
            type Root = #root;

            const NODES: &'static [__pleach::xml::Entry] = &[#(#model),*];
        };
        let (api, xml_tree) = (
            emitter.api_of(name, &new, handed),
            emitter.implement(Some(code!(__pleach::xml::XmlTree)), name, items),
        );
        code!(#api #xml_tree)
    }

    /// A `use` of the tree keeps its keys with its memory.
    fn subtree(&self) -> TokenStream {
        let Self { emitter, header, root, keys } = self;
        let of_root = code!(<#root as __pleach::Subtree>);
        let k = &emitter.keep;
        let items = code! {
            type Itself = Self;
            type Values = ();
            type State<#k: __pleach::Keep> = #of_root::State<#k>;
            type Locals<#k: __pleach::Keep> = #of_root::Locals<#k>;
            type Memory<#k: __pleach::Keep> = (#of_root::Memory<#k>, #keys);
            const OUTLINE: &'static __pleach::Shape = #of_root::OUTLINE;

            #[inline]
            fn into_locals<#k: __pleach::Keep>(self) -> Self::Locals<#k> { #of_root::into_locals(self.__root) }
            #[inline]
            fn needs<#k: __pleach::Keep>(state: &Self::State<#k>, locals: &Self::Locals<#k>, memory: &Self::Memory<#k>, _: &[__pleach::Outlook]) -> __pleach::Wake {
                #of_root::needs(state, locals, &memory.0, &[])
            }
            #[inline]
            fn has_place<#k: __pleach::Keep>(locals: &Self::Locals<#k>) -> __pleach::bool { #of_root::has_place(locals) }
            #[inline]
            fn abandon<#k: __pleach::Keep>(memory: &mut Self::Memory<#k>) { #of_root::abandon::<#k>(&mut memory.0) }
        };
        let subtree = emitter.implement(Some(code!(__pleach::Subtree)), &header.name, items);
        let takes =
            emitter.implement(Some(code!(__pleach::TakesChildren<0>)), &header.name, code!());
        let layout = emitter.plan.options.is_saved.then(|| {
            let layout = code!(<#root as __pleach::save::HasLayout>::LAYOUT);
            emitter.has_layout(&header.name, [root.clone()].into_iter(), &layout)
        });
        let NamedContext { ty: context, lifetimes } = NamedContext::new(&header.context.ty);
        let generics = with_lifetimes(&header.generics, lifetimes);
        let ((generics, _, where_clause), this) =
            (generics.split_for_impl(), emitter.generic(&header.name));
        code! {
            #subtree
            #takes
            #layout

            impl #generics __pleach::SubtreeFor<#context> for #this #where_clause {
                #[inline(always)]
                fn call<#k: __pleach::Keep>(
                    call: __pleach::Call<'_, Self, #k>,
                    memory: &mut Self::Memory<#k>,
                    cx: &mut #context,
                    probe: impl __pleach::Probe,
                    _: &mut impl __pleach::Lanes<#context>,
                ) -> __pleach::FullStatus {
                    <#root as __pleach::xml::CallKeyed>::call_for(call, memory, cx, probe)
                }

                fn time(cx: &#context) -> __pleach::Option<__pleach::Duration> {
                    __pleach::Time::new(cx).read()
                }
            }
        }
    }

    fn derives(&self) -> TokenStream {
        let (derives, root, k) = (&self.header.attributes.derives, &self.root, &self.emitter.keep);
        let compares =
            |it: &Derive| matches!(it.name, Trait::Debug | Trait::PartialEq | Trait::Hash);
        let scoped = derives.iter().any(compares).then(|| {
            let items = code! {
                fn scoped<#k: __pleach::Keep>(state: &Self::State<#k>, locals: &Self::Locals<#k>) -> impl __pleach::Fields {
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
        let body = match derived {
            Trait::Clone => code!(Self { keys: self.keys.clone(), __root: self.__root.clone() }),
            Trait::Debug => code!(
                f.debug_struct(Self::SHAPE.name())
                    .field("keys", &self.keys)
                    .field("root", &self.__root)
                    .finish()
            ),
            Trait::PartialEq => code!(self.keys == other.keys && self.__root == other.__root),
            Trait::Hash => code!(::core::hash::Hash::hash(&(&self.keys, &self.__root), hasher);),
            Trait::Copy | Trait::Eq => code!(),
            // Without the feature, the root's own derive has the error.
            Trait::Serialize | Trait::Deserialize if !cfg!(feature = "serde") => return code!(),
            Trait::Serialize => return self.serialize(),
            Trait::Deserialize => return self.deserialize(),
        };
        let (root, this) = (&self.root, self.emitter.generic(&self.header.name));
        let ((generics, _, where_clause), (kept, _, _)) =
            (self.header.generics.split_for_impl(), self.emitter.kept_generics.split_for_impl());
        let own = Vec::from_iter(where_clause.iter().flat_map(|clause| &clause.predicates));
        let ((path, of_subtree), items, k) =
            (paths(derived), method(derived, body), &self.emitter.keep);
        code! {
            #[automatically_derived]
            impl #generics #path for #this where #(#own,)* for<'__unchecked> #root: #path { #items }
            impl #kept #of_subtree<#k> for #this where #(#own,)* #root: #of_subtree<#k> {}
        }
    }

    fn serialize(&self) -> TokenStream {
        let (root, this) = (&self.root, self.emitter.generic(&self.header.name));
        let ((generics, _, _), k) = (self.header.generics.split_for_impl(), &self.emitter.keep);
        let (kept, _, _) = self.emitter.kept_generics.split_for_impl();
        let (_, bounds) = self.saved_root(code!(__pleach::save::SerializeTree));
        let (of_root, kept_bounds) = self.saved_root(code!(__pleach::save::SerializeTree<#k>));
        let saver = code!(saver: &mut __pleach::save::Saver<'_, impl __pleach::save::Output>);
        code! {
            #[automatically_derived]
            impl #generics __pleach::save::Serialize for #this where #bounds {
                fn serialize<__S: __pleach::save::Serializer>(&self, to: __S) -> __pleach::Result<__S::Ok, __S::Error> {
                    __pleach::save::save_tree_and_keys::<#root, __S>(&self.__root.__machine, &self.keys, to)
                }
            }

            impl #kept __pleach::save::SerializeTree<#k> for #this where #kept_bounds {
                fn parameters(locals: &Self::Locals<#k>) -> __pleach::save::Named<impl __pleach::save::SaveFields> {
                    #of_root::parameters(locals)
                }

                fn is_kept_within(locals: &Self::Locals<#k>, rows: ::core::ops::Range<__pleach::u16>) -> __pleach::bool {
                    #of_root::is_kept_within(locals, rows)
                }

                fn save_local(locals: &Self::Locals<#k>, index: __pleach::usize, #saver) {
                    #of_root::save_local(locals, index, saver);
                }

                fn save_memory(memory: &Self::Memory<#k>, index: __pleach::usize, #saver) {
                    #of_root::save_memory(&memory.0, index, saver);
                }

                fn keys(memory: &Self::Memory<#k>) -> &impl __pleach::save::SaveKeys {
                    &memory.1
                }
            }
        }
    }

    fn deserialize(&self) -> TokenStream {
        let (keys, this) = (&self.keys, self.emitter.generic(&self.header.name));
        let [generics, kept] = [&self.header.generics, &self.emitter.kept_generics]
            .map(|it| with_lifetimes(it, vec![Lifetime::new("'__de", Span::mixed_site())]));
        let ((generics, _, _), (kept, _, _)) = (generics.split_for_impl(), kept.split_for_impl());
        let k = &self.emitter.keep;
        let (_, bounds) = self.saved_root(code!(__pleach::save::DeserializeTree<'__de>));
        let (of_root, kept_bounds) =
            self.saved_root(code!(__pleach::save::DeserializeTree<'__de, #k>));
        let from = code!(__D: __pleach::save::Deserializer<'__de>);
        let loader = code!(loader: &mut __pleach::save::Loader<'_, '__de, __D>);
        code! {
            #[automatically_derived]
            impl #generics __pleach::save::Deserialize<'__de> for #this where #bounds {
                fn deserialize<#from>(from: __D) -> __pleach::Result<Self, __D::Error> {
                    __pleach::save::load_tree(from)
                }
            }

            impl #kept __pleach::save::DeserializeTree<'__de, #k> for #this where #kept_bounds {
                fn from_machine(machine: __pleach::save::MachineOf<Self>) -> Self {
                    let __pleach::Machine { state, locals, memory: (memory, keys), stamp: __stamp } = machine;
                    Self { keys, __root: #of_root::from_machine(__pleach::Machine { state, locals, memory, stamp: __stamp }) }
                }

                fn from_parameters<#from>(from: __pleach::save::Source<__D>) -> __pleach::Result<Self, __D::Error> {
                    #of_root::from_parameters(from).map(|root| Self { keys: #keys::__NEW, __root: root })
                }

                fn load_local<#from>(locals: &mut Self::Locals<#k>, index: __pleach::usize, #loader) {
                    #of_root::load_local(locals, index, loader);
                }

                fn load_memory<#from>(memory: &mut Self::Memory<#k>, index: __pleach::usize, #loader) {
                    #of_root::load_memory(&mut memory.0, index, loader);
                }

                fn load_keys<#from>(memory: &mut Self::Memory<#k>, #loader) {
                    __pleach::save::LoadKeys::load(&mut memory.1, loader);
                }
            }
        }
    }

    /// The root as one that has `implemented`, and the bounds under which it does.
    fn saved_root(&self, implemented: TokenStream) -> (TokenStream, TokenStream) {
        let (root, generics) = (&self.root, &self.header.generics);
        let own = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let added = code!(#root: #implemented);
        let binder = generics.params.is_empty().then(|| code!(for<'__unchecked>));
        (code!(<#root as #implemented>), code!(#(#own,)* #binder #added))
    }
}
