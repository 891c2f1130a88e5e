//! The attributes of a user's node: their checks, and the impl of `Wiring`.

use std::collections::BTreeSet;

use pleach_xml_reader::keys::Type;
use pleach_xml_reader::model::{Argument, Given, Node};
use pleach_xml_reader::source::brief;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::access::{Uses, Writer};
use super::literal;
use super::store::in_row;
use crate::syntax::xml::Bound;

impl<'a> Writer<'a> {
    pub fn bind(&mut self, uses: &Uses, node: &'a Node, ports: &'a [Given]) -> Bound {
        let (ty, is_leaf) = (self.names.node(&node.id), node.children.is_empty());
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
        let identity =
            format!("{:?}", (&node.id, is_leaf, (keyed > 0).then_some(uses.tree), arguments));
        let fresh = self.wirings.len();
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
            self.names.items.extend(quote! {
                impl __xml::Wiring<#ty, #id> for __Keys {
                    #[inline(always)]
                    fn wire(&mut self, __at: __xml::usize, __phase: &mut __xml::Phase<'_, #ty>) -> __xml::Result<(), __xml::Fault> {
                        #(#wires;)*
                        __xml::Ok(())
                    }

                    #kept
                }
            });
        }
        Bound {
            node: quote!(#ty),
            ty: quote!(__xml::Bound<#holder, #id, #keyed>),
            first_slot: kept.map_or(0, |(_, first)| first),
        }
    }

    fn attribute(
        &mut self,
        uses: &Uses,
        id: &'a str,
        given: &'a Given,
        stamps: &mut impl Iterator<Item = usize>,
    ) -> TokenStream {
        let (ports, index) = (self.names.ports(id), self.names.port(id, &given.port));
        let ty = self.names.ty(&Type::Port { node: id, port: &given.port });
        match &given.argument {
            Argument::Literal(text) => {
                let (literal, reader) = (literal::tokens(text), self.names.reader(&ty));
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
                    let exclusive = &key.place.exclusive;
                    quote!(__phase.key::<#index, _>(#stamp, &mut #exclusive, #name, (#inward, #outward))?)
                })
            }
        }
    }

    fn check_attributes(&mut self, node: &'a Node, ports: &'a [Given]) {
        let attributes = ports.iter().map(|given| {
            let (port, site) = (&given.port, self.site(given.place));
            let Some(text) = given.literal() else {
                return quote!(__xml::Attribute(#port, __xml::Given::Key, #site));
            };
            let ty = self.names.ty(&Type::Port { node: &node.id, port });
            let (literal, reader) = (literal::tokens(text), self.names.reader(&ty));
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

    /// A macro can warn only by using what is deprecated. This does so if the ports are all outputs,
    /// or all required inputs.
    pub fn warn_if_one_way(
        &mut self,
        ports: &BTreeSet<(&str, &str)>,
        are_outputs: bool,
        message: &str,
    ) {
        let test = if are_outputs { quote!(is_output) } else { quote!(is_required_input) };
        let tests = ports.iter().map(|(id, port)| {
            let (ports, index) = (self.names.ports(id), self.names.port(id, port));
            quote!(__xml::#test(#ports, #index))
        });
        let tests = Vec::from_iter(tests);
        let used = quote_spanned!(self.names.span=> OneSided::<{ true #(&& #tests)* }>::KEY);
        self.names.items.extend(quote! {
            const _: () = {
                struct OneSided<const IS_SO: __xml::bool>;

                #[allow(dead_code)]
                impl OneSided<false> {
                    const KEY: () = ();
                }

                #[allow(dead_code)]
                impl OneSided<true> {
                    #[deprecated = #message]
                    const KEY: () = ();
                }

                #used
            };
        });
    }
}
