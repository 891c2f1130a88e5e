//! One tick of a trace, and how it is put together.

mod detail;
mod draft;
mod finished;

pub use detail::Decision;
pub(super) use detail::Detail;
pub(super) use draft::Draft;
#[cfg(feature = "serde")]
pub(super) use draft::push_sparingly;
pub use finished::Tick;
