//! `#[derive(Model)]`: the tree as data, without the user's Rust, and the links to its subtrees' models.
//!
//! `pleach-verify` lowers and runs it.

mod constants;
mod controls;
#[cfg(feature = "xml")]
mod keys;

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use crate::emit::part;
use crate::plan::Numbered;
use crate::syntax::{Header, Op};
use crate::tokens::{first_span, is_word};

/// Nothing, unless the tree derives `Model`. A tree with mistakes gets its method all the same.
pub fn model(tree: &Numbered<'_>, is_faulty: bool) -> TokenStream {
    let header = &tree.syntax.header;
    // A tree with a `Child` can only be used by another.
    let is_whole =
        tree.syntax.keyed.is_none() && !tree.nodes.iter().any(|it| matches!(it.op, Op::Child(_)));
    derived(header, || {
        let (library, support) = (library(header), support(header));
        let Some(bytes) = serialised(tree).filter(|_| !is_faulty) else {
            return implementation(header, quote!(#library::__private::unknown()), &[], is_whole);
        };
        let uses = tree.nodes.iter().filter(|node| matches!(node.op, Op::Use(_)));
        let subtrees = Vec::from_iter(uses.filter_map(|node| node.code.stored.as_ref()));
        let links = subtrees
            .iter()
            .map(|ty| quote_spanned!(first_span(ty)=> <#ty as #support::Modelled>::blueprint));
        let shape = quote!(<Self as #library::__private::Subtree>::OUTLINE);
        let controls = controls::controls(tree, &support);
        let (trees, constants) = (controls::trees(tree, &support), constants::constants(tree));
        let (code, (_, generics, _)) = (part(header, "Code"), header.generics.split_for_impl());
        let instant = quote!(.with_instant(&<#code #generics>::__instant_rows()));
        let blueprint = quote!(#support::Blueprint::new(#shape, #bytes, &[#(#links),*]) #controls #trees #constants #instant);
        implementation(header, blueprint, &subtrees, is_whole)
    })
}

/// The same for the tree that `input` declares, which is made of `trees`. Their root is the last.
#[cfg(feature = "xml")]
pub fn model_of_hidden(
    input: &crate::parse::xml::Input,
    project: &pleach_xml_reader::project::Project,
    key_types: &[[TokenStream; 2]],
    trees: &[Numbered<'_>],
    is_faulty: bool,
) -> TokenStream {
    let header = &input.header;
    let Some(root) = trees.last().map(|root| &root.syntax.header) else {
        return TokenStream::new();
    };
    derived(header, || {
        let (name, (_, generics, _), support) =
            (&root.name, root.generics.split_for_impl(), support(root));
        let keys = (!is_faulty)
            .then(|| keys::table(input, key_types, &project.trees, trees, &support))
            .flatten()
            .into_iter();
        let blueprint =
            quote!(<#name #generics as #support::Modelled>::blueprint() #(.with_keys(#keys))*);
        let own = implementation(header, blueprint, &[], true);
        trees.iter().map(|tree| model(tree, is_faulty)).chain([own]).collect()
    })
}

#[cfg(feature = "verify")]
fn serialised(tree: &Numbered<'_>) -> Option<proc_macro2::Literal> {
    Some(proc_macro2::Literal::byte_string(&postcard::to_allocvec(&tree.tree).ok()?))
}

#[cfg(not(feature = "verify"))]
fn serialised(_: &Numbered<'_>) -> Option<proc_macro2::Literal> {
    None
}

/// The `items`, if they are wanted and can be had.
fn derived(header: &Header, items: impl FnOnce() -> TokenStream) -> TokenStream {
    match header.attributes.models.first() {
        None => TokenStream::new(),
        Some(_) if cfg!(feature = "verify") => items(),
        Some(derive) => missing_feature(header, derive.span),
    }
}

/// The path of the library's hidden module for models.
fn support(header: &Header) -> TokenStream {
    let library = library(header);
    quote!(#library::verify::__private)
}

fn library(header: &Header) -> TokenStream {
    header.attributes.library.clone().unwrap_or_else(|| quote!(::pleach))
}

/// What makes an item exist only where the derive does. `None` if the tree has no derive.
pub fn condition(header: &Header) -> Option<TokenStream> {
    let models = &header.attributes.models;
    let conditions = models.iter().map(|derive| &derive.conditions);
    let is_conditional = conditions.clone().all(|all| !all.is_empty());
    let conditions = conditions.map(|all| quote!(all(#(#all),*)));
    let condition = is_conditional.then(|| quote!(#[cfg(any(#(#conditions),*))]));
    (!models.is_empty()).then(|| quote!(#condition))
}

/// That, and the attributes that each of the tree's items has.
fn gate(header: &Header) -> TokenStream {
    let (on_all, condition) = (&header.attributes.on_all, condition(header));
    let allow_own_name = header.attributes.deprecated.then(|| quote!(#[allow(deprecated)]));
    quote!(#on_all #condition #allow_own_name)
}

fn missing_feature(header: &Header, span: Span) -> TokenStream {
    let message = "a model needs pleach's feature `verify`: turn it on under `[dev-dependencies]`, \
                   and write `#[cfg_attr(test, derive(Model))]`";
    let (gate, error) = (gate(header), syn::Error::new(span, message).to_compile_error());
    quote!(#gate const _: () = { #error };)
}

/// Those of the `subtrees` that are type parameters get a bound.
fn implementation(
    header: &Header,
    blueprint: TokenStream,
    subtrees: &[&TokenStream],
    is_whole: bool,
) -> TokenStream {
    let (library, support, gate, name) =
        (library(header), support(header), gate(header), &header.name);
    let mut generics = header.generics.clone();
    for ty in subtrees.iter().filter(|ty| begins_with_parameter(header, ty)) {
        generics.make_where_clause().predicates.push(syn::parse_quote!(#ty: #support::Modelled));
    }
    let (generics, arguments, where_clause) = generics.split_for_impl();
    let method = is_whole.then(|| {
        quote! {
            impl #generics #name #arguments #where_clause {
                /// The tree's logic without its context, to rehearse and to check.
                pub fn model() -> #library::verify::Model {
                    #support::model::<Self>()
                }
            }
        }
    });
    quote! {
        #gate
        const _: () = {
            #method

            impl #generics #support::Modelled for #name #arguments #where_clause {
                fn blueprint() -> #support::Blueprint {
                    #blueprint
                }
            }
        };
    }
}

fn begins_with_parameter(header: &Header, ty: &TokenStream) -> bool {
    let Some(first) = ty.clone().into_iter().next() else { return false };
    header.generics.type_params().any(|it| is_word(&first, &it.ident.to_string()))
}
