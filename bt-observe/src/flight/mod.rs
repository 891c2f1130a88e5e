//! Streaming a run to a file.

mod output;
mod recorder;
mod rotation;
mod writer;

pub use recorder::FlightRecorder;
