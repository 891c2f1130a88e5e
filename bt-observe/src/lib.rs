//! Drawings, recorders and traces for pleach's behaviour trees.
//!
//! Depend on `pleach`, which has all of this in its modules `draw` and `observe`.
//!
//! A recorder writes what it hears to a `tape` of words, which is cheap enough for a tick. Later, or
//! on another thread at the end of a `feed`, the words become the ticks of a `Trace`. The modules
//! `terminal`, `page` and `json` print a trace.
//!
//! Every user builds this package, and few print a trace. So the functions that read a tape and print
//! it are `#[inline]`, from the public ones down: rustc then compiles them only where they are used.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(feature = "alloc")]
#[allow(missing_docs)]
mod annotated;
#[cfg(feature = "compact")]
mod compact;
pub mod draw;
#[cfg(any(feature = "std", feature = "tracing"))]
mod explain;
#[cfg(feature = "feed")]
#[allow(missing_docs)]
mod feed;
#[cfg(feature = "json")]
mod flight;
#[cfg(feature = "alloc")]
mod forward;
#[cfg(all(feature = "alloc", feature = "serde"))]
mod json;
mod last_failure;
#[cfg(any(feature = "alloc", feature = "compact", feature = "tracing"))]
mod mark;
#[cfg(feature = "alloc")]
#[allow(missing_docs)]
mod page;
mod printable;
#[cfg(feature = "alloc")]
mod recorder;
#[cfg(feature = "json")]
#[allow(missing_docs)]
mod recording;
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

#[cfg(feature = "compact")]
pub use self::compact::CompactRecorder;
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

/// What pleach's other packages build on. It may change in any release.
#[doc(hidden)]
pub mod private {
    pub use crate::printable::Printable;
    #[cfg(feature = "alloc")]
    pub use crate::trace::without_layout;
    #[cfg(feature = "feed")]
    pub use crate::{annotated::Annotated, feed::*, page::Data};
    #[cfg(feature = "json")]
    pub use crate::{
        json::stream::Exit,
        recording::{Part, Recording},
    };
}
