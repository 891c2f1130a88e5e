//! What a model knows of the keys of trees from XML.
//!
//! The macro writes down what each node does with keys (`table`). A search or a rehearsal picks the
//! keys that are worth following (`plan`), keeps what is known of them beside the tree's state
//! (`ring`), and runs scripts on that (`evaluate`), with the keys' own `types`.

mod evaluate;
mod plan;
mod ring;
mod table;
mod types;

pub use self::plan::{Plan, Wanted};
pub use self::ring::Keyring;
pub use self::table::{KEPT_STAGES, Key, KeyTable, Keys, Known, Ports, Source, Term};
