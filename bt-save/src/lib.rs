//! Saving trees, and loading them after they were edited.
//!
//! A tree is saved by deriving `Serialize` and `Deserialize`. This module has what else that may
//! need: [`OrIdle`] for a save file that must load whatever became of its trees, and [`Afresh`] for
//! actions that cannot be saved.

#![no_std]
#![forbid(unsafe_code)]
#![allow(
    clippy::result_large_err,
    clippy::large_enum_variant,
    reason = "a refusal has no allocator"
)]

#[allow(missing_docs)]
mod afresh;
mod check;
mod draft;
mod format_1;
mod format_2;
mod frame;
#[allow(missing_docs)]
mod keys;
#[allow(missing_docs)]
mod layout;
#[allow(missing_docs)]
mod loader;
mod matching;
#[allow(missing_docs)]
mod named;
mod node;
mod or_idle;
mod parallel;
#[allow(missing_docs)]
mod plain;
#[allow(missing_docs)]
mod point;
#[allow(missing_docs)]
mod read;
mod recover;
mod refusal;
mod room;
#[allow(missing_docs)]
mod saver;
mod text;
mod version;
#[allow(missing_docs)]
mod write;

pub use self::afresh::Afresh;
pub use self::or_idle::OrIdle;
pub use self::refusal::Refusal;

/// What generated code calls.
#[doc(hidden)]
pub mod private {
    pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub use super::afresh::{is_afresh, never_loaded};
    pub use super::keys::{Cell, Home, Users};
    pub use super::layout::{HasLayout, Layout, Link, Local, Settings};
    pub use super::loader::{DeserializeTree, LoadKeys, LoadLane, Loader};
    pub use super::named::{Named, One, SaveFields, Source};
    pub use super::plain::{Blank, Plain, Words};
    pub use super::read::load_tree;
    pub use super::saver::{Output, SaveKeys, SaveLane, Saver, SerializeTree};
    pub use super::write::{save_tree, save_tree_and_keys};
}
