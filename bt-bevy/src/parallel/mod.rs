//! Trees that reach only their own entity, and so are ticked side by side.

mod behavior;
mod changes;
mod hooks;
mod reach;
mod tick;
#[cfg(feature = "live")]
mod watched;

pub use behavior::ParallelBehavior;
pub use reach::OwnData;
pub(crate) use tick::{recipients, tick_all};
#[cfg(feature = "live")]
pub(crate) use watched::Watched;
