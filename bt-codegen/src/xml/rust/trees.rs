//! A project as hidden trees, with the items that they need.

use std::collections::BTreeMap;

use pleach_xml_reader::keys::{Declaration, Keys};
use pleach_xml_reader::lints::OneSided;
use pleach_xml_reader::model::Kind;
use pleach_xml_reader::ops;
use pleach_xml_reader::project::Project;
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use super::access::Writer;
use super::names::Names;
use super::nodes::Translator;
use super::registration::registration;
use crate::parse::xml::{Input, Meaning};
use crate::syntax::{self, Attributes, Binding, Expr, Form, Header, Keyed, Op, Text, Tree};

pub struct Translation {
    /// The root is the last.
    pub trees: Vec<Tree>,
    pub items: TokenStream,
    /// The entries of its `TreeNodesModel`.
    pub model: Vec<TokenStream>,
    /// If the tree derives `Model`: the `Class` and the name of the type of each key.
    pub key_types: Vec<[TokenStream; 2]>,
}

/// `declared` has the source text of the types in the macro, by which `keys` knows them.
pub fn translate<'a>(
    input: &Input,
    project: &'a Project,
    keys: &'a Keys<'a>,
    (declared, parameters): (&'a BTreeMap<String, TokenStream>, &'a [Declaration]),
    one_sided: Vec<OneSided<'_>>,
) -> Translation {
    let (mut types, mut leaves) = (BTreeMap::new(), BTreeMap::new());
    for (id, meaning) in &input.nodes {
        match meaning {
            Meaning::Type(ty) => types.insert(id.clone(), ty.clone()),
            Meaning::Leaf(leaf) => leaves.insert(id.clone(), leaf.clone()),
        };
    }
    let mut writer =
        Writer::new(keys, project, Names::new(input.span, types, declared, project, &keys.table));
    let header = &input.header;
    // A leaf of `tree!` may stand in any subtree, which is then given the parameters that it names.
    let written = Vec::from_iter(leaves.values().map(TokenStream::to_string)).join(" ");
    let is_named = |parameter: &&Binding| written.contains(&parameter.name.unraw().to_string());
    let handed_on: Vec<_> = header.parameters.iter().filter(is_named).cloned().collect();
    let argument =
        |Binding { name, .. }: &Binding| Expr { tokens: quote!(#name), form: Form::Parsed };
    let arguments: Vec<_> = handed_on.iter().map(argument).collect();

    let (mut trees, mut subtrees) = (Vec::new(), Vec::new());
    for (index, (tree, ops)) in
        project.trees.iter().zip(&ops::translate(&project.trees)).enumerate()
    {
        let uses = writer.uses(index);
        let mut translator = Translator {
            writer: &mut writer,
            ops,
            uses,
            leaves: &leaves,
            subtrees: &subtrees,
            arguments: &arguments,
        };
        let (root, is_root) = (translator.node(0), index + 1 == project.trees.len());
        let sets_parameters =
            (is_root && !parameters.is_empty()).then(|| writer.parameters(parameters, tree.place));
        let keyed = Keyed {
            name: if is_root { header.name.unraw().to_string() } else { tree.id.clone() },
            keys: quote!(__Keys),
            skips: ops.tree.skips,
            sets_parameters: sets_parameters.map(|name| name.to_string()),
        };
        let header = hidden(header, index, if is_root { &header.parameters } else { &handed_on });
        let (name, (_, generics, _)) = (&header.name, header.generics.split_for_impl());
        subtrees.push(quote!(#name #generics));
        trees.push(Tree { header, root, rules: Vec::new(), keyed: Some(keyed) });
    }

    let own = || project.nodes().filter(|node| matches!(node.kind, Kind::Own(_)));
    if header.generics.params.is_empty() {
        let controls = own().filter(|node| !node.children.is_empty());
        let controls =
            BTreeMap::from_iter(controls.map(|node| ((&node.id, node.children.len()), node)));
        controls.values().for_each(|node| writer.count_children(node, &header.context.ty));
    }
    writer.doubts(one_sided);
    let model =
        writer.model(&leaves, header.generics.params.is_empty().then_some(&header.context.ty));
    let registration = registration(input, project, &leaves, &mut writer.names);
    writer.names.items.extend(registration);
    let modelled = keys.types.iter().filter(|_| !header.attributes.models.is_empty());
    let key_types = Vec::from_iter(modelled.map(|typing| {
        let ty = &keys.table[typing.ty];
        let (reader, text) = (writer.names.reader(ty), writer.names.text_of(ty));
        [quote!(#reader.class), quote!(#text)]
    }));
    Translation { trees, items: writer.finish(&header.attributes.derives), model, key_types }
}

/// Stands in for a tree that was refused. `error` is part of the type of its keys, which silences rustc about
/// every use of them. rustc prints it only once.
pub fn faulty(input: &Input, error: &TokenStream) -> Translation {
    let (header, span) = (&input.header, input.span);
    let root = syntax::Node::new(Op::FAULTY, span, Text { kind: "Failure", ..Text::default() });
    let keyed = Keyed {
        name: header.name.to_string(),
        keys: quote!(__Keys),
        skips: false,
        sets_parameters: None,
    };
    let tree = Tree {
        header: hidden(header, 0, &header.parameters),
        root,
        rules: Vec::new(),
        keyed: Some(keyed),
    };
    Translation {
        trees: vec![tree],
        items: quote!(type __Keys = <[(); #error] as __xml::Picked>::Type;),
        model: Vec::new(),
        key_types: Vec::new(),
    }
}

/// The header of the tree at `index`, which is part of the one that `public` declares.
fn hidden(public: &Header, index: usize, parameters: &[Binding]) -> Header {
    let Attributes { derives, models, library, .. } = &public.attributes;
    Header {
        attributes: Attributes {
            derives: derives.clone(),
            models: models.clone(),
            library: library.clone(),
            ..Attributes::default()
        },
        visibility: public.visibility.clone(),
        name: format_ident!(
            "__Tree{index}",
            span = Span::mixed_site().located_at(public.name.span())
        ),
        generics: public.generics.clone(),
        context: public.context.clone(),
        parameters: parameters.to_vec(),
    }
}
