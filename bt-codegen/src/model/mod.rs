//! `#[derive(Model)]`.

use proc_macro2::TokenStream;

use crate::plan::Numbered;

pub fn model(_: &Numbered<'_>, _is_faulty: bool) -> TokenStream {
    TokenStream::new()
}

/// The same for the tree that `header` declares, which is made of `trees`. Their root is the last.
#[cfg(feature = "xml")]
pub fn model_of_hidden(
    _header: &crate::syntax::Header,
    _trees: &[Numbered<'_>],
    _is_faulty: bool,
) -> TokenStream {
    TokenStream::new()
}
