//! Sorting a tree's attributes by what they cover.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parse;

use super::cursor::Cursor;
use super::rust;
use crate::errors::Errors;
use crate::syntax::{Attributes, Derive, Trait};
use crate::tokens::{is_punct, is_word, stream, unwrapped};

const DERIVES: [(&str, Trait); 8] = [
    ("Clone", Trait::Clone),
    ("Copy", Trait::Copy),
    ("Debug", Trait::Debug),
    ("PartialEq", Trait::PartialEq),
    ("Eq", Trait::Eq),
    ("Hash", Trait::Hash),
    ("Serialize", Trait::Serialize),
    ("Deserialize", Trait::Deserialize),
];

pub fn parse(cursor: &mut Cursor<'_>, errors: &mut Errors) -> Attributes {
    let mut sorter = Sorter { sorted: Attributes::default(), conditions: Vec::new(), errors };
    while let Some(hash) = cursor.punct('#') {
        let inner = cursor.punct('!').is_some();
        match cursor.group(Delimiter::Bracket) {
            Some(_) if inner => sorter.errors.at(hash, "remove the `!`: this goes on one tree"),
            Some(group) => sorter.sort(&unwrapped(group.stream())),
            None => sorter.errors.at(hash, "expected an attribute: `#[..]`"),
        }
    }
    sorter.sorted
}

fn names_library(path: &[TokenTree]) -> bool {
    path.iter().any(|segment| is_word(segment, "pleach") || is_word(segment, "verify"))
}

struct Sorter<'a> {
    sorted: Attributes,
    /// The predicates of the `cfg_attr`s that are open.
    conditions: Vec<TokenStream>,
    errors: &'a mut Errors,
}

impl Sorter<'_> {
    fn sort(&mut self, meta: &[TokenTree]) {
        let Some(first) = meta.first() else { return };
        // A list may be long, and what is in it is its owner's to judge.
        let head = match meta {
            [TokenTree::Ident(_), TokenTree::Group(_)] => &meta[..1],
            _ => meta,
        };
        if rust::parse_with(syn::Meta::parse, head, first.span(), self.errors).is_none() {
            return;
        }
        self.sorted.deprecated |= is_word(first, "deprecated");
        let [TokenTree::Ident(name), TokenTree::Group(list)] = meta else {
            return self.put_on_struct(stream(meta));
        };
        let inner = unwrapped(list.stream());
        let mut items = inner.split(|token| is_punct(token, ',')).filter(|item| !item.is_empty());
        match name.to_string().as_str() {
            "cfg" | "allow" | "warn" | "deny" | "forbid" => self.put_on_all(stream(meta)),
            // Each generated item would have to meet the expectation.
            "expect" => self.put_on_all(quote!(allow #list)),
            "derive" => items.for_each(|path| self.derive(path)),
            "pleach" => self.option(name, &inner),
            "cfg_attr" => {
                self.conditions.push(items.next().map(stream).unwrap_or_default());
                items.for_each(|meta| self.sort(meta));
                self.conditions.pop();
            }
            _ => self.put_on_struct(stream(meta)),
        }
    }

    fn derive(&mut self, path: &[TokenTree]) {
        let Some(last) = path.last() else { return };
        match DERIVES.iter().find(|(name, _)| is_word(last, name)) {
            Some(&(_, name)) => {
                let conditions = self.conditions.clone();
                self.sorted.derives.push(Derive { name, span: last.span(), conditions });
            }
            None if is_word(last, "PartialOrd") || is_word(last, "Ord") => {
                self.errors
                    .at(last.span(), format!("a tree's states have no order: remove `{last}`"));
            }
            // Another crate's `Model` can still be derived by its path.
            None if is_word(last, "Model") && (path.len() == 1 || names_library(path)) => {
                let conditions = self.conditions.clone();
                self.sorted.models.push(Derive { name: (), span: last.span(), conditions });
            }
            None if is_word(last, "Default") => self.sorted.default = Some(last.span()),
            None => self.put_on_struct(quote!(derive(#(#path)*))),
        }
    }

    fn option(&mut self, name: &Ident, option: &[TokenTree]) {
        match option {
            [key, equals, path @ ..] if is_word(key, "crate") && is_punct(equals, '=') => {
                if let [quoted @ TokenTree::Literal(_)] = path {
                    return self.errors.at(quoted.span(), "write the path without quotes");
                }
                let parser = syn::Path::parse_mod_style;
                let path = rust::parse_with(parser, path, equals.span(), self.errors);
                self.sorted.library = path.map(ToTokens::into_token_stream);
            }
            _ => self.errors.at(name.span(), "the one option is `#[pleach(crate = path)]`"),
        }
    }

    fn put_on_all(&mut self, meta: TokenStream) {
        let attribute = self.attribute(meta);
        self.sorted.on_all.extend(attribute);
    }

    fn put_on_struct(&mut self, meta: TokenStream) {
        let attribute = self.attribute(meta);
        self.sorted.on_struct.extend(attribute);
    }

    fn attribute(&self, meta: TokenStream) -> TokenStream {
        match &self.conditions[..] {
            [] => quote!(#[#meta]),
            conditions => quote!(#[cfg_attr(all(#(#conditions),*), #meta)]),
        }
    }
}
