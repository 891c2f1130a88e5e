//! A plan to tokens. Nothing here can fail, and nothing here knows a kind of node.

/// `quote!`, with locals that the user's expressions cannot see.
macro_rules! code {
    ($($tokens:tt)*) => { quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*) };
}

mod api;
mod context;
mod derives;
mod drawing;
mod emitter;
mod enums;
mod events;
#[cfg(feature = "xml")]
mod facade;
mod functions;
mod hints;
mod identity;
mod layout;
mod listening;
mod names;
mod outlook;
mod records;
mod save;
mod shape;
mod spans;
mod standard;
mod states;
mod subtree;
mod user_code;

use proc_macro2::TokenStream;
use quote::quote_spanned;

use self::emitter::Emitter;
#[cfg(feature = "xml")]
pub use self::facade::facade;
pub use self::names::part;
use crate::errors::Warning;
use crate::plan::Plan;

/// In the order in which it is read: the struct, its states, `tick` and what that calls, the user's
/// expressions, and then what all trees have.
pub fn emit(plan: &Plan<'_>, warnings: &[Warning], was_repaired: bool) -> TokenStream {
    let (emitter, attributes) = (Emitter::new(plan), &plan.header.attributes);
    let types = emitter.enums().chain(emitter.records()).chain(emitter.subtree_aliases());
    let (tree, private, on_all) = (emitter.tree_struct(), &emitter.private, &attributes.on_all);
    let (functions, user_code) = (emitter.functions(), emitter.user_code());
    let (api, derives) = (emitter.api(), emitter.derives());

    let allow_own_name = attributes.deprecated.then(|| code!(#[allow(deprecated)]));
    let allow_leftovers = was_repaired.then(|| code!(#[allow(unused)]));
    let warnings = warnings.iter().map(warning);
    code! {
        #tree
        #(#on_all #types)*
        #on_all #allow_own_name #allow_leftovers
        #[allow(clippy::ptr_arg, clippy::unnested_or_patterns, clippy::too_many_arguments, clippy::self_named_constructors, clippy::unit_arg, clippy::used_underscore_binding)]
        const _: () = {
            use #private as __pleach;
            const _: () = { #functions };
            #user_code
            const _: () = { use __pleach::shadows::*; #api #derives };
        };
        #(#on_all const _: () = #warnings;)*
    }
}

/// Stable Rust lets a macro warn only through a lint, and this one carries a message.
fn warning(Warning { span, message }: &Warning) -> TokenStream {
    let used = quote_spanned!(*span=> DEAD_BRANCH);
    code!({ #[deprecated(note = #message)] const DEAD_BRANCH: () = (); #used })
}
