//! Text of the files as Rust.

use pleach_xml_reader::literal::{Literal, items};
use proc_macro2::TokenStream;
use quote::quote;

/// The runtime's `Literal` for this text.
pub fn tokens(text: &str) -> TokenStream {
    match Literal::of(text) {
        Literal::Truth(truth) => quote!(__xml::Literal::Truth(#text, #truth)),
        Literal::Whole(whole) => quote!(__xml::Literal::Whole(#text, #whole)),
        Literal::Real(real) => {
            let real = real_tokens(real);
            quote!(__xml::Literal::Real(#text, #real))
        }
        Literal::Text if text.contains(';') => {
            let items = items(text).map(tokens);
            quote!(__xml::Literal::List(#text, &[#(#items),*]))
        }
        Literal::Text => quote!(__xml::Literal::Text(#text)),
    }
}

/// By its bits, which can be infinite, and draw no lint for being near to pi.
pub fn real_tokens(real: f64) -> TokenStream {
    let bits = real.to_bits();
    quote!(const { __xml::f64::from_bits(#bits) })
}
