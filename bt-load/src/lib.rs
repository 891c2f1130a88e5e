//! Loads trees from BehaviorTree.CPP's XML while a program runs.
//!
//! ```text
//! files --reader--> ops --inline, lower--> machine --> Program --+
//!                    \--link, with a Catalog--> jobs and parts --+--> Mission --> LoadedTree
//! ```
//!
//! The reader and `lower` are the compiler's, so a file means the same either way. Where the compiler
//! prints Rust and leaves the types to rustc, `link` checks them and makes data, which `run` follows.
//! `save` shows a tree to `pleach-save` as if it were compiled, so saving and reloading have the same rules too.
//!
//! Depend on `pleach`, which re-exports what is public here.

#![forbid(unsafe_code)]

mod access;
mod catalog;
mod error;
mod intern;
mod link;
mod mission;
mod mode;
#[cfg(feature = "verify")]
mod model;
mod ports;
mod prompt;
mod registration;
mod run;
mod save;
mod tree;
mod types;
#[cfg(feature = "watch")]
mod watch;

pub use self::error::{KeyError, LoadError, Mistake};
pub use self::mission::Mission;
pub use self::mode::{Borrowing, Borrows, Cx, Local, Mode, Standard, Storable};
pub use self::ports::Loadable;
pub use self::run::Usable;
pub use self::tree::LoadedTree;
#[cfg(feature = "watch")]
pub use self::watch::{WatchError, Watcher};
#[doc(hidden)]
pub use self::{catalog::Catalog, registration::Registrar};
pub use pleach_save::{Refusal, RefusalKind};
