//! The struct of all keys, and where in it a name leads.
//!
//! A subtree's code is written once, and is told the number of its use, `at`. The keys of subtrees
//! lie in one row for each type, in an order that makes most places `at` plus a constant.

use std::collections::BTreeMap;

use pleach_xml_reader::keys::{Keys, Scope};
use pleach_xml_reader::names::is_identifier;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote};
use syn::Index;

use super::names::Names;
use crate::syntax::Row as Position;

pub struct Store {
    /// By slot.
    homes: Vec<Home>,
    pub types: Vec<Ident>,
    pub roots: Vec<Root>,
    pub rows: Vec<Row>,
    row_of_type: BTreeMap<String, usize>,
    places: BTreeMap<(usize, String, Ident), Place>,
    /// For each use of a subtree, its user and the row of the `use`.
    pub users: BTreeMap<Scope, (Scope, Position)>,
    pub methods: TokenStream,
}

pub struct Root {
    pub field: Ident,
    pub ty: Ident,
    pub name: String,
}

pub struct Row {
    pub item: TokenStream,
    pub initial: TokenStream,
    pub owners: Vec<Owner>,
}

/// What a saved tree knows a key by, or anything else in a row.
pub struct Owner {
    pub scope: Scope,
    /// That of its node, unless it is a key.
    pub position: Option<Position>,
    pub name: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Root(usize),
    Row { row: usize, index: usize },
}

/// A key, in methods of the struct: to read, and to write.
#[derive(Clone)]
pub struct Place {
    pub shared: TokenStream,
    pub exclusive: TokenStream,
}

/// Uses of a subtree whose keys have one home, or homes that follow each other.
struct Run {
    first: usize,
    last: usize,
    home: Home,
    advances: bool,
}

impl Store {
    pub fn new(keys: &Keys<'_>, names: &mut Names<'_>) -> Self {
        let slots = &keys.scopes.slots;
        let mut store = Self {
            homes: vec![Home::Root(0); slots.len()],
            types: keys.types.iter().map(|typing| names.key_type(typing.ty)).collect(),
            roots: Vec::new(),
            rows: Vec::new(),
            row_of_type: BTreeMap::new(),
            places: BTreeMap::new(),
            users: BTreeMap::new(),
            methods: TokenStream::new(),
        };
        let mut order = Vec::from_iter(0..slots.len());
        order.sort_by_key(|&slot| (slots[slot].scope.tree, slots[slot].name, slots[slot].scope));
        for slot in order {
            let ty = store.types[slot].clone();
            store.homes[slot] = match keys.fields.get(&slot) {
                Some(field) => {
                    let ident = if is_identifier(field) { Ident::new } else { Ident::new_raw };
                    let (field, name) =
                        (ident(field, Span::call_site()), slots[slot].name.to_owned());
                    store.roots.push(Root { field, ty, name });
                    Home::Root(store.roots.len() - 1)
                }
                None => {
                    let owner = Owner {
                        scope: slots[slot].scope,
                        position: None,
                        name: slots[slot].name.to_owned(),
                    };
                    let (row, index) = store.reserve(
                        quote!(__xml::Key<#ty>),
                        quote!(__xml::Key::new()),
                        vec![owner],
                    );
                    Home::Row { row, index }
                }
            };
        }
        store
    }

    /// Makes room for one more of a type for each of `owners`, and gives their row and the index of the first.
    pub fn reserve(
        &mut self,
        item: TokenStream,
        initial: TokenStream,
        owners: Vec<Owner>,
    ) -> (usize, usize) {
        let row = *self.row_of_type.entry(item.to_string()).or_insert_with(|| {
            self.rows.push(Row { item, initial, owners: Vec::new() });
            self.rows.len() - 1
        });
        let first = self.rows[row].owners.len();
        self.rows[row].owners.extend(owners);
        (row, first)
    }

    pub fn root(&self, slot: usize) -> TokenStream {
        self.expression(&Run { first: 0, last: 0, home: self.homes[slot], advances: false })
    }

    /// Where `name` leads in those uses of `tree` in which it has the type `ty`.
    pub fn place<'a>(&mut self, keys: &Keys<'a>, tree: usize, name: &'a str, ty: &Ident) -> Place {
        let identity = (tree, name.to_owned(), ty.clone());
        if let Some(place) = self.places.get(&identity) {
            return place.clone();
        }
        let slot_in = |scope: Scope| Some((scope.instance, keys.scopes.find(scope, name)?));
        let slots = keys.scopes.uses_of(tree).filter_map(slot_in);
        let runs = runs(
            slots
                .filter(|&(_, slot)| self.types[slot] == *ty)
                .map(|(at, slot)| (at, self.homes[slot])),
        );
        let mut places: Vec<_> = runs.iter().map(|run| self.expression(run)).collect();
        let last = places.pop().unwrap_or_default();
        let place = if places.is_empty() {
            Place { shared: last.clone(), exclusive: last }
        } else {
            let (get, get_mut) = (
                format_ident!("__key{}", self.places.len()),
                format_ident!("__key{}_mut", self.places.len()),
            );
            let ranges: Vec<_> = runs.iter().map(|run| range(run.first, run.last)).collect();
            let ranges = &ranges[..places.len()];
            self.methods.extend(quote! {
                #[inline]
                fn #get(&self, __at: __xml::usize) -> &__xml::Key<#ty> {
                    match __at { #(#ranges => &#places,)* _ => &#last }
                }

                #[inline]
                fn #get_mut(&mut self, __at: __xml::usize) -> &mut __xml::Key<#ty> {
                    match __at { #(#ranges => &mut #places,)* _ => &mut #last }
                }
            });
            Place { shared: quote!((*self.#get(__at))), exclusive: quote!((*self.#get_mut(__at))) }
        };
        self.places.insert(identity, place.clone());
        place
    }

    fn expression(&self, run: &Run) -> TokenStream {
        match run.home {
            Home::Root(root) => {
                let field = &self.roots[root].field;
                quote!(self.#field)
            }
            Home::Row { row, index } if !run.advances => in_row(row, &quote!(#index)),
            Home::Row { row, index } => {
                let first = run.first;
                in_row(row, &quote!(__at - #first + #index))
            }
        }
    }
}

pub fn in_row(row: usize, index: &TokenStream) -> TokenStream {
    let row = Index::from(row);
    quote!((self.__private.#row)[#index])
}

pub fn range(first: usize, last: usize) -> TokenStream {
    let [first, last] = [first, last].map(Literal::usize_unsuffixed);
    quote!(#first..=#last)
}

fn runs(homes: impl Iterator<Item = (usize, Home)>) -> Vec<Run> {
    let mut runs = Vec::<Run>::new();
    for (at, home) in homes {
        let advanced = |run: &Run| match run.home {
            Home::Row { row, index } => Some(Home::Row { row, index: index + at - run.first }),
            Home::Root(_) => None,
        };
        match runs.last_mut() {
            Some(run) if !run.advances && run.home == home => run.last = at,
            Some(run) if (run.advances || run.first == run.last) && advanced(run) == Some(home) => {
                (run.last, run.advances) = (at, true);
            }
            _ => runs.push(Run { first: at, last: at, home, advances: false }),
        }
    }
    runs
}
