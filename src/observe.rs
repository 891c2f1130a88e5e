//! Hearing what a tree does, node by node, and reading it afterwards.
//!
//! `tick_observed` is `tick` with an [`Observer`]. These come ready-made:
//!
//! | Observer | Feature | Does |
//! | --- | --- | --- |
//! | [`LastFailure`] | none | Says why the root failed |
//! | `Recorder` | `alloc` | Gives a `Trace`, to print, save, or open in a browser |
//! | `FlightRecorder` | `json` | Streams to a file as the run goes |
//! | `CompactRecorder` | `firmware` | Writes a few bytes a tick, without an allocator |
//! | `live::Watcher` | `live` | Shows the run in a browser as it goes |
//! | `Tracer` | `tracing` | Logs |

#[cfg(feature = "live")]
#[doc(inline)]
pub use pleach_live as live;
#[cfg(feature = "firmware")]
pub use pleach_observe::CompactRecorder;
#[cfg(feature = "json")]
pub use pleach_observe::FlightRecorder;
#[cfg(feature = "tracing")]
pub use pleach_observe::Tracer;
#[cfg(feature = "alloc")]
pub use pleach_observe::{Decision, Recorder, Tick, Trace, TracedNode};
pub use pleach_observe::{Failure, LastFailure};
#[cfg(feature = "std")]
pub use pleach_observe::{Timeline, TreeView};
pub use pleach_runtime::observe::{Cause, Description, Event, Observed, Observer, Step};

#[cfg(feature = "live")]
impl live::Pause for crate::drive::Remote {
    fn set_paused(&self, paused: bool) {
        if paused { self.pause() } else { self.resume() }
    }

    fn is_paused(&self) -> bool {
        self.is_paused()
    }
}
