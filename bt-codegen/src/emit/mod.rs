//! A plan to tokens. Nothing here can fail, and nothing here knows a kind of node.

/// `quote!`, with locals that the user's expressions cannot see.
macro_rules! code {
    ($($tokens:tt)*) => {
        quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*)
    };
}

mod api;
mod blocks;
mod context;
mod derives;
mod emitter;
mod enums;
#[cfg(feature = "xml")]
mod facade;
mod functions;
mod hints;
mod layout;
mod records;
mod save;
mod shape;
mod spans;
mod standard;
mod subtree;
mod user_code;
mod values;

use proc_macro2::TokenStream;
use quote::quote_spanned;

use self::emitter::Emitter;
#[cfg(feature = "xml")]
pub use self::facade::facade;
use crate::errors::Warning;
use crate::plan::Plan;

/// All that precedes the user's expressions is the same whatever their text. To complete a word, an
/// editor expands the macro again with a marker at the cursor, and the two must line up that far.
pub fn emit(plan: &Plan<'_>, warnings: &[Warning], was_repaired: bool) -> TokenStream {
    let attributes = &plan.header.attributes;
    let library = attributes.library.clone().unwrap_or_else(|| code!(::pleach));
    let (outer, inner) =
        (Emitter::new(plan, code!(#library::__private)), Emitter::new(plan, code!(__pleach)));
    let (types, tree) =
        (outer.enums().chain(outer.records()).chain(outer.subtree_aliases()), outer.tree_struct());
    let (functions, user_code) = (inner.functions(), inner.user_code());
    let (api, subtree, derives) = (inner.api(), inner.subtree(), inner.derives());

    let on_all = &attributes.on_all;
    let allow_own_name = attributes.deprecated.then(|| code!(#[allow(deprecated)]));
    let allow_leftovers = was_repaired.then(|| code!(#[allow(unused)]));
    let warnings = warnings.iter().map(warning);
    code! {
        #(#on_all #types)*

        #on_all
        #allow_own_name
        #allow_leftovers
        #[allow(clippy::ptr_arg, clippy::unnested_or_patterns, clippy::too_many_arguments, clippy::used_underscore_binding)]
        const _: () = {
            use #library::__private as __pleach;
            const _: () = {
                use __pleach::shadows::*;
                #functions
            };
            #user_code
            const _: () = {
                use __pleach::shadows::*;
                #api
                #subtree
                #derives
            };
        };

        #tree

        #(#on_all const _: () = #warnings;)*
    }
}

/// Stable Rust lets a macro warn only through a lint, and this one carries a message.
fn warning(Warning { span, message }: &Warning) -> TokenStream {
    let used = quote_spanned!(*span=> DEAD_BRANCH);
    code!({
        #[deprecated(note = #message)]
        const DEAD_BRANCH: () = ();
        #used
    })
}
