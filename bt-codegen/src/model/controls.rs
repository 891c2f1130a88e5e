//! The `@` nodes of a model. `pleach-verify` runs those that say they are exact.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use crate::plan::Numbered;
use crate::syntax::{Body, Name, Node, Op, Role};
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
    let header = &tree.syntax.header;
    let bindings = build.names.iter().filter_map(|name| match name {
        Name::Binding(_, _, typed) => Some(&typed.name),
        Name::Untyped(name) | Name::OutOfScope(name) => Some(name),
        Name::Parameter(_) => None,
    });
    let declared = header.parameters.iter().chain([&header.context]).map(|it| &it.name);
    let words = words(arguments.iter().copied());
    // A macro can name what its call does not, and the other two would leave the wrong function.
    let is_opaque = |tokens: &&TokenStream| {
        contains(tokens, &|it| is_punct(it, '!') || is_punct(it, '?') || is_word(it, "return"))
    };
    let is_local = declared.chain(bindings).any(|name| words.contains(&spelling(name)));
    (!is_local && !arguments.iter().any(is_opaque)).then_some(arguments)
}
