//! The compiler behind pleach's macros.
//!
//! It has no stable API. Depend on `pleach`, which re-exports and documents the macros.

#![forbid(unsafe_code)]
#![allow(missing_docs)]

mod check;
mod compile;
mod emit;
mod errors;
mod model;
mod parse;
mod plan;
mod resolve;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;
#[cfg(feature = "xml")]
pub mod xml;

pub use self::compile::compile;
pub use self::parse::Language;
