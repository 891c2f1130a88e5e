//! Saving trees, and loading them after they were edited.
//!
//! A tree is saved by deriving `Serialize` and `Deserialize`. This module has what else that may
//! need: [`OrIdle`] for a save file that must load whatever became of its trees, and [`Afresh`] for
//! actions that cannot be saved.

#![allow(
    clippy::result_large_err,
    clippy::large_enum_variant,
    reason = "a refusal has no allocator"
)]

#[allow(missing_docs)]
mod afresh;
mod blackboard;
mod check;
mod draft;
mod format_1;
mod format_2;
mod frame;
#[allow(missing_docs)]
#[cfg(feature = "xml")]
mod keys;
#[allow(missing_docs)]
mod layout;
#[allow(missing_docs)]
mod loader;
mod matching;
#[allow(missing_docs)]
mod named;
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
#[cfg(feature = "xml")]
pub(crate) use self::afresh::is_afresh;
pub(crate) use self::layout::Saving;
pub use self::or_idle::OrIdle;
pub use self::refusal::Refusal;

/// What generated code calls.
#[doc(hidden)]
pub mod private {
    pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub use super::afresh::never_loaded;
    #[cfg(feature = "xml")]
    pub use super::keys::{Home, Users};
    pub use super::layout::{Layout, Local, Settings};
    pub use super::loader::{DeserializeTree, LoadKeys, LoadLane, Loader};
    pub use super::named::{Named, One, SaveFields, Source};
    pub use super::plain::Blank;
    pub use super::read::load_tree;
    pub use super::saver::{Output, SaveKeys, SaveLane, Saver, SerializeTree};
    pub use super::write::{save_tree, save_tree_and_keys};
}
