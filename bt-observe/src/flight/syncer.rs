//! Syncing against a loss of power. It can take seconds, which must not hold up the writing.

use core::time::Duration;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::{self, JoinHandle};

const PERIOD: Duration = Duration::from_millis(500);
/// How many new files may wait, each of them open.
const MOST_WAITING: usize = 16;

pub(super) struct Syncer {
    files: SyncSender<File>,
    thread: JoinHandle<io::Result<()>>,
}

impl Syncer {
    pub(super) fn spawn(path: &Path) -> io::Result<Self> {
        let folder = path.parent().and_then(|folder| File::open(folder).ok());
        let (files, receiver) = mpsc::sync_channel(MOST_WAITING);
        let builder = thread::Builder::new().name("pleach sync".into());
        Ok(Self { files, thread: builder.spawn(move || run(&receiver, folder.as_ref()))? })
    }

    /// Syncs the file before for the last time, and from now on this one.
    pub(super) fn follow(&self, file: File) {
        drop(self.files.send(file));
    }

    /// Waits until all is on the disk.
    pub(super) fn finish(self) -> io::Result<()> {
        drop(self.files);
        self.thread.join().unwrap_or_else(|_| Err(io::Error::other("syncing panicked")))
    }
}

fn run(files: &Receiver<File>, folder: Option<&File>) -> io::Result<()> {
    let (mut outcome, mut next) = (Ok(()), files.recv().ok());
    while let Some(file) = next {
        outcome = outcome.and(file.sync_data());
        // The folder holds the files' new names. Not every system can sync one.
        drop(folder.map(File::sync_all));
        next = loop {
            let received = files.recv_timeout(PERIOD);
            outcome = outcome.and(file.sync_data());
            if !matches!(received, Err(RecvTimeoutError::Timeout)) {
                break received.ok();
            }
        };
    }
    outcome
}
