//! Trees that reach the whole world, and so are ticked one at a time.

mod batch;
mod behavior;
mod desk;
mod link;
mod mind;
mod queries;
mod reach;
mod rows;
mod tick;
mod watch;
#[cfg(feature = "live")]
pub(crate) mod watched;

pub use behavior::Behavior;
pub use link::WholeWorld;
#[cfg(feature = "serde")]
pub(crate) use mind::Mind;
pub(crate) use tick::tick_all;
