//! What a model learns from types: the `@` nodes that are exact, and the actions that are trees.

use std::collections::BTreeMap;

use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use crate::plan::Numbered;
use crate::syntax::{Body, Expression, Name, Node, Op, Role};
use crate::tokens::{contains, first_span, is_punct, is_word, spelling, words};

/// Calls that add each to a blueprint.
pub fn controls(tree: &Numbered<'_>, support: &TokenStream) -> TokenStream {
    let nodes = (0u16..).zip(&tree.nodes).filter(|(_, node)| matches!(node.op, Op::Custom { .. }));
    let calls = nodes.filter_map(|(row, node)| {
        let stored = node.code.stored.as_ref()?;
        let ty = node.code.wiring.as_ref().map_or(stored, |wiring| &wiring.node);
        let written = match constant_arguments(tree, node) {
            _ if node.code.wiring.is_some() => {
                quote!(#support::from_literals(__Keys::__NEW, ::core::marker::PhantomData::<#stored>))
            }
            Some(arguments) => {
                let built = quote_spanned!(first_span(ty)=> <#ty>::new(#(#arguments),*));
                quote!(::core::option::Option::Some((#built, false)))
            }
            None => quote!(::core::option::Option::None),
        };
        Some(quote!(.with_control(#row, {
            #[allow(unused_imports)]
            use #support::{AsExact as _, AsShipped as _, AsUnknown as _};
            #[allow(warnings, clippy::all, clippy::pedantic)]
            let __maker = (&&&#support::Candidate::<#ty>(|| #written)).maker();
            __maker
        })))
    });
    calls.collect()
}

/// Its arguments, if they name nothing that only a running tree has.
fn constant_arguments<'t>(tree: &Numbered<'_>, node: &'t Node) -> Option<Vec<&'t TokenStream>> {
    let build = node.code.expressions.get(&Role::Build)?;
    let Body::New(arguments) = &build.body else { return None };
    let arguments = Vec::from_iter(arguments.iter().map(|it| &it.tokens));
    (!is_local(tree, build)).then_some(arguments)
}

/// Whether it may name something that only a running tree has.
pub fn is_local(tree: &Numbered<'_>, expression: &Expression) -> bool {
    let (header, written) = (&tree.syntax.header, expression.body.written());
    let bindings = expression.names.iter().filter_map(|name| match name {
        Name::Binding(_, _, typed) => Some(&typed.name),
        Name::Untyped(name) | Name::OutOfScope(name) => Some(name),
        Name::Parameter(_) => None,
    });
    let declared = header.parameters.iter().chain([&header.context]).map(|it| &it.name);
    let words = words(written.iter().map(|it| &it.tokens));
    // A macro can name what its call does not, and the other two would leave the wrong function.
    let is_opaque =
        |it: &TokenTree| is_punct(it, '!') || is_punct(it, '?') || is_word(it, "return");
    declared.chain(bindings).any(|name| words.contains(&spelling(name)))
        || written.iter().any(|it| contains(&it.tokens, &is_opaque))
}

/// Calls that tell a blueprint which of its actions are trees.
pub fn trees(tree: &Numbered<'_>, support: &TokenStream) -> TokenStream {
    let mut by_type = BTreeMap::new();
    for (row, node) in (0u16..).zip(&tree.nodes) {
        if let (Op::Run { has_ports: false, .. }, Some(ty)) = (&node.op, &node.code.stored) {
            by_type.entry(ty.to_string()).or_insert((ty, Vec::new())).1.push(row);
        }
    }
    let calls = by_type.values().map(|(ty, rows)| {
        quote!(.with_trees(&[#(#rows),*], {
            #[allow(unused_imports)]
            use #support::{AsAction as _, AsTree as _};
            #[allow(warnings, clippy::all, clippy::pedantic)]
            let __is_tree = (&&&::core::marker::PhantomData::<#ty>).is_tree();
            __is_tree
        }))
    });
    calls.collect()
}
