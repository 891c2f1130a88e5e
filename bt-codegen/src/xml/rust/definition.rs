//! The struct of all keys as Rust, with the tree's derives.

use std::collections::BTreeMap;

use pleach_xml_reader::keys::Scope;
use pleach_xml_reader::source::printable;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Index;

use super::store::{Owner, Root, Row, Store};
use crate::syntax::{Derive, Trait};

impl Store {
    /// `derives` are the tree's.
    pub fn definition(&self, derives: &[Derive]) -> TokenStream {
        let fields: Vec<_> = self.roots.iter().map(|root| &root.field).collect();
        let types = self.roots.iter().map(|root| &root.ty);
        let docs = self.roots.iter().map(|root| {
            let name = printable(&root.name).replace('`', "'");
            format!("The key `{name}`.")
        });
        let lens = Vec::from_iter(self.rows.iter().map(|row| row.owners.len()));
        let rows = self.rows.iter().zip(&lens).map(|(Row { item, .. }, len)| quote!([#item; #len]));
        let initial = self
            .rows
            .iter()
            .zip(&lens)
            .map(|(Row { initial, .. }, len)| quote!([const { #initial }; #len]));
        let (methods, saving) = (&self.methods, derives.iter().filter_map(|it| self.saving(it)));
        let derives = TokenStream::from_iter(derives.iter().filter_map(standard));
        quote! {
            /// The root keys of a tree.
            #derives
            pub struct __Keys {
                #(#[doc = #docs] pub #fields: __xml::Key<#types>,)*
                __private: __Rows,
            }

            #derives
            struct __Rows(#(#rows,)*);

            #(#saving)*

            impl __xml::New for __Keys {
                const NEW: Self = Self::__NEW;
            }

            impl __Keys {
                const __NEW: Self = Self { #(#fields: __xml::Key::new(),)* __private: __Rows(#(#initial,)*) };

                #methods
            }
        }
    }

    /// The impl that shows each row to the runtime, if `derive` is one for saving.
    fn saving(&self, Derive { name, conditions, .. }: &Derive) -> Option<TokenStream> {
        let (head, borrow, slice, verb) = match name {
            // Without the feature, the tree's own derive has the error.
            _ if !cfg!(feature = "serde") => return None,
            Trait::Serialize => (
                [
                    quote!(__xml::save::SaveKeys),
                    quote!(fn save(&self, __walk: &mut __xml::save::Saver<'_, impl __xml::save::Output>)),
                ],
                quote!(&),
                quote!(::core::slice::from_ref),
                quote!(save),
            ),
            Trait::Deserialize => (
                [
                    quote!(<'__de> __xml::save::LoadKeys<'__de>),
                    quote!(fn load<__D: __xml::save::Deserializer<'__de>>(&mut self, __walk: &mut __xml::save::Loader<'_, '__de, __D>)),
                ],
                quote!(&mut),
                quote!(::core::slice::from_mut),
                quote!(load),
            ),
            _ => return None,
        };
        // The root's scope is 0.
        let numbers = BTreeMap::from_iter(self.users.keys().zip(1_u32..));
        let number = |scope: &Scope| numbers.get(scope).copied().unwrap_or(0);
        let users = self.users.values().map(|(user, position)| {
            let user = number(user);
            quote!((#user, #position))
        });
        let roots = self.roots.iter().map(|Root { field, name, .. }| {
            (
                quote!(#slice(#borrow self.#field)),
                quote!(&[__xml::save::Home(0, __xml::None, #name)]),
            )
        });
        let rows = self.rows.iter().enumerate().map(|(row, Row { owners, .. })| {
            let homes = owners.iter().map(|Owner { scope, position, name }| {
                let scope = number(scope);
                let position = position.map_or(quote!(__xml::None), |it| quote!(__xml::Some(#it)));
                quote!(__xml::save::Home(#scope, #position, #name))
            });
            let row = Index::from(row);
            (quote!(#borrow self.__private.#row[..]), quote!(const { &[#(#homes),*] }))
        });
        let ((cells, homes), [implemented, method]): ((Vec<_>, Vec<_>), _) =
            (roots.chain(rows).unzip(), head);
        Some(quote! {
            #(#[cfg(#conditions)])*
            impl #implemented for __Keys {
                #method {
                    #[allow(unused_imports)]
                    use __xml::{LoadAsIs as _, SaveAsIs as _};

                    let __users: __xml::save::Users = &[#(#users),*];
                    #(__xml::Cells(#cells).#verb(__walk, #homes, __users);)*
                }
            }
        })
    }
}

fn standard(Derive { name, conditions, .. }: &Derive) -> Option<TokenStream> {
    let path = match name {
        Trait::Clone => quote!(::core::clone::Clone),
        Trait::Copy => quote!(::core::marker::Copy),
        Trait::Debug => quote!(::core::fmt::Debug),
        Trait::PartialEq => quote!(::core::cmp::PartialEq),
        Trait::Eq => quote!(::core::cmp::Eq),
        Trait::Hash => quote!(::core::hash::Hash),
        Trait::Serialize | Trait::Deserialize => return None,
    };
    Some(quote!(#[cfg_attr(all(#(#conditions),*), derive(#path))]))
}
