//! Reads BehaviorTree.CPP's XML into plain data, and finds its mistakes.
//!
//! ```text
//! files --read--> Project: trees of nodes --Keys::new--> keys and their types --lints--> Reports
//! ```
//!
//! A node's [`Kind`](model::Kind) says how it runs its children, and an
//! [`Operation`](operation::Operation) says what it does with keys. Nothing here knows Rust's syntax,
//! so the macro, the command and a running program can all use it.
//!
//! It has no stable API. Depend on `pleach`.

#![forbid(unsafe_code)]
#![allow(missing_docs)]

pub mod caption;
pub mod cpp;
pub mod effects;
pub mod keys;
pub mod limits;
pub mod lints;
pub mod literal;
pub mod model;
pub mod names;
pub mod nav2;
pub mod operation;
pub mod ops;
pub mod project;
pub mod read;
pub mod report;
pub mod script;
pub mod source;
pub mod survey;
#[cfg(test)]
mod tests;
