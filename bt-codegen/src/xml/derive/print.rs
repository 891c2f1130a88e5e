//! The impls of `XmlNode` and `HasPort`.

use pleach_xml_reader::read::Direction;
use proc_macro2::{Literal as Token, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{DeriveInput, Index};

use super::groups;
use super::read::{Fields, Options, Port};
use crate::xml::rust::literal;
use crate::xml::type_text;

pub fn implement(
    input: &DeriveInput,
    Options { keeps, is_condition, library }: &Options,
    fields @ Fields { ports, groups, others, skipped }: &Fields,
    is_faulty: bool,
) -> TokenStream {
    let (node, name) = (&input.ident, input.ident.unraw().to_string());
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    let holder = if *keeps { quote!(__xml::Option) } else { quote!(__xml::Transient) };
    let (types, table) = (ports.iter().map(|port| &port.ty), ports.iter().map(row));
    let table = groups::table(quote!(&[#(#table),*]), fields);
    let (forwarded, mut defaulted) = groups::forward(input, fields);
    let own = (0..ports.len()).map(|index| quote!(#index));
    let indices = paired(&Vec::from_iter(own.chain(defaulted.iter().cloned())));
    let keyed = ports.iter().enumerate().filter(|(_, port)| port.default_key.is_some());
    defaulted.extend(keyed.map(|(index, _)| quote!(#index)));
    let wire_defaults = (!defaulted.is_empty()).then(|| {
        quote! {
            #[inline(always)]
            fn wire_defaults<__K: __xml::Wiring<Self, __ID>, const __ID: __xml::usize>(
                __keys: &mut __K,
                __at: __xml::usize,
                __phase: &mut __xml::Phase<'_, '_, Self>,
            ) -> __xml::Result<(), __xml::Fault> {
                #(__xml::wire_default::<Self, __K, __ID, #defaulted>(__keys, __at, __phase)?;)*
                __xml::Ok(())
            }
        }
    });
    let is_skipped = skipped.iter().map(
        |member| quote!(#[inline(always)] fn take_skipped(&mut self) -> __xml::bool { ::core::mem::take(&mut self.#member) }),
    );
    let (grouped, group_types): (Vec<_>, Vec<_>) =
        groups.iter().map(|(member, ty)| (member, quote!(<#ty as __xml::XmlNode>))).unzip();
    let staged = Vec::from_iter((ports.len()..ports.len() + groups.len()).map(Index::from));
    let shown = ports.iter().map(|Port { name, member, ty, is_optional, .. }| {
        let value = if *is_optional {
            quote!(self.#member.as_ref())
        } else {
            quote!(__xml::Some(&self.#member))
        };
        quote!(__xml::show(__description, #name, #value, __xml::shows!(#ty)))
    });
    let nones = ports.iter().map(|_| quote!(__xml::None));
    let members: Vec<_> = ports.iter().map(|port| &port.member).collect();
    let values: Vec<_> = (0..)
        .map(Token::usize_unsuffixed)
        .zip(ports)
        .map(|(index, port)| value(&quote!(__inputs.#index), port))
        .collect();
    let others = others.iter().map(|(member, ty)| {
        quote_spanned!(ty.span()=> #member: <#ty as ::core::default::Default>::default())
    });
    let built = match is_faulty {
        false => {
            quote!(__xml::Ok(Self { #(#members: #values,)* #(#grouped: #group_types::build(__inputs.#staged)?,)* #(#others,)* }))
        }
        true => quote!(__xml::Err(__xml::Fault::Operand)),
    };
    let accessors = ports.iter().enumerate().map(|(index, port)| {
        let (ty, methods) = (&port.ty, accessors(index, port));
        quote! {
            impl #generics __xml::HasPort<#index> for #node #arguments #bounds {
                type Value = #ty;
                type Staged = <Self as __xml::XmlNode>::Inputs;
                #methods
            }
        }
    });
    let defaults = ports.iter().filter(|_| input.generics.params.is_empty()).filter_map(|port| {
        let (name, reader, default) = (&port.name, reader(port), literal_default(port)?);
        let literal = literal::tokens(&default.value());
        let arguments = quote!(#name, &#literal, #reader.class, &__xml::Site("", ""));
        Some(quote_spanned!(default.span()=> const _: () = __xml::check_literal(#arguments);))
    });
    let refusals = ports.iter().filter_map(|port| {
        let (name, reader, default) = (&port.name, reader(port), literal_default(port)?);
        let literal = literal::tokens(&default.value());
        Some(quote!(#name => __xml::parse(&#literal, #name, const { #reader }).is_err(),))
    });
    quote! {
        const _: () = {
            use #library::xml::__private as __xml;

            impl #generics __xml::XmlNode for #node #arguments #bounds {
                type Inputs = (#(__xml::Option<__xml::Option<#types>>,)* #(#group_types::Inputs,)*);
                type Holder = #holder<Self>;
                type Indices = #indices;

                const PORTS: &'static [__xml::Port] = #table;
                const NO_INPUTS: Self::Inputs = (#(#nones,)* #(#group_types::NO_INPUTS,)*);
                const IS_CONDITION: __xml::bool = #is_condition;
                const CODEC: __xml::Option<__xml::Codec<Self>> = __xml::codec!(Self);

                #[inline(always)]
                fn build(__inputs: Self::Inputs) -> __xml::Result<Self, __xml::Fault> {
                    #built
                }

                #[inline]
                fn refill(&mut self, __inputs: Self::Inputs) -> __xml::Result<(), __xml::Fault> {
                    #(self.#members = #values;)*
                    #(#group_types::refill(&mut self.#grouped, __inputs.#staged)?;)*
                    __xml::Ok(())
                }

                #[inline]
                fn refuses_default(__port: &__xml::str) -> __xml::bool {
                    match __port { #(#refusals)* _ => #(#group_types::refuses_default(__port) ||)* false }
                }

                #wire_defaults
                #(#is_skipped)*

                fn describe_ports(&self, __description: &mut __xml::Description<'_>) {
                    #(#shown;)*
                    #(#group_types::describe_ports(&self.#grouped, __description);)*
                }

                fn debug(&self, __f: &mut __xml::fmt::Formatter<'_>) -> __xml::fmt::Result {
                    match __xml::lookup!(Formats: Self) {
                        __xml::Some(__format) => __format(self, __f),
                        __xml::None => __f.debug_struct(#name).finish_non_exhaustive(),
                    }
                }
            }

            impl #generics __xml::HasPort<{ __xml::NO_PORT }> for #node #arguments #bounds {
                type Value = __xml::String;
                type Staged = <Self as __xml::XmlNode>::Inputs;
            }

            #(#accessors)*
            #forwarded
            #(#defaults)*
        };
    }
}

/// Balanced, since rustc follows nested types only so far.
fn paired(indices: &[TokenStream]) -> TokenStream {
    match indices {
        [] => quote!(()),
        [index] => quote!(__xml::At<#index>),
        _ => {
            let (first, second) = indices.split_at(indices.len() / 2);
            let (first, second) = (paired(first), paired(second));
            quote!((#first, #second))
        }
    }
}

fn literal_default(port: &Port) -> Option<&syn::LitStr> {
    port.default.as_ref().filter(|_| port.default_key.is_none())
}

fn reader(Port { ty, parser, .. }: &Port) -> TokenStream {
    let parsed = parser.as_ref().map(|parser| {
        let text = parser.to_token_stream().to_string();
        let name = text.rsplit("::").next().unwrap_or_default().trim();
        quote_spanned!(parser.span()=> .parsed_by(#name, |__it| __xml::Parsed::<#ty>::parsed((#parser)(__it.text()))))
    });
    quote!(__xml::reader!(#ty) #parsed)
}

fn row(
    Port { name, direction, ty, is_optional, default, default_key, description, .. }: &Port,
) -> TokenStream {
    let direction = match direction {
        Direction::Input => quote!(Input),
        Direction::Output => quote!(Output),
        Direction::InOut => quote!(InOut),
    };
    let default = default.as_ref().map_or(quote!(None), |text| quote!(Some(#text)));
    let text = type_text(ty);
    let default_key = default_key.as_ref().map_or(quote!(None), |key| quote! {
        Some(__xml::NamedKey { name: #key, family: __xml::reader!(#ty).class.family, ty: #text })
    });
    quote! {
        __xml::Port {
            name: #name,
            direction: __xml::Direction::#direction,
            is_optional: #is_optional,
            default: __xml::#default,
            default_key: __xml::#default_key,
            ty: #text,
            description: #description,
        }
    }
}

/// The field's value on entry.
fn value(staged: &TokenStream, port @ Port { name, is_optional, .. }: &Port) -> TokenStream {
    let value = match literal_default(port).map(|text| literal::tokens(&text.value())) {
        Some(default) => {
            let reader = reader(port);
            quote!(__xml::or_default(#staged, &#default, #name, const { #reader })?)
        }
        None => quote!(#staged.flatten()),
    };
    if *is_optional { value } else { quote!(#value.ok_or(__xml::Fault::Unfit(#name))?) }
}

fn accessors(
    index: usize,
    port @ Port { member, direction, ty, is_optional, .. }: &Port,
) -> TokenStream {
    let index = Token::usize_unsuffixed(index);
    let entered = value(&quote!(__staged), port);
    let value = if *is_optional { quote!(__xml::Some(__value)) } else { quote!(__value) };
    let reach = match direction {
        Direction::Input => {
            quote! {
                fn put(&mut self, __value: Self::Value) { self.#member = #value; }

                #[inline]
                fn restage(&mut self, __staged: __xml::Option<__xml::Option<Self::Value>>) -> __xml::Result<(), __xml::Fault> {
                    self.#member = #entered;
                    __xml::Ok(())
                }
            }
        }
        Direction::Output | Direction::InOut => quote! {
            fn field(&mut self) -> __xml::Option<&mut __xml::Option<Self::Value>> {
                __xml::Some(&mut self.#member)
            }
        },
    };
    let parser = port.parser.iter().map(|_| reader(port));
    let abilities = port.default_key.iter().map(|_| quote!(__xml::abilities!(#ty)));
    quote! {
        #(const PARSER: __xml::Option<__xml::Reader<#ty>> = __xml::Some(#parser);)*
        #(const ABILITIES: __xml::Option<__xml::Abilities<#ty>> = __xml::Some(#abilities);)*
        const TRAITS: __xml::Option<__xml::Traits<#ty>> = __xml::traits!(#ty);

        #[inline(always)]
        fn stage(__inputs: &mut Self::Staged, __value: __xml::Option<Self::Value>) {
            __inputs.#index = __xml::Some(__value);
        }

        #[inline(always)]
        #reach
    }
}
