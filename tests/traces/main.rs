//! Drawing trees, recording what they do, and reading the recordings.

#![cfg(feature = "std")]

mod causes;
#[cfg(all(feature = "firmware", feature = "json"))]
mod compact;
mod crashes;
mod drawings;
#[cfg(feature = "json")]
mod flight;
mod hostile;
mod interrupted;
#[cfg(feature = "serde")]
mod json;
#[cfg(feature = "live")]
mod live;
#[cfg(feature = "json")]
mod loading;
mod page;
mod reasons;
mod recorder;
#[cfg(feature = "json")]
mod restarts;
mod rover;
#[cfg(feature = "json")]
mod streams;
mod terminal;
#[cfg(feature = "tracing")]
mod tracer;
mod values;
