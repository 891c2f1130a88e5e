//! The entry points of pleach's macros.
//!
//! Depend on `pleach`, which re-exports and documents them.

#![forbid(unsafe_code)]
#![allow(missing_docs)]

use pleach_codegen::{Language, compile};
use proc_macro::TokenStream;

#[proc_macro]
pub fn tree(input: TokenStream) -> TokenStream {
    compile(input.into(), Language::Tree).into()
}

#[proc_macro]
pub fn logic(input: TokenStream) -> TokenStream {
    compile(input.into(), Language::Logic).into()
}
