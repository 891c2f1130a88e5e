//! What stands before a tree's body.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Generics, Type, Visibility};

use super::adapt::adapt;
use super::cursor::{self, Cursor};
use super::{attributes, rust, scan, text};
use crate::errors::Errors;
use crate::syntax::{Binding, Header};
use crate::tokens::{contains, is_group, is_punct, is_word, stream, unwrapped};

pub const EXPECTED: &str = "expected a tree: `tree Name(context: &mut Context) { .. }`";

pub fn parse(tokens: &[TokenTree], end: Span, errors: &mut Errors) -> Option<Header> {
    if let Some(span) = rust::too_deep(stream(tokens)) {
        errors.at(span, super::too_deep());
        return None;
    }
    let mut cursor = Cursor::new(tokens, end);
    let attributes = attributes::parse(&mut cursor, errors);
    let visibility = visibility(&mut cursor, errors);
    let name = name(&mut cursor, errors)?;

    let is_signature = |token: &TokenTree| is_group(token, Delimiter::Parenthesis);
    let generics = cursor.take(scan::until(cursor.rest(), is_signature));
    let mut generics: Generics = rust::parse(generics, end, errors).unwrap_or_default();
    let signature = cursor.group(Delimiter::Parenthesis);
    if cursor.pair(['-', '>']) {
        let output = cursor.take_until(|token| is_word(token, "where"));
        errors.over(stream(output), "remove the return type: a tick always gives a `Status`");
    }
    generics.where_clause = rust::parse(cursor.rest(), end, errors).flatten();

    let (context, parameters) = self::signature(signature, &name, errors);
    Some(Header { attributes, visibility, name, generics, context, parameters })
}

fn visibility(cursor: &mut Cursor<'_>, errors: &mut Errors) -> Visibility {
    let start = *cursor;
    if cursor.word("pub").is_some() {
        cursor.group(Delimiter::Parenthesis);
    } else {
        cursor.group(Delimiter::None);
    }
    rust::parse(cursor.since(start), start.span(), errors).unwrap_or(Visibility::Inherited)
}

fn name(cursor: &mut Cursor<'_>, errors: &mut Errors) -> Option<Ident> {
    let span = cursor.span();
    let name = match (cursor.ident(), cursor.ident()) {
        (Some(keyword), Some(name)) => {
            if keyword != "tree" {
                errors.at(span, format!("expected `tree`: write `tree {name}`"));
            }
            name
        }
        (Some(name), None) if name != "tree" && has_context(cursor.rest()) => {
            errors.at(span, format!("expected `tree` before the name: write `tree {name}`"));
            name
        }
        _ => {
            errors.at(span, EXPECTED);
            return None;
        }
    };
    rust::parse(&[name.clone().into()], span, errors)
}

fn has_context(tokens: &[TokenTree]) -> bool {
    tokens.iter().any(|token| match token {
        TokenTree::Group(group) => contains(&group.stream(), &|token| is_word(token, "mut")),
        _ => false,
    })
}

fn signature(group: Option<&Group>, tree: &Ident, errors: &mut Errors) -> (Binding, Vec<Binding>) {
    let tokens = cursor::tokens(group.map(Group::stream).unwrap_or_default());
    let mut cursor = Cursor::new(&tokens, tree.span());
    if cursor.is_empty() {
        errors.at(tree.span(), format!("a tree needs a context: `{tree}(context: &mut Context)`"));
    }
    let mut context = None;
    let mut parameters: Vec<Binding> = Vec::new();
    while !cursor.is_empty() {
        let span = cursor.span();
        let written = cursor.take(scan::until(cursor.rest(), |token| is_punct(token, ',')));
        cursor.punct(',');
        let Some((name, ty)) = binding(written, span, errors) else { continue };
        if context.iter().chain(&parameters).any(|earlier| earlier.name == name) {
            errors.at(name.span(), format!("`{name}` is declared twice; rename one"));
        } else if context.is_none() {
            context = Some(Binding { name, ty: context_type(ty, errors) });
        } else {
            if name == "_" {
                errors.at(span, "a parameter needs a name; begin it with `_` if it is unused");
                continue;
            }
            parameters.push(Binding { name, ty: with_lifetimes(ty.into_token_stream(), errors) });
        }
    }
    let unnamed = || Binding { name: Ident::new("_", tree.span()), ty: quote!(()) };
    (context.unwrap_or_else(unnamed), parameters)
}

fn binding(tokens: &[TokenTree], span: Span, errors: &mut Errors) -> Option<(Ident, Type)> {
    let mut cursor = Cursor::new(tokens, span);
    if let Some(span) = cursor.word("mut") {
        errors.at(span, "remove `mut`: parameters never change, and the context is `&mut` already");
    }
    let (Some(name), Some(colon)) = (cursor.ident(), cursor.punct(':')) else {
        errors.at(span, "expected a name and its type, such as `robot: &mut Robot`");
        return None;
    };
    if name != "_" {
        rust::parse::<Ident>(&[name.clone().into()], span, errors)?;
    }
    Some((name.clone(), rust::parse(cursor.rest(), colon, errors)?))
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

/// Reports what a type in a struct cannot leave out, and fills it in.
pub fn with_lifetimes(ty: TokenStream, errors: &mut Errors) -> TokenStream {
    const LIFETIME: &str = "a tree stores this, so its lifetime needs a name: \
        write `'static`, or declare one as in `tree Name<'a>(..)`";

    let tokens = unwrapped(adapt(ty.clone()));
    let is_function = |token: &TokenTree| ["fn", "Fn", "FnMut"].iter().any(|f| is_word(token, f));
    if contains(&ty, &is_function) {
        return ty;
    }
    let mut filled = TokenStream::new();
    for (at, token) in tokens.iter().enumerate() {
        let span = token.span();
        let after_tick = at > 0 && is_punct(&tokens[at - 1], '\'');
        let before_tick = tokens.get(at + 1).is_some_and(|next| is_punct(next, '\''));
        if is_punct(token, '&') && !before_tick {
            errors.at(span, LIFETIME);
            filled.extend(quote_spanned!(span=> &'static));
        } else if is_word(token, "_") && after_tick {
            errors.at(span, LIFETIME);
            filled.extend(quote_spanned!(span=> static));
        } else {
            filled.extend([token.clone()]);
        }
    }
    filled
}
