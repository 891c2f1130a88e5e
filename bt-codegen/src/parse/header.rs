//! What stands before a tree's body.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parse;
use syn::{Generics, Type, Visibility};

use super::cursor::{self, Cursor};
use super::rust::{self, Reader};
use super::{attributes, limits, scan, text};
use crate::errors::Errors;
use crate::syntax::{Binding, Header};
use crate::tokens::{contains, is_group, is_punct, is_word, stream};

pub const EXPECTED: &str = "expected a tree: `tree Name(context: &mut Context) { .. }`";

pub fn parse(tokens: &[TokenTree], end: Span, reader: &mut Reader<'_>) -> Option<Header> {
    if !limits::brackets_fit(tokens.iter().cloned(), reader.errors) {
        return None;
    }
    let mut cursor = Cursor::new(tokens, end);
    let attributes = attributes::parse(&mut cursor, reader.errors);
    let visibility = visibility(&mut cursor, reader);
    let name = name(&mut cursor, reader)?;

    let is_signature = |token: &TokenTree| is_group(token, Delimiter::Parenthesis);
    let written = cursor.take(scan::until(cursor.rest(), is_signature));
    let mut generics: Generics = reader.parse(written, end).unwrap_or_default();
    let arguments = generics.split_for_impl().1;
    let turbofish = arguments.as_turbofish();
    reader.own_type = Some(quote!(#name #turbofish));
    if !generics.params.is_empty() && contains(&stream(written), &|token| is_word(token, "Self")) {
        generics = reader.parse(written, end).unwrap_or_default();
    }
    let signature = cursor.group(Delimiter::Parenthesis);
    if cursor.pair(['-', '>']) {
        let output = cursor.take_until(|token| is_word(token, "where"));
        reader
            .errors
            .over(stream(output), "remove the return type: a tick always gives a `Status`");
    }
    generics.where_clause = reader.parse(cursor.rest(), end).flatten();

    let (context, parameters) = self::signature(signature, &name, reader);
    Some(Header { attributes, visibility, name, generics, context, parameters })
}

fn visibility(cursor: &mut Cursor<'_>, reader: &mut Reader<'_>) -> Visibility {
    let start = *cursor;
    if cursor.word("pub").is_some() {
        cursor.group(Delimiter::Parenthesis);
    } else {
        cursor.group(Delimiter::None);
    }
    reader.parse(cursor.since(start), start.span()).unwrap_or(Visibility::Inherited)
}

fn name(cursor: &mut Cursor<'_>, reader: &mut Reader<'_>) -> Option<Ident> {
    let span = cursor.span();
    let name = match (cursor.ident(), cursor.ident()) {
        (Some(keyword), Some(name)) => {
            if keyword != "tree" {
                reader.errors.at(span, format!("expected `tree`: write `tree {name}`"));
            }
            name
        }
        (Some(name), None) if name != "tree" && has_context(cursor.rest()) => {
            reader.errors.at(span, format!("expected `tree` before the name: write `tree {name}`"));
            name
        }
        _ => {
            reader.errors.at(span, EXPECTED);
            return None;
        }
    };
    rust::parse_with(Ident::parse, &[name.clone().into()], span, reader.errors)
}

fn has_context(tokens: &[TokenTree]) -> bool {
    tokens.iter().any(|token| match token {
        TokenTree::Group(group) => contains(&group.stream(), &|token| is_word(token, "mut")),
        _ => false,
    })
}

fn signature(
    group: Option<&Group>,
    tree: &Ident,
    reader: &mut Reader<'_>,
) -> (Binding, Vec<Binding>) {
    let tokens = cursor::tokens(group.map(Group::stream).unwrap_or_default());
    let mut cursor = Cursor::new(&tokens, tree.span());
    if cursor.is_empty() {
        reader
            .errors
            .at(tree.span(), format!("a tree needs a context: `{tree}(context: &mut Context)`"));
    }
    let mut context = None;
    let mut parameters: Vec<Binding> = Vec::new();
    while !cursor.is_empty() {
        let span = cursor.span();
        let written = cursor.take(scan::until(cursor.rest(), |token| is_punct(token, ',')));
        cursor.punct(',');
        let is_ref = written.first().is_some_and(|first| is_word(first, "ref"));
        let Some((name, ty)) = binding(&written[usize::from(is_ref)..], span, reader) else {
            continue;
        };
        if context.iter().chain(&parameters).any(|earlier| earlier.name == name) {
            reader.errors.at(name.span(), format!("`{name}` is declared twice; rename one"));
        } else if context.is_none() {
            if is_ref {
                reader.errors.at(span, "remove `ref`: the context is borrowed already");
            }
            context = Some(Binding { name, ty: context_type(ty, reader.errors), is_ref: false });
        } else {
            if name == "_" {
                reader
                    .errors
                    .at(span, "a parameter needs a name; begin it with `_` if it is unused");
                continue;
            }
            let ty = rust::with_lifetimes(&Vec::from_iter(ty.into_token_stream()), reader.errors);
            parameters.push(Binding { name, ty, is_ref });
        }
    }
    let unnamed = || Binding { name: Ident::new("_", tree.span()), ty: quote!(()), is_ref: false };
    (context.unwrap_or_else(unnamed), parameters)
}

fn binding(tokens: &[TokenTree], span: Span, reader: &mut Reader<'_>) -> Option<(Ident, Type)> {
    let mut cursor = Cursor::new(tokens, span);
    if let Some(span) = cursor.word("mut") {
        reader
            .errors
            .at(span, "remove `mut`: parameters never change, and the context is `&mut` already");
    }
    let (Some(name), Some(colon)) = (cursor.ident(), cursor.punct(':')) else {
        reader.errors.at(span, "expected a name and its type, such as `robot: &mut Robot`");
        return None;
    };
    if name != "_" {
        rust::parse_with(Ident::parse, &[name.clone().into()], span, reader.errors)?;
    }
    Some((name.clone(), reader.parse(cursor.rest(), colon)?))
}

/// The `T` of `&mut T`.
fn context_type(written: Type, errors: &mut Errors) -> TokenStream {
    let (target, is_mutable) = match bare(written.clone()) {
        Type::Reference(reference) => {
            if let Some(lifetime) = &reference.lifetime.filter(|lifetime| lifetime.ident != "_") {
                errors.over(lifetime, "remove this lifetime: each tick borrows the context anew");
            }
            (bare(*reference.elem), reference.mutability.is_some())
        }
        other => (other, false),
    };
    let tokens = Vec::from_iter(target.to_token_stream());
    if !is_mutable {
        let fix = text::source(&tokens);
        errors.over(written, format!("the context is taken by `&mut`: write `&mut {fix}`"));
    }
    match target {
        Type::ImplTrait(_) => {
            errors.over(target, "name this type: `tree Name<C: Trait>(context: &mut C)`");
            quote!(())
        }
        // As in `impl Action<dyn Trait>`, whatever the reference around it.
        Type::TraitObject(object) => {
            let is_lifetime = |bound| matches!(bound, &syn::TypeParamBound::Lifetime(_));
            let bound = (!object.bounds.iter().any(is_lifetime)).then(|| quote!(+ 'static));
            let (dyn_token, bounds) = (object.dyn_token, object.bounds.iter());
            quote!((#dyn_token #(#bounds)+* #bound))
        }
        _ => stream(&tokens),
    }
}

fn bare(ty: Type) -> Type {
    match ty {
        Type::Group(group) => bare(*group.elem),
        Type::Paren(paren) => bare(*paren.elem),
        other => other,
    }
}
