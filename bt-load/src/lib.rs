//! Loads trees from BehaviorTree.CPP's XML while a program runs.
//!
//! ```text
//! files --reader--> ops --inline, lower--> machine --> Program --+
//!                    \--link, with a Catalog--> jobs and parts --+--> Mission --> LoadedTree
//! ```
//!
//! The reader and `lower` are the compiler's, so a file means the same either way. Where the compiler
//! prints Rust and leaves the types to rustc, `link` checks them and makes data, which `run` follows.
//!
//! Depend on `pleach`, which re-exports what is public here.

#![forbid(unsafe_code)]

mod catalog;
mod error;
mod intern;
mod link;
mod mission;
#[cfg(feature = "verify")]
mod model;
mod ports;
mod reload;
mod run;
mod tree;
mod types;
#[cfg(feature = "watch")]
mod watch;

#[doc(hidden)]
pub use self::catalog::Catalog;
pub use self::error::{KeyError, LoadError, Mistake};
pub use self::mission::Mission;
pub use self::ports::Loadable;
pub use self::run::Usable;
pub use self::tree::LoadedTree;
#[cfg(feature = "watch")]
pub use self::watch::{WatchError, Watcher};
pub use pleach_save::{Refusal, RefusalKind};
