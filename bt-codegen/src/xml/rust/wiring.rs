//! The attributes of a user's node: their checks, and the impl of `Wiring`.

use std::collections::{BTreeMap, BTreeSet};

use pleach_xml_reader::keys::{Type, mentions};
use pleach_xml_reader::model::{Argument, Given, Kind, Node};
use pleach_xml_reader::source::brief;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::access::{Uses, Writer};
use super::nodes::Bound;
use super::store::in_row;
use crate::tokens::is_word;

/// The macro cannot see a node's ports, so it asks every node about this many.
const MOST_OWN_DEFAULTS: usize = 4;

impl<'a> Writer<'a> {
    pub fn bind(&mut self, uses: &Uses, node: &'a Node, ports: &'a [Given]) -> Bound {
        let (ty, is_leaf) = (self.names.node(&node.id), node.children.is_empty());
        self.typed_nodes.insert(&node.id);
        let holder = match is_leaf {
            true => quote!(<#ty as __xml::XmlNode>::Holder),
            false => quote!(__xml::Transient<#ty>),
        };
        let kept = is_leaf.then(|| {
            let holder = quote!(<#holder as __xml::Holder>);
            self.store.reserve(
                quote!(#holder::Kept),
                quote!(#holder::NOTHING_KEPT),
                uses.owners(&node.id),
            )
        });
        let keyed = ports.iter().filter(|given| given.key().is_some()).count();
        let arguments = Vec::from_iter(ports.iter().map(|given| (&given.port, &given.argument)));
        let identity = format!("{:?}", (&node.id, is_leaf, uses.tree, arguments));
        let (table, fresh) = (self.names.ports(&node.id), self.wirings.len());
        let id = *self.wirings.entry(identity).or_insert(fresh);
        if id == fresh {
            self.check_attributes(node, ports);
            let mut stamps = 0..;
            let wires: Vec<_> = ports
                .iter()
                .map(|given| self.attribute(uses, &node.id, given, &mut stamps))
                .collect();
            let kept = kept.map(|(row, _)| {
                let kept = in_row(row, &quote!(__slot));
                quote! {
                    #[inline(always)]
                    fn kept(&mut self, __slot: __xml::usize) -> __xml::Option<&mut __xml::Kept<#ty>> {
                        __xml::Some(&mut #kept)
                    }
                }
            });
            let given =
                ports.iter().filter(|given| given.literal() != Some("")).map(|given| &given.port);
            let (given, (named, visit), site) =
                (quote!(&[#(#given),*]), self.named_keys(uses.tree), self.site(node.place));
            let alike = self.alike_defaults(&node.id, uses.tree, &named);
            let arguments = quote!(#table, #given, #named, #alike, #site);
            let check = quote_spanned!(self.names.span=> __xml::check_defaults(#arguments));
            self.names.items.extend(quote! {
                const _: () = #check;

                impl __xml::Wiring<#ty, #id> for __Keys {
                    const GIVEN: &'static [&'static str] = #given;
                    const KEYED: __xml::usize = #keyed;
                    const KEYS: &'static [__xml::NamedKey] = #named;

                    #[inline(always)]
                    fn visit(&mut self, __at: __xml::usize, __index: __xml::usize, __visitor: impl __xml::Visitor) -> __xml::Result<(), __xml::Fault> {
                        self.#visit(__at, __index, __visitor)
                    }

                    #[inline(always)]
                    fn wire(&mut self, __at: __xml::usize, __phase: &mut __xml::Phase<'_, '_, #ty>) -> __xml::Result<(), __xml::Fault> {
                        #(#wires;)*
                        <#ty as __xml::XmlNode>::wire_defaults::<Self, #id>(self, __at, __phase)
                    }

                    #kept
                }
            });
        }
        Bound {
            node: quote!(#ty),
            ty: quote!(__xml::Bound<#holder, #id, { #keyed + __xml::key_defaults(#table, __xml::NO_PORT) }>),
            first_slot: kept.map_or(0, |(_, first)| first),
        }
    }

    /// For a model: the calls that read the node's literals, as its entry does.
    pub fn literals(&mut self, node: &'a Node, ports: &'a [Given]) -> Vec<TokenStream> {
        let calls = ports.iter().filter_map(|given| {
            let (port, text) = (&given.port, given.literal().filter(|it| !it.is_empty())?);
            let (literal, reader) =
                (self.names.literal(text), self.names.reader(&Type::Port { node: &node.id, port }));
            Some(quote!(__xml::parse(const { &#literal }, #port, #reader)))
        });
        calls.collect()
    }

    /// The constant that lists the keys which a port's default can name in `tree`, and the method that
    /// visits them. Those are the keys that the tree or its users name, and those that the macro declares.
    fn named_keys(&mut self, tree: usize) -> (Ident, Ident) {
        let (listing, visit) = (format_ident!("__NAMED{tree}"), format_ident!("__visit{tree}"));
        if !self.declared_methods.insert(visit.clone()) {
            return (listing, visit);
        }
        let (uses, scopes) = (self.uses(tree), &self.keys.scopes);
        let mut names =
            BTreeSet::from_iter(mentions(&self.trees[tree]).into_iter().map(|it| it.key));
        names.extend(self.keys.declared.iter().map(|&slot| scopes.slots[slot].name));
        let users = uses.scopes().filter_map(|scope| scopes.user(scope));
        names
            .extend(users.flat_map(|(_, subtree)| &subtree.ports).map(|given| given.port.as_str()));

        let (mut listed, mut aliases, mut visits) = (Vec::new(), Vec::new(), Vec::new());
        for name in names {
            let slots: Option<Vec<_>> =
                uses.scopes().map(|scope| scopes.find(scope, name)).collect();
            let Some(&[slot, ..]) = slots.as_deref() else { continue };
            let (ty, alias) = (self.type_of(slot), self.store.types[slot].clone());
            let (family, text) = (self.names.family(ty), self.names.text_of(ty));
            listed.push(quote!(__xml::NamedKey { name: #name, family: #family, ty: #text }));
            aliases.push(alias);
            visits.push(self.each(&uses, name, self.trees[tree].place, |writer, _, key| {
                let (exclusive, abilities) =
                    (&key.place.exclusive, writer.names.abilities(&key.ty));
                quote!(__visitor.visit(&mut #exclusive, #abilities))
            }));
        }
        let indices = 0..visits.len();
        let (typed, positions) = (format_ident!("__Named{tree}"), 0..=aliases.len());
        let types = aliases.iter().map(|alias| quote!(#alias)).chain([quote!(())]);
        self.names.items.extend(quote! {
            const #listing: &[__xml::NamedKey] = &[#(#listed),*];
            struct #typed<const __INDEX: __xml::usize>;
            #(impl __xml::Picked for #typed<#positions> { type Type = #types; })*
        });
        self.store.methods.extend(quote! {
            #[inline(always)]
            fn #visit(&mut self, __at: __xml::usize, __index: __xml::usize, __visitor: impl __xml::Visitor) -> __xml::Result<(), __xml::Fault> {
                match __index { #(#indices => #visits,)* _ => __xml::Ok(()) }
            }
        });
        (listing, visit)
    }

    /// The constant that says, for each port of the user's type whose default names a key, whether that
    /// key has its type in `tree`. `named` lists the keys.
    fn alike_defaults(&mut self, id: &str, tree: usize, named: &Ident) -> Ident {
        self.names.declare("ALIKE", format!("{id:?}{tree}"), |names, constant| {
            let (node, ports, typed) = (names.node(id), names.ports(id), format_ident!("__Named{tree}"));
            let answers = (0..MOST_OWN_DEFAULTS).map(|nth| {
                let port = quote!(<#node as __xml::HasPort<{ __xml::own_default(#ports, #nth) }>>::Value);
                let key = quote!(<#typed<{ __xml::own_default_key(#ports, #nth, #named) }> as __xml::Picked>::Type);
                quote!(__xml::lookup!(Moves: #port, #key).is_some())
            });
            quote!(const #constant: &[__xml::bool] = &[#(#answers),*];)
        })
    }

    fn attribute(
        &mut self,
        uses: &Uses,
        id: &'a str,
        given: &'a Given,
        stamps: &mut impl Iterator<Item = usize>,
    ) -> TokenStream {
        let (ports, index) = (self.names.ports(id), self.names.port(id, &given.port));
        let port = Type::Port { node: id, port: &given.port };
        let ty = self.names.ty(&port);
        match &given.argument {
            Argument::Literal(text) => {
                let (literal, reader) = (self.names.literal(text), self.names.reader(&port));
                quote!(__phase.literal::<#index>(const { &#literal }, #reader)?)
            }
            Argument::Key(name) => {
                let stamp = stamps.next();
                self.each(uses, name, given.place, |writer, _, key| {
                    let (inward, outward) = (writer.names.conversion(&key.ty, &ty), writer.names.conversion(&ty, &key.ty));
                    let (described, site) = (writer.described(key.slot, name), writer.site(given.place));
                    let arguments = quote!(#described, #ports, #index, &#inward, #site);
                    let check = quote_spanned!(writer.names.span=> __xml::check_link(#arguments););
                    writer.check(key.slot, index.to_string(), check);
                    let (exclusive, shows) = (&key.place.exclusive, writer.names.shows(&key.ty));
                    quote!(__phase.key::<#index, _>(#stamp, &mut #exclusive, #name, (#inward, #outward), #shows)?)
                })
            }
        }
    }

    fn check_attributes(&mut self, node: &'a Node, ports: &'a [Given]) {
        let attributes = ports.iter().filter(|given| !given.is_internal()).map(|given| {
            let (port, site) = (&given.port, self.site(given.place));
            let Some(text) = given.literal() else {
                return quote!(__xml::Attribute(#port, __xml::Given::Key, #site));
            };
            let (literal, reader) =
                (self.names.literal(text), self.names.reader(&Type::Port { node: &node.id, port }));
            quote!(__xml::Attribute(#port, __xml::Given::Literal(#literal, #reader.class), #site))
        });
        let attributes = Vec::from_iter(attributes);
        let (id, ports, site) =
            (brief(&node.id), self.names.ports(&node.id), self.site(node.place));
        let arguments = quote!(#id, #ports, &[#(#attributes),*], #site);
        let check = quote_spanned!(self.names.span=> __xml::check_node(#arguments));
        self.names.items.extend(quote!(const _: () = #check;));
    }

    /// Holds a control to its `CHILDREN`.
    pub fn count_children(&mut self, node: &Node, context: &TokenStream) {
        let (id, ty, site) = (brief(&node.id), self.names.node(&node.id), self.site(node.place));
        let count = node.children.len();
        let arguments = quote!(#id, __xml::lookup!(Controls: #ty, #context), #count, #site);
        let check = quote_spanned!(self.names.span=> __xml::check_children(#arguments));
        self.names.items.extend(quote!(const _: () = #check;));
    }

    /// The entries of the `TreeNodesModel`. `context` is `None` for a generic tree, whose controls'
    /// types cannot be asked how many children they take.
    pub fn model(
        &mut self,
        leaves: &BTreeMap<String, TokenStream>,
        context: Option<&TokenStream>,
    ) -> Vec<TokenStream> {
        let mut most_children = BTreeMap::<&str, usize>::new();
        let nodes = self.trees.iter().flat_map(|tree| tree.root.descendants());
        for node in nodes.filter(|node| matches!(node.kind, Kind::Own(_))) {
            let most = most_children.entry(&node.id).or_default();
            *most = node.children.len().max(*most);
        }
        let entry = |(id, children)| {
            if let Some(leaf) = leaves.get(id) {
                let is_condition =
                    leaf.clone().into_iter().take(3).any(|token| is_word(&token, "if"));
                let category = if is_condition { "Condition" } else { "Action" };
                return quote!(__xml::Entry { category: #category, id: #id, ports: &[] });
            }
            let (ty, ports) = (self.names.node(id), self.names.ports(id));
            let allowed = context.map_or(quote!(__xml::None), |context| {
                quote!(__xml::lookup!(Controls: #ty, #context))
            });
            let category = match children {
                0 => {
                    quote!(if <#ty as __xml::XmlNode>::IS_CONDITION { "Condition" } else { "Action" })
                }
                _ => quote!(__xml::category(#allowed, #children)),
            };
            quote!(__xml::Entry { category: #category, id: #id, ports: #ports })
        };
        most_children.into_iter().map(entry).collect()
    }
}
