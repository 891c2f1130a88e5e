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

#[cfg(feature = "xml")]
#[proc_macro_derive(XmlNode, attributes(input, output, inout, ports, xml))]
pub fn xml_node(input: TokenStream) -> TokenStream {
    pleach_codegen::xml::derive_node(input.into()).into()
}

#[cfg(feature = "xml")]
#[proc_macro_derive(XmlEnum, attributes(xml))]
pub fn xml_enum(input: TokenStream) -> TokenStream {
    pleach_codegen::xml::derive_enum(input.into()).into()
}

#[cfg(feature = "xml")]
#[proc_macro]
pub fn xml_tree(input: TokenStream) -> TokenStream {
    pleach_codegen::xml::compile(input.into(), &pleach_codegen::xml::Disk::Manifest).into()
}
