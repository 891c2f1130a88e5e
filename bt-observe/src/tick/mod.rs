//! One tick of a trace, and how it is put together.

mod detail;
mod draft;
mod finished;

pub use detail::Decision;
pub(super) use detail::Topic;
pub(super) use draft::Draft;
pub use finished::Tick;
