//! What all of `emit` shares: names, types and generics.

use std::collections::BTreeMap;

use pleach_machine::machine::{Keeper, Usage, VariableId};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::{GenericParam, Generics};

use super::enums::{Enum, EnumId};
use super::names::{Vocabulary, ident, part};
use crate::plan::Plan;
use crate::syntax::{Mode, Row, Typed};
use crate::tokens::{first_span, last_span};

pub struct Emitter<'a> {
    pub plan: &'a Plan<'a>,
    /// The path of the runtime's hidden module.
    pub private: TokenStream,
    pub vocabulary: Vocabulary,
    /// The type parameter that says whether the tree's user keeps its place.
    pub keep: Ident,
    /// The tree's generics, and then that.
    pub kept_generics: Generics,
    /// The subtrees that have a name of their own, by their text.
    pub aliases: BTreeMap<String, (usize, &'a TokenStream)>,
    pub enums: BTreeMap<EnumId, Enum>,
    /// The variables of each node.
    variables: BTreeMap<Row, Vec<VariableId>>,
}

pub fn number(value: impl Into<u64>) -> Literal {
    Literal::u64_unsuffixed(value.into())
}

pub fn index(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

impl<'a> Emitter<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        let (generics, library) = (&plan.header.generics, plan.header.attributes.library.clone());
        let library = library.unwrap_or_else(|| code!(::pleach));
        let (private, bounds) = (code!(#library::__private), &generics.where_clause);
        let (declared, name) = (code!(#generics #bounds), plan.header.name.to_token_stream());
        let types = plan.parts().flat_map(|tree| tree.types());
        let vocabulary = Vocabulary::new(&Vec::from_iter(types.chain([&declared, &name])));

        // The public name of a tree from XML is not its header's.
        let is_named_k = plan.keyed.is_some_and(|keyed| keyed.name == "K");
        let keep = vocabulary.own(if is_named_k { "__K" } else { "K" });
        let mut kept_generics = generics.clone();
        kept_generics.type_params_mut().for_each(|it| it.default = None);
        kept_generics.const_params_mut().for_each(|it| it.default = None);
        kept_generics.params.extend(syn::parse2::<GenericParam>(code!(#keep: #private::Keep)));

        let mut variables = BTreeMap::<_, Vec<_>>::new();
        plan.machine
            .variables
            .iter()
            .for_each(|(id, it)| variables.entry(it.node()).or_default().push(id));
        let (aliases, enums) = (BTreeMap::new(), BTreeMap::new());
        let mut emitter =
            Self { plan, private, vocabulary, keep, kept_generics, aliases, enums, variables };
        emitter.aliases = emitter.aliased();
        emitter.enums = emitter.stored_enums();
        emitter
    }

    pub fn runtime(&self, path: &str) -> TokenStream {
        let (private, segments) = (&self.private, path.split("::").map(ident));
        code!(#private #(::#segments)*)
    }

    pub fn part(&self, name: &str) -> Ident {
        part(self.plan.header, name)
    }

    /// The type that says whether `keeper` keeps a place.
    pub fn keep(&self, keeper: Option<Keeper>) -> TokenStream {
        match keeper {
            None => self.runtime("Unkept"),
            Some(Keeper::User) => self.keep.to_token_stream(),
            Some(Keeper::Resumable(_) | Keeper::Subtree(_)) => self.runtime("Place"),
        }
    }

    /// The same for the subtree whose `memory` this is.
    pub fn keep_of(&self, memory: VariableId) -> TokenStream {
        self.keep(if let Usage::Memory(keeper) = self.plan.machine.variables[memory].usage {
            keeper
        } else {
            None
        })
    }

    /// The node's variable for which `is_wanted` is true.
    pub fn variable(&self, row: Row, is_wanted: impl Fn(Usage) -> bool) -> Option<VariableId> {
        self.variables
            .get(&row)?
            .iter()
            .copied()
            .find(|&id| is_wanted(self.plan.machine.variables[id].usage))
    }

    /// The names that a variable holds.
    pub fn bindings(&self, id: VariableId) -> Vec<Typed> {
        let (plan, variable) = (self.plan, &self.plan.machine.variables[id]);
        let row = variable.node();
        let pattern = match variable.usage {
            Usage::Parameters => {
                let parameters = plan.origin(row + 1).0.syntax.header.parameters.iter().cloned();
                return parameters
                    .map(|it| Typed {
                        name: it.name,
                        ty: it.ty,
                        mode: if it.is_ref { Mode::Ref } else { Mode::Copy },
                    })
                    .collect();
            }
            Usage::Arm => {
                let parent = plan.machine.node(row).parent;
                plan.inlined
                    .tree
                    .children(parent)
                    .zip(&plan.node(parent).code.patterns)
                    .find(|it| it.0 == row)
                    .map(|it| it.1)
            }
            Usage::Bound => plan.node(row).code.patterns.first(),
            _ => None,
        };
        pattern.map_or_else(Vec::new, |pattern| pattern.typed.clone())
    }

    /// The type of the action, the subtree or the `@` node at `row`.
    pub fn stored(&self, row: Row) -> TokenStream {
        self.plan.node(row).code.stored.as_ref().map(|ty| self.checked(ty)).unwrap_or_default()
    }

    /// A `use` of what is no tree is reported on its name.
    pub fn subtree_part(&self, subtree: &TokenStream, part: &str) -> TokenStream {
        let (private, part) = (&self.private, Ident::new(part, last_span(subtree)));
        quote_spanned!(first_span(subtree)=> <#subtree as #private::Subtree>::#part)
    }

    /// `name`, with the tree's generics.
    pub fn generic(&self, name: &Ident) -> TokenStream {
        let (_, arguments, _) = self.plan.header.generics.split_for_impl();
        code!(#name #arguments)
    }

    /// The tree's generics as arguments, each with a comma.
    pub fn arguments(&self) -> TokenStream {
        let argument = |parameter: &GenericParam| match parameter {
            GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => code!(#lifetime,),
            GenericParam::Type(syn::TypeParam { ident, .. })
            | GenericParam::Const(syn::ConstParam { ident, .. }) => code!(#ident,),
        };
        self.plan.header.generics.params.iter().map(argument).collect()
    }

    /// `name`, with the tree's generics and then `keep`.
    pub fn kept(&self, name: &Ident, keep: impl ToTokens) -> TokenStream {
        let arguments = self.arguments();
        code!(#name<#arguments #keep>)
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

    /// What comes between the `impl` and the braces, for a type that is also generic over [`keep`](Self::keep).
    pub fn kept_head(&self, implemented: Option<TokenStream>, name: &Ident) -> TokenStream {
        let (generics, arguments, where_clause) = self.kept_generics.split_for_impl();
        let implemented = implemented.into_iter();
        code!(#generics #(#implemented for)* #name #arguments #where_clause)
    }

    /// Uses each generic, without owning one: a tree is `Send` when what it stores is.
    pub fn marker(&self, uses_keep: bool) -> Option<TokenStream> {
        let used =
            self.plan.header.generics.params.iter().filter_map(|parameter| match parameter {
                GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => {
                    Some(code!(&#lifetime ()))
                }
                GenericParam::Type(syn::TypeParam { ident, .. }) => Some(code!(*const #ident)),
                GenericParam::Const(_) => None,
            });
        let (used, phantom) = (
            Vec::from_iter(used.chain(uses_keep.then(|| self.keep.to_token_stream()))),
            self.runtime("PhantomData"),
        );
        (!used.is_empty()).then(|| code!(#phantom<fn() -> (#(#used,)*)>))
    }

    /// The attributes and visibility of a type that `use` stores in other modules.
    pub fn shared(&self) -> Option<TokenStream> {
        let visibility = &self.plan.header.visibility;
        let is_private = matches!(visibility, syn::Visibility::Inherited);
        (!is_private).then(|| code!(#[doc(hidden)] #[allow(private_interfaces)] #visibility))
    }
}

/// The type of the one name, or a tuple of theirs.
pub fn bound_type(names: &[Typed]) -> TokenStream {
    joined(&Vec::from_iter(names.iter().map(|name| name.ty.clone())))
}

/// One as itself, and several as a tuple.
pub fn joined(values: &[TokenStream]) -> TokenStream {
    if let [only] = values { only.clone() } else { code!((#(#values),*)) }
}
