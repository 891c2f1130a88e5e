//! The thread that takes ticks from a feed and writes them.

use alloc::collections::BTreeMap;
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
use std::time::{Instant, SystemTime};

use pleach_runtime::Status;
use pleach_runtime::shape::NodeId;

use super::output::Destination;
use crate::feed::{Batch, Drain, Ending};
use crate::json::stream::{Exit, Heading};
use crate::{Tick, Trace};

const PERIOD: Duration = Duration::from_millis(50);
/// A tick that takes this long is written as far as it has come, in case a watchdog kills it.
const STUCK_AFTER: Duration = Duration::from_millis(500);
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
    let (run, parts) = (name_for_a_run(), BTreeMap::new());
    let mut log = Log { destination, run, parts, exit: Exit::Clean, outcome: Ok(()) };
    let (mut busy_since, mut stuck) = (None, Vec::new());
    loop {
        match (drain.ending(), drain.take()) {
            (_, Some(batch)) => {
                dropped.fetch_add(log.write(&batch), Relaxed);
                busy_since = None;
            }
            (Some(ending), None) => return log.close(&ending),
            (None, None) => {
                busy_since = drain.is_behind().then(|| busy_since.unwrap_or_else(Instant::now));
                if busy_since.is_some_and(|since| since.elapsed() >= STUCK_AFTER)
                    && let Some(batch) = drain.unfinished().filter(|it| it.ticks != stuck)
                {
                    log.write(&batch);
                    stuck = batch.ticks;
                }
                thread::park_timeout(PERIOD);
            }
        }
    }
}

/// A destination, and how the run has gone so far.
struct Log<D> {
    destination: D,
    run: String,
    /// For each tree, its heading and the number of its last tick that is known to be written whole.
    parts: BTreeMap<usize, (Heading, u64)>,
    /// What the last tick would make it.
    exit: Exit,
    outcome: io::Result<()>,
}

impl<D: Destination> Log<D> {
    /// Gives the number of ticks that were lost.
    fn write(&mut self, batch: &Batch) -> usize {
        let (mut lines, mut lost_ticks) = (Vec::new(), 0);
        for ticks in batch.ticks.chunks(TICKS_PER_WRITE) {
            let (heading, written_until) = self.parts.entry(batch.tree).or_insert_with(|| {
                let tree = Trace::new(Some(batch.shape), Vec::new());
                (Heading { run: self.run.clone(), part: batch.tree, tree }, 0)
            });
            lines.clear();
            heading.push_ticks(&mut lines, ticks);
            let (mut lost, last) = (&lines[..], &ticks[ticks.len() - 1]);
            let written = self.destination.write(heading, &mut lost);
            *written_until = if written.is_ok() && !last.is_stuck() { last.number() } else { 0 };
            self.exit = exit_after(last);
            self.note(written);
            lost_ticks += lost.iter().filter(|&&byte| byte == b'\n').count();
        }
        lost_ticks
    }

    fn close(mut self, ending: &Ending) -> io::Result<()> {
        for (tree, &last_tick) in ending.last_ticks.iter().enumerate() {
            if let Some((heading, _)) = self.parts.get(&tree).filter(|it| it.1 < last_tick) {
                let (line, to) = (heading.final_gap(last_tick), &mut self.destination);
                let written = (to.write(heading, &mut &*line))
                    .or_else(|_| to.make_room().and_then(|()| to.write(heading, &mut &*line)));
                self.note(written);
                self.exit = self.exit.max(Exit::Dirty);
            }
        }
        let closed = self.destination.close(if ending.panicked { Exit::Panic } else { self.exit });
        self.outcome.and(closed)
    }

    fn note(&mut self, outcome: io::Result<()>) {
        if self.outcome.is_ok() {
            self.outcome = outcome;
        }
    }
}

fn exit_after(last: &Tick) -> Exit {
    match (last.crashed_at(), last.status(NodeId::new(0))) {
        (Some(_), _) if last.is_stuck() => Exit::Dirty,
        (Some(_), _) => Exit::Panic,
        (None, Some(Status::Failure)) => Exit::Fault,
        (None, _) => Exit::Clean,
    }
}

/// Random, since a robot's clock may read the same at every start.
fn name_for_a_run() -> String {
    format!("{:016x}", RandomState::new().hash_one(SystemTime::now()))
}
