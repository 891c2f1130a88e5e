//! Why the root failed, without an allocator.

mod failure;
mod observer;
mod text;

pub use failure::Failure;
pub use observer::LastFailure;
