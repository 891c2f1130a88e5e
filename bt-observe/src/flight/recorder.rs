use core::fmt::{self, Debug, Display};
use std::io::{self, Write};
use std::path::Path;

use pleach_runtime::observe::{Event, Observed, Observer, Step};
use pleach_runtime::shape::{NodeId, Shape};
use pleach_runtime::{Action, Tree};

use super::output::{Destination, Output};
use super::rotation::{Limits, Rotation};
use super::writer::Writer;
use crate::annotated::Annotated;
use crate::feed::{self, Feed};
use crate::forward_reports;

/// How far the disk may fall behind: a million events.
const BUFFER_BYTES: usize = 4 << 20;

/// An [`Observer`] that streams to a file as the run goes, for reading after a crash.
///
/// Other threads write twenty times a second and sync twice, so a tick never waits. Ticks that
/// the disk cannot take are dropped, and leave a [gap](crate::Trace::gaps). Dropping the
/// recorder waits for the rest to be written. [`Trace::open`](crate::Trace::open) and the
/// command `pleach` read the file, even while it grows.
///
/// It can be handed several trees, or a mission that is reloaded. Each tree and each version has its
/// own tick numbers, and [`Trace::open_all`](crate::Trace::open_all) gives a trace for each.
///
/// With 201 active nodes at 1 kHz, a release build on a shared 2-core AMD EPYC wrote 5 MB a second
/// and took 14 MB of memory. `kill -9` lost the last 20 to 48 ms in five tries, and opening 205 MB of
/// files took 135 MB. `cargo bench --features json --bench recording` times the tick.
///
/// ```no_run
/// use pleach::observe::{FlightRecorder, Trace};
/// use pleach::{Status, tree};
///
/// tree! {
///     tree Count(count: &mut u32) { Repeat(1000) { do *count += 1 } }
/// }
///
/// let (mut tree, mut count) = (Count::new(), 0);
/// let mut recorder = FlightRecorder::create("run.jsonl")?;
/// while tree.tick_observed(&mut count, &mut recorder) == Status::Running {}
/// recorder.finish()?;
///
/// assert_eq!(Trace::open("run.jsonl")?.ticks().len(), 1000);
/// # std::io::Result::Ok(())
/// ```
pub struct FlightRecorder {
    // First, since dropping it is what tells the writer to finish.
    feed: Feed,
    writer: Writer,
}

impl FlightRecorder {
    /// Records to `path`, as [`rotating`](Self::rotating) does, but keeps 256 MiB in all: four full
    /// files of 64 MiB, or up to 32 smaller ones.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let limits = Limits { file_bytes: 64 << 20, files: 32, total_bytes: 256 << 20 };
        Self::start(Rotation::open(path.as_ref(), limits)?)
    }

    /// Records to `path`, keeping at most `files` files (and at least one) of at most `bytes` each.
    ///
    /// When `run.jsonl` is full it becomes `run.1.jsonl`, which becomes `run.2.jsonl`, and so on.
    /// A file left by an earlier run moves aside likewise, and so does this run's when the recorder
    /// is first handed a tree of another name. A file takes at least one tick, however large. A name
    /// that is taken by anything but this recording is passed over.
    ///
    /// The oldest file goes first, but the end of a run that went wrong outlives a loop of restarts.
    /// A panic counts for more than a root that failed, and that for more than being killed.
    ///
    /// # Errors
    ///
    /// If the file cannot be made, or [another recorder](io::ErrorKind::ResourceBusy) has the path.
    pub fn rotating(path: impl AsRef<Path>, bytes: u64, files: usize) -> io::Result<Self> {
        let limits = Limits { file_bytes: bytes, files, total_bytes: u64::MAX };
        Self::start(Rotation::open(path.as_ref(), limits)?)
    }

    /// Records to anything else, such as a socket or a serial port.
    pub fn from_writer(writer: impl Write + Send + 'static) -> io::Result<Self> {
        Self::start(Output::new(writer))
    }

    fn start(destination: impl Destination) -> io::Result<Self> {
        let (feed, drain) = feed::channel(BUFFER_BYTES);
        Ok(Self { feed, writer: Writer::spawn(drain, destination)? })
    }

    /// As [`Recorder::annotate`](crate::Recorder::annotate).
    pub fn annotate(&mut self, name: impl Display, value: impl Display) {
        self.feed.annotate(&name, &value);
    }

    /// As [`Recorder::record_with`](crate::Recorder::record_with).
    pub fn record_with<C: ?Sized>(
        &mut self,
        tree: impl Tree<C>,
        after_tick: impl FnMut(&mut Self, &C),
    ) -> impl Action<C> {
        Annotated { observed: Observed::new(tree, self), after_tick }
    }

    /// How many ticks have been dropped so far, because the disk was too slow or refused them.
    pub fn dropped(&self) -> u64 {
        self.feed.dropped() + self.writer.dropped()
    }

    /// Waits for the rest to be written, and for a file to reach the disk. Dropping the recorder
    /// does the same, but cannot report an error.
    ///
    /// # Errors
    ///
    /// The first error in writing, if there was one. Recording went on after it where it could.
    pub fn finish(self) -> io::Result<()> {
        let Self { feed, mut writer } = self;
        drop(feed);
        writer.join()
    }
}

impl Observer for FlightRecorder {
    forward_reports!(feed);
    forward_reports! { feed:
        fn begin(shape: &'static Shape, step: Step);
        fn event(node: NodeId, event: Event);
        fn end();
    }
}

impl Debug for FlightRecorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FlightRecorder")
            .field("last_tick", &self.feed.last_tick())
            .field("dropped", &self.dropped())
            .finish_non_exhaustive()
    }
}
