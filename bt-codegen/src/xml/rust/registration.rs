//! The impl by which a registry takes the tree's nodes, keys and constants.

use std::collections::{BTreeMap, BTreeSet};

use pleach_xml_reader::model::Kind;
use pleach_xml_reader::project::Project;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

use super::names::Names;
use crate::parse::xml::{Input, leaf};
use crate::syntax::{Binding, Body, Form, Header, Op, Role, Trait};
use crate::tokens::{spelling, words};

/// A name, the type that the registry takes for it, and a value of that type.
type Entry = (String, TokenStream, TokenStream);

pub fn registration(
    input: &Input,
    project: &Project,
    leaves: &BTreeMap<String, TokenStream>,
    names: &mut Names<'_>,
) -> TokenStream {
    let Input { header, keys, .. } = input;
    let own = project.nodes().filter(|node| matches!(node.kind, Kind::Own(_)));
    let own = BTreeSet::from_iter(own.map(|node| (&node.id, node.children.is_empty())));
    let mut entries = Vec::from_iter(own.into_iter().filter_map(|(id, is_leaf)| {
        let (ty, value) = match leaves.get(id) {
            Some(tokens) => mapped(tokens, header)?,
            None => {
                by_type(if is_leaf { quote!(AsAction) } else { quote!(AsControl) }, &names.node(id))
            }
        };
        Some((id.clone(), ty, value))
    }));
    entries.extend(keys.iter().chain(&header.parameters).map(key));
    project.constants().into_iter().for_each(|name| _ = names.literal(name));
    entries.extend(names.literal_names().map(|(name, literal)| {
        (name.to_owned(), quote!(__xml::AsName), quote!(__xml::AsName(#literal)))
    }));
    entries.extend(project.constants().into_iter().map(|name| {
        let constant = names.in_scope(name);
        (
            name.to_owned(),
            quote!(__xml::AsConstant),
            quote!(__xml::Shared(const { &#constant }).constant()),
        )
    }));

    let (name, (_, arguments, where_clause)) = (&header.name, header.generics.split_for_impl());
    let mut generics = header.generics.clone();
    generics.params.push(syn::parse_quote!(__R));
    let ((generics, _, _), own) =
        (generics.split_for_impl(), where_clause.iter().flat_map(|it| &it.predicates));
    // rustc cannot choose between two bounds that differ only in their elided lifetimes.
    let types = BTreeMap::from_iter(entries.iter().map(|(_, ty, _)| (ty.to_string(), ty)));
    let types = types.values();
    let calls = entries
        .iter()
        .map(|(name, ty, value)| quote!(<__R as __xml::Register<#ty>>::register(__registry, #name, #value);));
    quote! {
        __xml::if_load! {
            #[allow(warnings, clippy::all, clippy::pedantic)]
            impl #generics __xml::Registers<__R> for #name #arguments
            where #(#own,)* #(__R: __xml::Register<#types>,)*
            {
                fn register(__registry: &mut __R) {
                    use __xml::Unshared as _;
                    #(#calls)*
                }
            }
        }
    }
}

fn by_type(kind: TokenStream, ty: &impl quote::ToTokens) -> (TokenStream, TokenStream) {
    (quote!(__xml::#kind<#ty>), quote!(__xml::#kind(::core::marker::PhantomData)))
}

fn key(Binding { name, ty, .. }: &Binding) -> Entry {
    (name.unraw().to_string(), quote!(__xml::AsKey<#ty>), quote!(__xml::AsKey(__xml::traits!(#ty))))
}

/// An `if`, a `do` or a `use`, unless it needs what only the compiled tree has.
fn mapped(tokens: &TokenStream, header: &Header) -> Option<(TokenStream, TokenStream)> {
    let (node, Binding { name, ty, .. }, named) = (leaf(tokens), &header.context, words([tokens]));
    if header.parameters.iter().any(|it| named.contains(&spelling(&it.name))) {
        return None;
    }
    let mut bodies = node.code.expressions.iter().map(|(role, it)| (role, &it.body));
    Some(match (&node.op, bodies.next()?, bodies.next()) {
        (Op::Condition, (_, Body::Value(test)), None) if test.form == Form::Parsed => {
            let test = &test.tokens;
            (
                quote!(__xml::AsCondition<fn(&#ty) -> __xml::bool>),
                quote!(__xml::AsCondition(|#name| #test)),
            )
        }
        (Op::Do, (_, Body::Status(work) | Body::Statement(work)), None)
            if work.form == Form::Parsed =>
        {
            let work = &work.tokens;
            let work = quote!(__xml::AsWork(|__cx| __xml::worked(__cx, |#name| #work)));
            (quote!(__xml::AsWork<fn(::core::option::Option<&mut #ty>) -> __xml::Worked>), work)
        }
        (Op::Use(_), (Role::Build, Body::New(arguments)), None) if arguments.is_empty() => {
            let derives = &header.attributes.derives;
            let has =
                |wanted| derives.iter().any(|it| it.name == wanted && it.conditions.is_empty());
            let is_saved = has(Trait::Serialize) && has(Trait::Deserialize);
            by_type(
                if is_saved { quote!(AsSavedTree) } else { quote!(AsTree) },
                node.code.stored.as_ref()?,
            )
        }
        _ => return None,
    })
}
