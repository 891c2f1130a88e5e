//! Text of the files as Rust.

use pleach_xml_reader::literal::{Literal, is_list, items};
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
        Literal::Text if is_list(text) => {
            let items = items(text).into_iter().map(|text| item(&text));
            quote!(__xml::Literal::List(#text, &[#(#items),*]))
        }
        Literal::Text => quote!(__xml::Literal::Text(#text)),
    }
}

/// An item is no list, whatever it has in it.
pub fn item(text: &str) -> TokenStream {
    if is_list(text) { quote!(__xml::Literal::Text(#text)) } else { tokens(text) }
}

/// By its bits, which can be infinite, and draw no lint for being near to pi.
pub fn real_tokens(real: f64) -> TokenStream {
    let bits = real.to_bits();
    quote!(const { __xml::f64::from_bits(#bits) })
}
