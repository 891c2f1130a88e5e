//! Saving and loading a tree whose nodes are known only while the program runs.
//!
//! Such a tree walks its own parts, as generated code does. The format is behind a `dyn`, since its
//! nodes are.

mod load;
mod save;

pub use self::load::{AnyLoader, AnyStore, load_any, load_any_or_refuse, load_any_or_restart};
pub use self::save::{AnySaver, save_any};
