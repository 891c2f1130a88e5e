//! BehaviorTree.CPP's XML, as a third language in front of the same compiler.
//!
//! `pleach-xml-reader` turns the files into trees and keys, and `rust` gives the rest of the compiler
//! a syntax tree for each of those trees.

mod derive;
mod expand;
mod mapping;
mod rust;
#[cfg(test)]
mod tests;

pub use pleach_xml_reader::read::Disk;

pub use self::derive::{derive_enum, derive_node};
pub use self::expand::compile;

fn type_text(ty: impl quote::ToTokens) -> String {
    crate::parse::source_text(&Vec::from_iter(ty.into_token_stream()))
}
