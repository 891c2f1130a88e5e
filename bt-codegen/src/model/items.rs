//! The items that the derive adds.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{GenericParam, Visibility};

use super::draft::{Draft, Link};
use super::questions::has_large_count;
use super::questions::oracle;
use super::{unknowns, xml};
use crate::plan::Row;
use crate::syntax::xml::{Extras, Op as Xml};
use crate::syntax::{Attributes, Binding, Derive, Header, Op, Rule, Trait, Tree};
use crate::tokens::{first_span, is_word};
use crate::{emit, lower};

/// The code of `Modelled::blueprint`.
pub struct Blueprint {
    body: TokenStream,
    /// The subtrees that are type parameters, and so need a bound.
    parameters: Vec<TokenStream>,
}

impl Blueprint {
    /// That of another tree.
    #[cfg(feature = "xml")]
    pub fn of(tree: &Header) -> Self {
        let (name, (_, generics, _), support) =
            (&tree.name, tree.generics.split_for_impl(), support(tree));
        Self {
            body: quote!(<#name #generics as #support::Modelled>::blueprint()),
            parameters: Vec::new(),
        }
    }
}

/// The path of the library's hidden module for models.
pub fn support(header: &Header) -> TokenStream {
    let library = library(header);
    quote!(#library::verify::__private)
}

fn library(header: &Header) -> TokenStream {
    header.attributes.library.clone().unwrap_or_else(|| quote!(::pleach))
}

/// What makes an item exist only where the derive does.
fn gate(header: &Header) -> TokenStream {
    let (on_all, models) = (&header.attributes.on_all, header.attributes.models.iter());
    let conditions = models.map(|derive| &derive.conditions).map(|all| quote!(all(#(#all),*)));
    let is_conditional =
        header.attributes.models.iter().all(|derive| !derive.conditions.is_empty());
    let condition = is_conditional.then(|| quote!(#[cfg(any(#(#conditions),*))]));
    let allow_own_name = header.attributes.deprecated.then(|| quote!(#[allow(deprecated)]));
    quote!(#on_all #condition #allow_own_name)
}

pub fn missing_feature(header: &Header, span: Span) -> TokenStream {
    let message = "a model needs pleach's feature `verify`: turn it on under `[dev-dependencies]`, \
                   and write `#[cfg_attr(test, derive(Model))]`";
    let (gate, error) = (gate(header), syn::Error::new(span, message).to_compile_error());
    quote!(#gate const _: () = { #error };)
}

/// A tree with mistakes has no `blueprint`, and gets its method all the same.
pub fn implementation(
    header: &Header,
    blueprint: Option<Blueprint>,
    is_whole: bool,
) -> TokenStream {
    let (library, support, gate, name) =
        (library(header), support(header), gate(header), &header.name);
    let unknown =
        || Blueprint { body: quote!(#library::__private::unknown()), parameters: Vec::new() };
    let Blueprint { body, parameters } = blueprint.unwrap_or_else(unknown);
    let mut generics = header.generics.clone();
    for parameter in parameters {
        generics
            .make_where_clause()
            .predicates
            .push(syn::parse_quote!(#parameter: #support::Modelled));
    }
    let (generics, arguments, where_clause) = generics.split_for_impl();
    // A tree with a `Child` can only be used by another.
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
                    #body
                }
            }
        };
    }
}

/// A tree with `rules` is one piece.
pub fn blueprint(
    header: &Header,
    pieces: Vec<Draft>,
    mut rules: Vec<Rule>,
    extras: &Extras,
) -> Blueprint {
    let (library, support) = (library(header), support(header));
    let (mut trees, mut described, mut parameters) = (Vec::new(), Vec::new(), Vec::new());
    for (index, mut root) in pieces.into_iter().enumerate() {
        let (origins, links) = connect(&mut root, &support);
        let subtrees = links.iter().filter_map(|(_, link)| match link {
            Link::Subtree(ty) if begins_with_parameter(header, ty) => Some(ty.clone()),
            _ => None,
        });
        parameters.extend(subtrees);

        let mut is_large = Vec::new();
        root.visit_mut(&mut |node| {
            is_large.push(matches!(&node.op, Op::Xml(op) if has_large_count(op)))
        });
        let tree = Tree {
            header: piece_header(header, index),
            root: root.into_node(),
            rules: std::mem::take(&mut rules),
            keyed: None,
            extras: xml::extras(extras.clone(), index),
        };
        let mut plan = lower::lower(&tree);
        let origin = |row: Row| origins.get(usize::from(row)).map_or(row, |origin| origin.0);
        unknowns::ask(&mut plan, origin, &is_large);
        unknowns::tidy(&mut plan);
        lower::analyse(&mut plan);
        trees.push(emit::emit(&plan, &[], false));

        let [remembering, lingering] =
            unknowns::memories(&plan).map(|rows| rows.into_iter().map(origin));
        let origins = origins
            .iter()
            .filter(|_| tree.rules.is_empty())
            .map(|(row, is_own)| quote!((#row, #is_own)));
        let links = links.iter().map(|(row, link)| match link {
            Link::Piece(piece) => quote!((#row, #support::Link::Piece(#piece))),
            Link::Subtree(ty) => {
                let blueprint =
                    quote_spanned!(first_span(ty)=> <#ty as #support::Modelled>::blueprint);
                quote!((#row, #support::Link::Subtree(#blueprint)))
            }
        });
        let name = &tree.header.name;
        described.push(quote! {
            #support::Piece::new::<#name>(&[#(#origins),*], &[#(#links),*], &[#(#remembering),*], &[#(#lingering),*])
        });
    }
    let body = quote! {
        #(#trees)*
        #support::Blueprint::new(<Self as #library::__private::Subtree>::OUTLINE, [#(#described),*])
    };
    Blueprint { body, parameters }
}

/// For each row of a piece, its row in the real tree and whether it is that very node.
type Origins = Vec<(Row, bool)>;

/// Gives each `use` the stand-in that leads to its link.
fn connect(root: &mut Draft, support: &TokenStream) -> (Origins, Vec<(Row, Link)>) {
    let (mut origins, mut links) = (Vec::new(), Vec::new());
    root.visit_mut(&mut |node| {
        if let (Op::Use(subtree) | Op::Xml(Xml::Subtree(subtree, _)), Some(link)) =
            (&mut node.op, node.link.take())
        {
            let (number, handed) = (links.len(), node.children.len());
            subtree.ty = quote!(#support::Use<#number, #handed>);
            links.push((origins.len() as Row, link));
        }
        origins.push((node.origin, !node.is_added));
    });
    (origins, links)
}

fn begins_with_parameter(header: &Header, ty: &TokenStream) -> bool {
    let Some(first) = ty.clone().into_iter().next() else { return false };
    let mut parameters = header.generics.params.iter();
    parameters
        .any(|it| matches!(it, GenericParam::Type(it) if is_word(&first, &it.ident.to_string())))
}

fn piece_header(header: &Header, index: usize) -> Header {
    let derive = |name| Derive { name, span: Span::call_site(), conditions: Vec::new() };
    let derives = [Trait::Clone, Trait::PartialEq, Trait::Hash].map(derive).into();
    let support = support(header);
    Header {
        attributes: Attributes {
            derives,
            library: header.attributes.library.clone(),
            ..Attributes::default()
        },
        visibility: Visibility::Inherited,
        name: format_ident!("__Piece{index}"),
        generics: syn::Generics::default(),
        context: Binding { name: oracle(), ty: quote!(#support::Oracle<'_>) },
        parameters: Vec::new(),
    }
}
