//! Streaming a run to a file.

mod copies;
mod lock;
mod output;
mod recorder;
mod retention;
mod rotation;
mod syncer;
mod writer;

pub use recorder::FlightRecorder;
pub(crate) use retention::Kept;
