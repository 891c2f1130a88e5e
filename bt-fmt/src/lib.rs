//! The formatter behind `pleach fmt`. It has no stable API.
//!
//! ```text
//! text --source--> tokens --find--> macro calls --parse--> layout --print--> text
//!                                                                     |
//!                                                 rustfmt <--embedded-+
//! ```
//!
//! Nodes are read by their general form, so a new kind of node needs no change here. The Rust in
//! them is laid out by rustfmt itself, from which only the spacing is taken: a saved tree knows its
//! leaves by their tokens, and must still load after formatting.

mod command;
mod comments;
mod embedded;
mod file;
mod find;
mod layout;
mod parse;
mod print;
mod respace;
mod rustfmt;
mod source;
#[cfg(test)]
mod tests;

pub use self::command::{Args, run};
