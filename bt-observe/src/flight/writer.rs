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

use super::output::Destination;
use crate::Trace;
use crate::feed::{Batch, Drain};
use crate::json::stream::{heading, push_line};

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

fn run(
    mut drain: Drain,
    mut destination: impl Destination,
    dropped: &AtomicUsize,
) -> io::Result<()> {
    let (mut outcome, mut lines) = (Ok(()), Vec::new());
    loop {
        let was_closed = drain.is_closed();
        let Some(Batch { shape, fresh, ticks }) = drain.take() else {
            if was_closed {
                return outcome;
            }
            thread::park_timeout(PERIOD);
            continue;
        };
        if fresh {
            destination.begin(heading(&Trace::new(Some(shape), Vec::new()), &name_for_a_run()));
        }
        for ticks in ticks.chunks(TICKS_PER_WRITE) {
            lines.clear();
            ticks.iter().for_each(|tick| push_line(&mut lines, tick));
            let mut lost = &lines[..];
            outcome = outcome.and(destination.write(&mut lost));
            dropped.fetch_add(lost.iter().filter(|&&byte| byte == b'\n').count(), Relaxed);
        }
    }
}

/// Random, since a robot's clock may read the same at every start.
fn name_for_a_run() -> String {
    format!("{:016x}", RandomState::new().hash_one(SystemTime::now()))
}
