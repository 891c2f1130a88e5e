//! Fields marked `#[ports]`, whose ports become the node's.
//!
//! The derive cannot see how many ports a group has, so it forwards as many as one may have. Those
//! that do not exist get indices that no port has.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Index};

use super::read::Fields;

const MOST_PORTS: usize = 24;

/// The node's `PORTS`, of which `own` are the first.
pub fn table(own: TokenStream, Fields { ports, groups, .. }: &Fields) -> TokenStream {
    if groups.is_empty() {
        return own;
    }
    let (count, lists) =
        (ports.len(), groups.iter().map(|(_, ty)| quote!(<#ty as __xml::XmlNode>::PORTS)));
    let lists = Vec::from_iter(lists);
    quote!(&__xml::joined::<{ #count #(+ #lists.len())* }>(&[#own, #(#lists),*]))
}

/// The impls of `HasPort`, and the index of each.
pub fn forward(input: &DeriveInput, fields: &Fields) -> (TokenStream, Vec<TokenStream>) {
    let (node, (generics, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    let own = fields.ports.len();
    let (mut impls, mut indices, mut first) = (TokenStream::new(), Vec::new(), quote!(#own));
    for (number, (member, ty)) in fields.groups.iter().enumerate() {
        let (len, staged) =
            (quote!(<#ty as __xml::XmlNode>::PORTS.len()), Index::from(own + number));
        let too_many = format!("a group has at most {MOST_PORTS} ports; make two of this");
        impls.extend(quote_spanned!(ty.span()=> const _: () = __xml::refuse_if(#len > #MOST_PORTS, #too_many);));
        for port in 0..MOST_PORTS {
            let unused = 1 + indices.len();
            let index =
                quote!({ if #port < #len { #first + #port } else { __xml::NO_PORT - #unused } });
            let inner = quote!(<#ty as __xml::HasPort<{ if #port < #len { #port } else { __xml::NO_PORT } }>>);
            impls.extend(quote! {
                impl #generics __xml::HasPort<#index> for #node #arguments #bounds {
                    type Value = #inner::Value;
                    type Staged = <Self as __xml::XmlNode>::Inputs;

                    const PARSER: __xml::Option<__xml::Reader<Self::Value>> = #inner::PARSER;
                    const ABILITIES: __xml::Option<__xml::Abilities<Self::Value>> = #inner::ABILITIES;
                    const TRAITS: __xml::Option<__xml::Traits<Self::Value>> = #inner::TRAITS;

                    #[inline(always)]
                    fn stage(__inputs: &mut Self::Staged, __value: __xml::Option<Self::Value>) {
                        #inner::stage(&mut __inputs.#staged, __value);
                    }

                    #[inline(always)]
                    fn put(&mut self, __value: Self::Value) {
                        #inner::put(&mut self.#member, __value);
                    }

                    #[inline]
                    fn restage(&mut self, __staged: __xml::Option<__xml::Option<Self::Value>>) -> __xml::Result<(), __xml::Fault> {
                        #inner::restage(&mut self.#member, __staged)
                    }

                    #[inline(always)]
                    fn field(&mut self) -> __xml::Option<&mut __xml::Option<Self::Value>> {
                        #inner::field(&mut self.#member)
                    }
                }
            });
            indices.push(index);
        }
        first = quote!(#first + #len);
    }
    (impls, indices)
}
