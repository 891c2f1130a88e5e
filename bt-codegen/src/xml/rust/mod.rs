//! The model as Rust: a syntax tree for each of its trees, and the struct of keys that they share.

mod access;
mod definition;
mod doubts;
pub mod literal;
mod names;
mod nodes;
mod registration;
mod script;
mod steps;
mod store;
mod trees;
mod types;
mod wiring;

pub use self::trees::{Translation, faulty, translate};
