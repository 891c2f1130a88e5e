//! What the compiled trees and the interpreter both run on: a scripted world that logs each call,
//! and the actions and `@` nodes that live in it.

mod choices;
mod leaf;
mod play;
mod steer;
mod value;
mod world;

pub use leaf::Leaf;
pub use play::{Outcome, Play, Player, Round, Step, TIME_GRAIN};
pub use steer::{Brood, Steer};
pub use value::{Bound, Ledger, Tend, Token};
pub use world::{Actor, Blown, Call, World};

/// The names that the printed trees use.
#[allow(unused_imports, reason = "which are used depends on the seeds")]
pub mod prelude {
    pub use pleach::{Status, Wake, logic, tree};

    pub use super::world::{Stage, View};
    pub use super::{Leaf, Steer, Tend, Token, World};
    pub use crate::trees::{Pace, Style};
}

/// Serde for an enum of `crate::trees`, which the build script compiles without serde.
macro_rules! remote_enum {
    ($name:ident for $remote:literal { $($variant:ident),* }) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(remote = $remote)]
        enum $name { $($variant),* }
    };
}
use remote_enum;
