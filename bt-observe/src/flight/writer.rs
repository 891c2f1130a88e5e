//! The thread that takes ticks from a feed and writes them.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;
use core::time::Duration;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use pleach_runtime::Status;
use pleach_runtime::shape::NodeId;

use super::output::Destination;
use crate::Trace;
use crate::feed::{Batch, Drain, Ending};
use crate::json::stream::{Heading, final_gap, push_lines};

const PERIOD: Duration = Duration::from_millis(50);
/// So that a full buffer is never in memory as text all at once.
const TICKS_PER_WRITE: usize = 256;

pub(super) struct Writer {
    thread: Option<JoinHandle<io::Result<()>>>,
    dropped: Arc<AtomicUsize>,
}

impl Writer {
    pub(super) fn spawn(drain: Drain, destination: impl Destination) -> io::Result<Self> {
        let dropped = Arc::<AtomicUsize>::default();
        let counter = dropped.clone();
        let builder = thread::Builder::new().name("pleach flight recorder".into());
        let thread = builder.spawn(move || run(drain, destination, &counter))?;
        Ok(Self { thread: Some(thread), dropped })
    }

    /// How many ticks the destination refused.
    pub(super) fn dropped(&self) -> u64 {
        self.dropped.load(Relaxed) as u64
    }

    /// The feed must be gone by now.
    pub(super) fn join(&mut self) -> io::Result<()> {
        let Some(thread) = self.thread.take() else { return Ok(()) };
        thread.thread().unpark();
        thread.join().unwrap_or_else(|_| Err(io::Error::other("the writer panicked")))
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        drop(self.join());
    }
}

fn run(mut drain: Drain, destination: impl Destination, dropped: &AtomicUsize) -> io::Result<()> {
    let mut log =
        Log { destination, heading: None, written_until: 0, is_well: true, outcome: Ok(()) };
    loop {
        match (drain.ending(), drain.take()) {
            (_, Some(batch)) => _ = dropped.fetch_add(log.write(&batch), Relaxed),
            (Some(ending), None) => return log.close(ending),
            (None, None) => thread::park_timeout(PERIOD),
        }
    }
}

/// A destination, and how the run has gone so far.
struct Log<D> {
    destination: D,
    heading: Option<Heading>,
    /// The number of the last tick that is known to be written whole.
    written_until: u64,
    /// The last tick neither crashed nor failed at the root.
    is_well: bool,
    outcome: io::Result<()>,
}

impl<D: Destination> Log<D> {
    /// Gives the number of ticks that were lost.
    fn write(&mut self, batch: &Batch) -> usize {
        if batch.fresh {
            self.end_run();
            let heading =
                Heading { run: name_for_a_run(), tree: Trace::new(Some(batch.shape), Vec::new()) };
            self.destination.begin(self.heading.insert(heading));
        }
        let (mut lines, mut lost_ticks) = (Vec::new(), 0);
        for ticks in batch.ticks.chunks(TICKS_PER_WRITE) {
            lines.clear();
            push_lines(&mut lines, ticks, self.heading.as_ref().map_or("", |it| &it.run));
            let (mut lost, last) = (&lines[..], &ticks[ticks.len() - 1]);
            let written = self.destination.write(&mut lost);
            self.written_until = if written.is_ok() { last.number() } else { 0 };
            self.is_well =
                last.crashed_at().is_none() && last.status(NodeId::new(0)) != Some(Status::Failure);
            self.note(written);
            lost_ticks += lost.iter().filter(|&&byte| byte == b'\n').count();
        }
        lost_ticks
    }

    fn close(mut self, Ending { last_tick, panicked }: Ending) -> io::Result<()> {
        let lacks_its_end = self.heading.is_some() && self.written_until < last_tick;
        if lacks_its_end {
            let (line, to) = (final_gap(last_tick), &mut self.destination);
            let written = (to.write(&mut line.as_bytes()))
                .or_else(|_| to.make_room().and_then(|()| to.write(&mut line.as_bytes())));
            self.note(written);
        }
        self.is_well &= !panicked && !lacks_its_end;
        self.end_run();
        self.outcome.and(self.destination.close())
    }

    fn end_run(&mut self) {
        if let Some(heading) = self.heading.take().filter(|_| self.is_well) {
            let marked = self.destination.end_well(&heading);
            self.note(marked);
        }
    }

    fn note(&mut self, outcome: io::Result<()>) {
        if self.outcome.is_ok() {
            self.outcome = outcome;
        }
    }
}

/// Random, since a robot's clock may read the same at every start.
fn name_for_a_run() -> String {
    format!("{:016x}", RandomState::new().hash_one(SystemTime::now()))
}
