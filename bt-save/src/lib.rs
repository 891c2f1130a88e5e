//! Saving trees, and loading them after they were edited.
//!
//! A tree is saved by deriving `Serialize` and `Deserialize`. This module has what else that may
//! need: [`OrRestart`] and [`OrIdle`] for a save file that must load whatever became of its trees, and
//! [`Afresh`] for actions that cannot be saved.

#![no_std]
#![forbid(unsafe_code)]
#![allow(
    clippy::result_large_err,
    clippy::large_enum_variant,
    reason = "a refusal has no allocator"
)]
// Without serde only matching is left, which uses part of what describes a tree.
#![cfg_attr(not(feature = "serde"), allow(dead_code, rustdoc::broken_intra_doc_links))]

#[allow(missing_docs)]
mod counts;
#[allow(missing_docs)]
mod layout;
#[allow(missing_docs)]
mod matching;
#[allow(missing_docs)]
mod node;
#[allow(missing_docs)]
mod point;
#[allow(missing_docs)]
mod purpose;
mod refusal;
mod room;

pub use self::refusal::{Refusal, RefusalKind};

#[cfg(feature = "serde")]
#[allow(missing_docs)]
mod afresh;
#[cfg(feature = "serde")]
mod check;
#[cfg(feature = "serde")]
mod draft;
#[cfg(feature = "serde")]
mod entries;
#[cfg(feature = "erased")]
#[allow(missing_docs)]
mod erased;
#[cfg(feature = "serde")]
mod fallback;
#[cfg(feature = "serde")]
mod format_1;
#[cfg(feature = "serde")]
mod frame;
#[cfg(feature = "serde")]
#[allow(missing_docs)]
mod keys;
#[cfg(feature = "serde")]
#[allow(missing_docs)]
mod loader;
#[cfg(feature = "serde")]
#[allow(missing_docs)]
mod named;
#[cfg(feature = "serde")]
mod parallel;
#[cfg(feature = "serde")]
#[allow(missing_docs)]
mod plain;
#[cfg(feature = "serde")]
#[allow(missing_docs)]
mod read;
#[cfg(feature = "serde")]
mod recover;
#[cfg(feature = "serde")]
mod restart;
#[cfg(feature = "serde")]
#[allow(missing_docs)]
mod saver;
#[cfg(feature = "serde")]
mod store;
#[cfg(feature = "serde")]
#[allow(missing_docs)]
mod write;

#[cfg(feature = "serde")]
pub use self::{afresh::Afresh, fallback::OrIdle, fallback::OrRestart};

/// What generated code and the other packages of pleach call.
#[doc(hidden)]
pub mod private {
    pub use super::counts::Parallel;
    pub use super::layout::{Facts, HasLayout, Keeper, Layout, Link, Local, Order, Positions};
    pub use super::matching::{Matches, Outline, Record};
    pub use super::node::Node;
    pub use super::point::Point;
    pub use super::purpose::Purpose;
    pub use super::refusal::refusal;
    #[cfg(feature = "serde")]
    pub use {
        super::afresh::{is_afresh, never_loaded},
        super::keys::{Cell, Home, Users},
        super::loader::{DeserializeTree, LoadKeys, LoadLane, Loader, MachineOf},
        super::named::{Named, One, SaveFields, Source},
        super::plain::{Blank, Plain, Words},
        super::read::load_tree,
        super::saver::{Output, SaveKeys, SaveLane, Saver, SerializeTree},
        super::write::{save_tree, save_tree_and_keys},
        serde::{Deserialize, Deserializer, Serialize, Serializer},
    };
    #[cfg(feature = "erased")]
    pub use {super::erased::*, super::loader::Request};
}
