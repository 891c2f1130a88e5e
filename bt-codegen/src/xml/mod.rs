//! BehaviorTree.CPP's XML, as a third language in front of the same compiler.
//!
//! `read` turns files into the `model`, `keys` works out which keys there are, and `rust` gives
//! the rest of the compiler a syntax tree for each tree of the model.

mod command;
mod derive;
mod expand;
mod keys;
mod limits;
mod lints;
mod literal;
mod mapping;
mod model;
mod names;
mod project;
mod read;
mod report;
mod rust;
mod scaffold;
mod script;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod text;

pub use self::command::Survey;
pub use self::derive::derive_node;
pub use self::expand::compile;
pub use self::read::{Disk, Files};
pub use self::report::Severity;
pub use self::table::Table;
