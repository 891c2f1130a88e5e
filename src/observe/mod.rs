//! Hearing what a tree does, node by node, and reading it afterwards.
//!
//! `tick_observed` is `tick` with an [`Observer`]. These come ready-made:
//!
//! | Observer | Feature | Does |
//! | --- | --- | --- |
//! | [`LastFailure`] | none | Says why the root failed |
//! | `Recorder` | `alloc` | Gives a `Trace`, to print, save, or open in a browser |
//! | `FlightRecorder` | `json` | Streams to a file as the run goes |
//! | `live::Watcher` | `live` | Shows the run in a browser as it goes |
//! | `Tracer` | `tracing` | Logs |

#[cfg(feature = "alloc")]
mod annotated;
#[cfg(any(feature = "std", feature = "tracing"))]
mod explain;
#[cfg(any(feature = "json", feature = "live"))]
mod feed;
#[cfg(feature = "json")]
mod flight;
#[cfg(feature = "alloc")]
mod forward;
#[cfg(all(feature = "alloc", feature = "serde"))]
mod json;
mod last_failure;
#[cfg(feature = "live")]
pub mod live;
#[cfg(any(feature = "alloc", feature = "tracing"))]
mod mark;
#[cfg(feature = "alloc")]
mod page;
#[cfg(feature = "alloc")]
mod recorder;
#[cfg(feature = "alloc")]
mod tape;
#[cfg(feature = "std")]
mod terminal;
#[cfg(feature = "alloc")]
mod tick;
#[cfg(feature = "alloc")]
mod trace;
#[cfg(feature = "tracing")]
mod tracer;

pub use pleach_runtime::observe::{Cause, Description, Event, Observed, Observer, Step};

#[cfg(feature = "json")]
pub use self::flight::FlightRecorder;
pub use self::last_failure::{Failure, LastFailure};
#[cfg(feature = "std")]
pub use self::terminal::{Timeline, TreeView};
#[cfg(feature = "tracing")]
pub use self::tracer::Tracer;
#[cfg(feature = "alloc")]
pub use self::{
    recorder::Recorder,
    tick::{Decision, Tick},
    trace::{Trace, TracedNode},
};
