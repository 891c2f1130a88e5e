//! Tokens to syntax trees.
//!
//! The grammar is read with a cursor of our own, which goes on after a mistake. The Rust in it goes
//! to syn, piece by piece, and what syn cannot parse is left for rustc to judge.

mod adapt;
mod arguments;
mod attributes;
mod binding;
mod builder;
mod choices;
mod control;
mod cursor;
mod extent;
mod fragment;
mod handing;
mod header;
mod kinds;
mod leaf;
mod limits;
mod literals;
mod logic;
mod node;
mod pattern;
mod repair;
mod rust;
mod scan;
mod stray;
mod text;
mod typed;
#[cfg(feature = "xml")]
pub mod xml;

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};

use self::cursor::Cursor;
use self::repair::faulty;
use self::rust::Reader;
#[cfg(feature = "xml")]
pub use self::text::source as source_text;
use crate::errors::Errors;
use crate::syntax::Tree;
use crate::tokens::{is_group, is_word};

#[derive(Clone, Copy)]
pub enum Language {
    Tree,
    Logic,
}

pub fn parse(input: TokenStream, language: Language, errors: &mut Errors) -> Vec<Tree> {
    let tokens = cursor::tokens(input);
    let mut cursor = Cursor::new(&tokens, Span::call_site());
    if cursor.is_empty() {
        errors.at(cursor.span(), header::EXPECTED);
    }
    let mut trees = Vec::new();
    while !cursor.is_empty() {
        if cursor.rest().first().is_some_and(|token| is_word(token, "use")) {
            errors.at(cursor.span(), "only trees go in here: move this import out of the macro");
            cursor.take_until(scan::is_separator);
            cursor.take(1);
            continue;
        }
        let is_body = |token: &TokenTree| is_group(token, Delimiter::Brace);
        let header = cursor.take(scan::until(cursor.rest(), is_body));
        let body = cursor.group(Delimiter::Brace);
        trees.extend(tree(header, body, language, errors));
        if let Some(stray) = cursor.next_if(scan::is_separator) {
            errors.at(stray.span(), format!("remove this `{stray}`: nothing goes between trees"));
        }
    }
    trees
}

fn tree(
    header: &[TokenTree],
    body: Option<&Group>,
    language: Language,
    errors: &mut Errors,
) -> Option<Tree> {
    let end = body.map(Group::span).or(header.last().map(TokenTree::span))?;
    let mut reader = Reader { errors, own_type: None, unbound: BTreeSet::new() };
    let header = header::parse(header, end, &mut reader)?;
    let mut tree =
        Tree { root: faulty(header.name.span()), rules: Vec::new(), keyed: None, header };
    let Some(body) = body else {
        reader.errors.at(end, "expected the tree's body after this, in braces: `{ .. }`");
        return Some(tree);
    };
    if !limits::brackets_fit(body.stream(), reader.errors) {
        return Some(tree);
    }
    match language {
        Language::Tree => {
            tree.root = node::root(body, &mut reader);
            if !reader.unbound.is_empty() {
                // A node's children are read before its pattern, so some have used what is now lost.
                tree.root =
                    node::root(body, &mut Reader { errors: &mut Errors::default(), ..reader });
            }
        }
        Language::Logic => logic::parse(body, &mut tree, errors),
    }
    Some(tree)
}
