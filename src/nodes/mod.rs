//! Ready-made `@` nodes. They need neither `std` nor an allocator.
//!
//! | Node | Does |
//! | --- | --- |
//! | [`Recovery`] | Runs a task, and after each failure a recovery and the task again |
//! | [`RoundRobin`] | Tries its children in turn, from where its last run ended |
//! | [`Pipeline`] | Goes on ticking earlier stages beside later ones |
//! | [`Throttle`] | Lets its child rest for a period after each success |
//! | [`ShuffledSequence`], [`ShuffledFallback`] | Take their children in a random order |
//!
//! ```
//! use pleach::nodes::{Recovery, RoundRobin};
//! use pleach::{Status, tree};
//!
//! struct Door { locked: bool, stuck: bool }
//!
//! tree! {
//!     tree Open(door: &mut Door) {
//!         @Recovery(2) {
//!             if !door.locked && !door.stuck,
//!             @RoundRobin { do door.locked = false, do door.stuck = false },
//!         }
//!     }
//! }
//!
//! assert_eq!(Open::new().tick(&mut Door { locked: true, stuck: true }), Status::Success);
//! ```
//!
//! A tree that has them can still be cloned, compared, hashed and, with the feature `serde`, saved.

#[cfg(feature = "verify")]
mod modelled;
mod pipeline;
mod recovery;
mod round_robin;
mod shuffled;
mod throttle;

pub use self::pipeline::Pipeline;
pub use self::recovery::Recovery;
pub use self::round_robin::RoundRobin;
pub use self::shuffled::{ShuffledFallback, ShuffledSequence};
pub use self::throttle::Throttle;
