//! What pleach's nodes mean.
//!
//! ```text
//! Tree --inline--> Tree --lower--> Machine
//! ```
//!
//! A [`Tree`](tree::Tree) is a list of nodes. [`inline`] puts subtrees in the places of their `use`s,
//! and [`lower`] turns the result into a [`Machine`](machine::Machine): states, variables, and
//! functions made of typed instructions. The compiler prints a machine as Rust, and the interpreter
//! runs one. Neither knows a kind of node.
//!
//! The user's Rust is not here. An instruction names it by its node and its [`Role`](tree::Role).
//!
//! This package has no stable API. Depend on `pleach`.

#![forbid(unsafe_code)]
#![allow(missing_docs)]

mod inline;
mod lower;
pub mod machine;
pub mod saving;
pub mod spelling;
pub mod tree;

pub use self::inline::{Inlined, Instance, Origin, inline};
pub use self::lower::{Options, lower};
