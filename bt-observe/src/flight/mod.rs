//! Streaming a run to a file.

mod lock;
mod output;
mod recorder;
mod retention;
mod rotation;
mod syncer;
mod writer;

pub use recorder::FlightRecorder;
