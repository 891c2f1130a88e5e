//! A stream spread over a few files of limited size.

use alloc::vec::Vec;
use core::time::Duration;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use super::output::{Destination, Output, first_line};
use crate::Trace;
use crate::json::stream::{heading, rotated};

const SYNC_PERIOD: Duration = Duration::from_millis(500);

pub(super) struct Rotation {
    path: PathBuf,
    most_bytes: u64,
    most_files: usize,
    heading: Vec<u8>,
    /// `None` when the next line needs a new file.
    output: Option<Output<File>>,
    bytes: u64,
    /// The file at `path` has more than a heading, or is from an earlier run.
    worth_keeping: bool,
    to_sync: SyncSender<File>,
}

impl Rotation {
    pub(super) fn open(path: &Path, most_bytes: u64, most_files: usize) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            let problem =
                "only a plain file can be rotated: for a pipe or a device, use `from_writer`";
            return Err(io::Error::new(ErrorKind::InvalidInput, problem));
        }
        // Against a loss of power. It can take seconds, which must not hold up the writing.
        let (to_sync, files) = mpsc::sync_channel::<File>(1);
        let sync = move || {
            for file in files {
                drop(file.sync_data());
                thread::sleep(SYNC_PERIOD);
            }
        };
        thread::Builder::new().name("pleach sync".into()).spawn(sync)?;

        let mut rotation = Self {
            path: path::absolute(path)?,
            most_bytes,
            most_files,
            heading: heading(&Trace::default(), ""),
            output: None,
            bytes: 0,
            worth_keeping: existing.is_some_and(|existing| existing.len() > 0),
            to_sync,
        };
        rotation.rotate()?;
        Ok(rotation)
    }

    /// Nothing moves until the new file has its heading, so a full disk costs no old file.
    fn rotate(&mut self) -> io::Result<Output<File>> {
        let mut staged = self.path.clone().into_os_string();
        staged.push(".new");
        let mut file = File::create(&staged)?;
        let moved = (file.write_all(&self.heading))
            .and_then(|()| self.move_aside())
            .and_then(|()| fs::rename(&staged, &self.path));
        moved.inspect_err(|_| drop(fs::remove_file(&staged)))?;
        self.bytes = self.heading.len() as u64;
        Ok(Output::new(file))
    }

    fn move_aside(&mut self) -> io::Result<()> {
        if self.worth_keeping {
            let name = |age| rotated(&self.path, age);
            let older = (1..self.most_files).take_while(|&age| name(age - 1).exists()).count();
            (1..=older).rev().try_for_each(|age| fs::rename(name(age - 1), name(age)))?;
        }
        self.worth_keeping = false;
        Ok(())
    }

    /// The length of the lines that the present file can take.
    fn fitting(&self, lines: &[u8]) -> usize {
        let room =
            usize::try_from(self.most_bytes.saturating_sub(self.bytes)).unwrap_or(usize::MAX);
        match lines[..room.min(lines.len())].iter().rposition(|&byte| byte == b'\n') {
            Some(end) => end + 1,
            None if self.worth_keeping => 0,
            None => first_line(lines).len(),
        }
    }

    /// If a request is waiting already, it serves for this one too.
    fn sync(&self) {
        if let Some(Ok(file)) = self.output.as_ref().map(|output| output.writer().try_clone()) {
            drop(self.to_sync.try_send(file));
        }
    }
}

impl Destination for Rotation {
    fn begin(&mut self, heading: Vec<u8>) {
        (self.heading, self.output) = (heading, None);
    }

    fn write(&mut self, lines: &mut &[u8]) -> io::Result<()> {
        while !lines.is_empty() {
            let length = self.fitting(lines);
            let Some(output) = self.output.as_mut().filter(|_| length > 0) else {
                self.output = Some(self.rotate()?);
                continue;
            };
            let mut front = &lines[..length];
            let written = output.write(&mut front);
            *lines = &lines[length - front.len()..];
            self.bytes += (length - front.len()) as u64;
            self.worth_keeping = true;
            written?;
        }
        self.sync();
        Ok(())
    }
}
