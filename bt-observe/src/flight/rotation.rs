//! A stream spread over a few files of limited size.

use alloc::vec::Vec;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{self, Path, PathBuf};

use super::lock::Lock;
use super::output::{Destination, Output, first_line};
use super::retention::{Kept, least_needed};
use super::syncer::Syncer;
use crate::json::rotated::{rotated, staged};
use crate::json::stream::{Heading, with_spare_heading};

/// A file's heading is written again after this many bytes of ticks, which is a disk's block.
const SPARE_AFTER: u64 = 4096;

pub(super) struct Rotation {
    path: PathBuf,
    most_bytes: u64,
    most_files: usize,
    heading: Vec<u8>,
    /// `None` when the next line needs a new file.
    output: Option<Output<File>>,
    bytes: u64,
    /// How large the file is to be when it takes its spare heading, unless it has that already.
    spare_at: Option<u64>,
    /// The file at `path` has more than a heading.
    worth_keeping: bool,
    syncer: Syncer,
    _lock: Lock,
}

impl Rotation {
    pub(super) fn open(path: &Path, most_bytes: u64, most_files: usize) -> io::Result<Self> {
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            let problem =
                "only a plain file can be rotated: for a pipe or a device, use `from_writer`";
            return Err(io::Error::new(ErrorKind::InvalidInput, problem));
        }
        let path = path::absolute(path)?;
        let mut rotation = Self {
            _lock: Lock::take(&path)?,
            worth_keeping: path.exists() && !Kept::read(&path).is_ok_and(|it| it.tick_bytes == 0),
            syncer: Syncer::spawn(&path)?,
            path,
            most_bytes,
            most_files,
            heading: Heading::default().line(false),
            output: None,
            bytes: 0,
            spare_at: None,
        };
        rotation.rotate()?;
        Ok(rotation)
    }

    /// Nothing moves until the new file has its heading, so a full disk costs no old file.
    fn rotate(&mut self) -> io::Result<Output<File>> {
        let staged = staged(&self.path);
        let mut file = File::create(&staged)?;
        let moved = (file.write_all(&self.heading))
            .and_then(|()| self.move_aside())
            .and_then(|()| fs::rename(&staged, &self.path));
        moved.inspect_err(|_| drop(fs::remove_file(&staged)))?;
        self.syncer.follow(file.try_clone()?);
        self.bytes = self.heading.len() as u64;
        let has_room_to_spare = self.most_bytes / 16 > self.bytes + SPARE_AFTER;
        self.spare_at = has_room_to_spare.then_some(self.bytes + SPARE_AFTER);
        Ok(Output::new(file))
    }

    fn move_aside(&mut self) -> io::Result<()> {
        if self.worth_keeping {
            let name = |age| rotated(&self.path, age);
            let present =
                Vec::from_iter((0..self.most_files).map(name).take_while(|it| it.exists()));
            let vacated = if present.len() < self.most_files {
                present.len()
            } else {
                least_needed(&Vec::from_iter(
                    present.iter().map(|it| Kept::read(it).unwrap_or_default()),
                ))
            };
            (1..=vacated).rev().try_for_each(|age| fs::rename(name(age - 1), name(age)))?;
        }
        self.worth_keeping = false;
        Ok(())
    }

    /// The length of the lines that the present file can take: only one, until it has its spare.
    fn fitting(&self, lines: &[u8]) -> usize {
        let room =
            usize::try_from(self.most_bytes.saturating_sub(self.bytes)).unwrap_or(usize::MAX);
        if self.spare_at.is_some() && first_line(lines).len() <= room {
            return first_line(lines).len();
        }
        match lines[..room.min(lines.len())].iter().rposition(|&byte| byte == b'\n') {
            Some(end) => end + 1,
            None if self.worth_keeping => 0,
            None => first_line(lines).len(),
        }
    }
}

impl Destination for Rotation {
    fn begin(&mut self, heading: &Heading) {
        (self.heading, self.output) = (heading.line(false), None);
    }

    fn write(&mut self, lines: &mut &[u8]) -> io::Result<()> {
        while !lines.is_empty() {
            let length = self.fitting(lines);
            let Some(output) = self.output.as_mut().filter(|_| length > 0) else {
                self.output = Some(self.rotate()?);
                continue;
            };
            let room = self.most_bytes.saturating_sub(self.bytes);
            let is_due = |at: &mut u64| {
                *at <= self.bytes && (length + 2 * self.heading.len()) as u64 <= room
            };
            if self.spare_at.take_if(is_due).is_some() {
                let longer = with_spare_heading(&lines[..length], &self.heading);
                let mut lost = &longer[..];
                let written = output.write(&mut lost);
                if lost.is_empty() {
                    *lines = &lines[length..];
                    self.bytes += longer.len() as u64;
                }
                written?;
                continue;
            }
            let mut front = &lines[..length];
            let written = output.write(&mut front);
            *lines = &lines[length - front.len()..];
            self.bytes += (length - front.len()) as u64;
            self.worth_keeping = true;
            written?;
        }
        Ok(())
    }

    fn make_room(&mut self) -> io::Result<()> {
        const ROOM: u64 = 100;

        let Some(output) = &mut self.output else { return Ok(()) };
        let mut file = output.writer().try_clone()?;
        self.bytes = file.stream_position()?.saturating_sub(ROOM).max(self.heading.len() as u64);
        file.set_len(self.bytes)?;
        file.seek(SeekFrom::End(0))?;
        file.write_all(b"\n")?;
        *output = Output::new(file);
        Ok(())
    }

    fn end_well(&mut self, heading: &Heading) -> io::Result<()> {
        let Some(output) = self.output.take() else { return Ok(()) };
        let mut file = output.writer();
        file.rewind()?;
        file.write_all(&heading.line(true))
    }

    fn close(self) -> io::Result<()> {
        self.syncer.finish()
    }
}
