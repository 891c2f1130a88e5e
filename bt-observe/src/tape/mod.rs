//! A recording as a stream of 32-bit words.
//!
//! Events and text share the one stream, so that dropping an old tick is only overwriting it.

mod read;
mod ring;
mod suspects;
pub(super) mod word;
mod write;

#[cfg(feature = "feed")]
pub(super) use read::Reader;
pub(super) use read::replay;
pub(super) use ring::Ring;
#[cfg(feature = "json")]
pub(super) use suspects::Outline;
pub(super) use write::Tape;
