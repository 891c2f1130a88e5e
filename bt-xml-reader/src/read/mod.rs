//! Files to the model of their trees.

mod builtin;
mod document;
mod files;
mod library;
mod link;
mod missions;
mod node;
mod palette;
mod ports;
mod remapping;

pub use self::builtin::Builtin;
pub use self::files::{Disk, Files};
pub use self::library::load;
pub use self::link::{link, main_tree};
pub use self::missions::{Mission, missions};
pub use self::node::tree;
pub use self::palette::{Category, DeclaredNode, DeclaredPort, Direction, Palette};
