//! The impls of `XmlNode` and `HasPort`.

use pleach_xml_reader::read::Direction;
use proc_macro2::{Literal as Token, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{DeriveInput, Member, Type};

use super::read::{Options, Port};
use crate::xml::rust::literal;
use crate::xml::type_text;

pub fn implement(
    input: &DeriveInput,
    Options { keeps, library }: &Options,
    ports: &[Port],
    others: &[(Member, &Type)],
    is_faulty: bool,
) -> TokenStream {
    let (node, name) = (&input.ident, input.ident.unraw().to_string());
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    let holder = if *keeps { quote!(__xml::Option) } else { quote!(__xml::Transient) };
    let (types, table) = (ports.iter().map(|port| &port.ty), ports.iter().map(row));
    let nones = ports.iter().map(|_| quote!(__xml::None));
    let members: Vec<_> = ports.iter().map(|port| &port.member).collect();
    let values: Vec<_> = ports.iter().enumerate().map(|(index, port)| value(index, port)).collect();
    let others = others.iter().map(|(member, ty)| {
        quote_spanned!(ty.span()=> #member: <#ty as ::core::default::Default>::default())
    });
    let built = match is_faulty {
        false => quote!(__xml::Ok(Self { #(#members: #values,)* #(#others,)* })),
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
        let (Port { name, ty, .. }, default) = (port, port.default.as_ref()?);
        let literal = literal::tokens(&default.value());
        let arguments = quote!(#name, &#literal, __xml::reader!(#ty).class, &__xml::Site("", ""));
        Some(quote_spanned!(default.span()=> const _: () = __xml::check_literal(#arguments);))
    });
    quote! {
        const _: () = {
            use #library::xml::__private as __xml;

            impl #generics __xml::XmlNode for #node #arguments #bounds {
                type Inputs = (#(__xml::Option<__xml::Option<#types>>,)*);
                type Holder = #holder<Self>;

                const PORTS: &'static [__xml::Port] = &[#(#table),*];
                const NO_INPUTS: Self::Inputs = (#(#nones,)*);

                #[inline(always)]
                fn build(__inputs: Self::Inputs) -> __xml::Result<Self, __xml::Fault> {
                    #built
                }

                #[inline]
                fn refill(&mut self, __inputs: Self::Inputs) -> __xml::Result<(), __xml::Fault> {
                    #(self.#members = #values;)*
                    __xml::Ok(())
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
            #(#defaults)*
        };
    }
}

fn row(Port { name, direction, ty, is_optional, default, description, .. }: &Port) -> TokenStream {
    let direction = match direction {
        Direction::Input => quote!(Input),
        Direction::Output => quote!(Output),
        Direction::InOut => quote!(InOut),
    };
    let default = default.as_ref().map_or(quote!(None), |text| quote!(Some(#text)));
    let ty = type_text(ty);
    quote! {
        __xml::Port {
            name: #name,
            direction: __xml::Direction::#direction,
            is_optional: #is_optional,
            default: __xml::#default,
            ty: #ty,
            description: #description,
        }
    }
}

/// The field's value on entry.
fn value(index: usize, Port { name, ty, is_optional, default, .. }: &Port) -> TokenStream {
    let index = Token::usize_unsuffixed(index);
    let value = match default.as_ref().map(|text| literal::tokens(&text.value())) {
        Some(default) => {
            quote!(__xml::or_default(__inputs.#index, &#default, #name, const { __xml::reader!(#ty) })?)
        }
        None => quote!(__inputs.#index.flatten()),
    };
    if *is_optional { value } else { quote!(#value.ok_or(__xml::Fault::Unfit(#name))?) }
}

fn accessors(index: usize, Port { member, direction, is_optional, .. }: &Port) -> TokenStream {
    let index = Token::usize_unsuffixed(index);
    let value = if *is_optional { quote!(__xml::Some(__value)) } else { quote!(__value) };
    let reach = match direction {
        Direction::Input => {
            quote!(fn put(&mut self, __value: Self::Value) { self.#member = #value; })
        }
        Direction::Output | Direction::InOut => quote! {
            fn field(&mut self) -> __xml::Option<&mut __xml::Option<Self::Value>> {
                __xml::Some(&mut self.#member)
            }
        },
    };
    quote! {
        #[inline(always)]
        fn stage(__inputs: &mut Self::Staged, __value: __xml::Option<Self::Value>) {
            __inputs.#index = __xml::Some(__value);
        }

        #[inline(always)]
        #reach
    }
}
