//! The reader's types as Rust. What depends on the user's types is worked out in constants.

use pleach_xml_reader::keys::{Claim, Flow, Numbers, Type, TypeId};
use pleach_xml_reader::literal::Plain;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::names::Names;

impl Names<'_> {
    pub fn ty(&mut self, ty: &Type<'_>) -> Ident {
        self.declare("Type", format!("{ty:?}"), |names, alias| {
            let picked = |picker: TokenStream| quote!(<#picker as __xml::Picked>::Type);
            let ty = match ty {
                Type::Declared(text) => names.declared.get(*text).cloned().unwrap_or_default(),
                Type::Port { node, port } => {
                    let (node, index) = (names.node(node), names.port(node, port));
                    quote!(<#node as __xml::HasPort<#index>>::Value)
                }
                Type::Plain(plain) => plain_type(*plain),
                Type::Long => plain_type(Plain::I64),
                Type::List(item) => {
                    let item = plain_type(*item);
                    quote!(__xml::Vec<#item>)
                }
                Type::Constant(_) | Type::Computed { .. } => {
                    let family = names.family(ty);
                    picked(quote!(__xml::Pick<{ #family as __xml::usize }>))
                }
                Type::Widened { first, .. } => {
                    let (family, stays) = (names.family(ty), names.stays(ty, *first));
                    let (first, wider) = (
                        names.key_type(*first),
                        picked(quote!(__xml::Pick<{ #family as __xml::usize }>)),
                    );
                    picked(quote!(__xml::Either<{ #stays }, #first, #wider>))
                }
                Type::Strongest(claims) => {
                    let winner = names.winner(claims);
                    let types = Vec::from_iter(claims.iter().map(|claim| names.key_type(claim.ty)));
                    nth(&winner, &types, 0)
                }
            };
            quote!(type #alias = #ty;)
        })
    }

    pub fn key_type(&mut self, id: TypeId) -> Ident {
        let table = self.table;
        self.ty(&table[id])
    }

    /// A constant with the runtime's `Family`.
    pub fn family(&mut self, ty: &Type<'_>) -> Ident {
        self.declare("FAMILY", format!("{ty:?}"), |names, constant| {
            let table = names.table;
            let mut families =
                |ids: &[TypeId]| Vec::from_iter(ids.iter().map(|&id| names.family(&table[id])));
            let family = match ty {
                Type::Plain(Plain::I64) => quote!(__xml::Family::Whole),
                Type::Computed { joins, operands } => {
                    let operands = families(operands);
                    quote!(__xml::Family::computed(#joins, &[#(#operands),*]))
                }
                Type::Widened { first, others } => {
                    let (first, others) = (families(&[*first]), families(others));
                    quote!(#(#first)*.widened(&[#(#others),*]))
                }
                Type::Strongest(claims) => {
                    let families = families(&Vec::from_iter(claims.iter().map(|claim| claim.ty)));
                    let winner = names.winner(claims);
                    quote!([#(#families),*][#winner])
                }
                Type::Constant(name) => {
                    let name = names.in_scope(name);
                    quote!(__xml::family_of!(#name))
                }
                Type::Declared(_)
                | Type::Port { .. }
                | Type::Plain(_)
                | Type::Long
                | Type::List(_) => {
                    let reader = names.reader(ty);
                    quote!(#reader.class.family)
                }
            };
            quote!(const #constant: __xml::Family = #family;)
        })
    }

    /// Whether the widened type `ty` is still `first`.
    fn stays(&mut self, ty: &Type<'_>, first: TypeId) -> TokenStream {
        let table = self.table;
        let (wide, first) = (self.family(ty), self.family(&table[first]));
        quote!(#wide as __xml::u8 == #first as __xml::u8)
    }

    /// A constant with the position of the strongest claim.
    pub fn winner(&mut self, claims: &[Claim]) -> Ident {
        let claims = self.claims(claims);
        self.declare("WINNER", claims.to_string(), |_, constant| {
            quote!(const #constant: __xml::usize = __xml::Family::strongest(#claims);)
        })
    }

    /// A constant with the runtime's `Claim`s.
    pub fn claims(&mut self, claims: &[Claim]) -> Ident {
        self.declare("CLAIMS", format!("{claims:?}"), |names, constant| {
            let table = names.table;
            let claims = claims.iter().map(|claim| {
                let flow = match (claim.flow, &table[claim.ty]) {
                    (Flow::OfPort, Type::Port { node, port }) => {
                        let (ports, index) = (names.ports(node), names.port(node, port));
                        quote!(__xml::flow_of(#ports, #index))
                    }
                    (Flow::Guess, _) => quote!(__xml::Flow::Guess),
                    (Flow::Input | Flow::OfPort, _) => quote!(__xml::Flow::Input),
                    (Flow::Literal, _) => quote!(__xml::Flow::Literal),
                    (Flow::Assigned, _) => quote!(__xml::Flow::Assigned),
                    (Flow::Output, _) => quote!(__xml::Flow::Output),
                    (Flow::Copy, _) => quote!(__xml::Flow::Copy),
                    (Flow::Spare(Numbers { least, most, precision }), _) => {
                        quote!(__xml::Flow::Spare(__xml::Numbers { least: #least, most: #most, precision: #precision }))
                    }
                };
                let (ty, is_port) =
                    (&table[claim.ty], !matches!(claim.flow, Flow::Guess | Flow::Assigned));
                let reader = is_port.then(|| names.reader(ty));
                let numbers = reader.map_or(quote!(__xml::Numbers::NONE), |it| quote!(#it.class.numbers()));
                let family = names.family(ty);
                quote!(__xml::Claim { family: #family, flow: #flow, numbers: #numbers })
            });
            quote!(const #constant: &[__xml::Claim] = &[#(#claims),*];)
        })
    }

    /// A constant with the text of the type, for a message.
    pub fn text_of(&mut self, ty: &Type<'_>) -> Ident {
        self.declare("TEXT", format!("{ty:?}"), |names, constant| {
            let table = names.table;
            let picked = |family| quote!(__xml::PICKED_NAMES[#family as __xml::usize]);
            let text = |text: &str| quote!(#text);
            let text = match ty {
                Type::Declared(written) => text(written),
                Type::Plain(plain) => text(plain.name()),
                Type::Long => text(Plain::I64.name()),
                Type::List(item) => text(&format!("Vec<{}>", item.name())),
                Type::Port { node, port } => {
                    let (ports, index) = (names.ports(node), names.port(node, port));
                    quote!(__xml::type_of(#ports, #index))
                }
                Type::Constant(_) | Type::Computed { .. } => picked(names.family(ty)),
                Type::Widened { first, .. } => {
                    let (stays, wider) = (names.stays(ty, *first), picked(names.family(ty)));
                    let first = names.text_of(&table[*first]);
                    quote!(if #stays { #first } else { #wider })
                }
                Type::Strongest(claims) => {
                    let winner = names.winner(claims);
                    let texts = claims.iter().map(|claim| names.text_of(&table[claim.ty]));
                    quote!([#(#texts),*][#winner])
                }
            };
            quote!(const #constant: &str = #text;)
        })
    }

    /// A key that has its type from a port also has that port's `parse = ..`.
    pub fn reader(&mut self, ty: &Type<'_>) -> Ident {
        self.declare("READER", format!("{ty:?}"), |names, constant| {
            let (table, alias) = (names.table, names.ty(ty));
            let claimed = match ty {
                Type::Strongest(claims) => claims.iter().map(|claim| &table[claim.ty]).collect(),
                _ => vec![ty],
            };
            let parsers = claimed.into_iter().filter_map(|ty| {
                let Type::Port { node, port } = ty else { return None };
                let (node, index) = (names.node(node), names.port(node, port));
                Some(quote!(__xml::ParsesAs::<#alias, #node, #index>::FOUND))
            });
            quote! {
                const #constant: __xml::Reader<#alias> = {
                    #[allow(unused_imports)]
                    use __xml::Absent as _;
                    __xml::reader!(#alias).unless_parsed(&[#(#parsers),*])
                };
            }
        })
    }
}

/// The one of `types` that `winner` picks. The first is number `first`.
fn nth(winner: &Ident, types: &[Ident], first: usize) -> TokenStream {
    let (low, high) = types.split_at(types.len() / 2);
    if low.is_empty() {
        return quote!(#(#high)*);
    }
    let middle = first + low.len();
    let (low, high) = (nth(winner, low, first), nth(winner, high, middle));
    quote!(<__xml::Either<{ #winner < #middle }, #low, #high> as __xml::Picked>::Type)
}

pub fn plain_type(plain: Plain) -> TokenStream {
    let name = Ident::new(plain.name(), Span::call_site());
    quote!(__xml::#name)
}
