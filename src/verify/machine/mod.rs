//! Running the code that `#[derive(Model)]` generates.
//!
//! The compiler cuts a tree into *pieces*, each of which is an ordinary compiled tree whose context
//! is an [`Oracle`]. A piece in one place of use is a *part*. Parts call each other only through
//! the [`World`], which also answers their questions.

#![allow(missing_docs)]

mod blueprint;
#[cfg(feature = "xml")]
mod keys;
mod layout;
mod oracle;
mod stage;
mod stand_ins;
mod store;
mod world;

pub use self::blueprint::{Blueprint, Link, Modelled, Piece};
pub use self::layout::Layout;
pub use self::oracle::Oracle;
pub use self::stage::{Program, Stage};
pub use self::stand_ins::{Control, Leaf, Use};
pub use self::world::*;
