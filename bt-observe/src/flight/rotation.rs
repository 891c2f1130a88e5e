//! A stream spread over a few files of limited size.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{self, Path, PathBuf};

use super::lock::Lock;
use super::output::{Destination, Output};
use super::retention::{Kept, least_needed};
use super::syncer::Syncer;
use crate::json::rotated::{MOST_MISSING, rotated, staged};
use crate::json::stream::{Exit, Heading, Stamp};

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) file_bytes: u64,
    pub(super) files: usize,
    /// Of all the files together, when the newest is full.
    pub(super) total_bytes: u64,
}

pub(super) struct Rotation {
    path: PathBuf,
    limits: Limits,
    stamp: Stamp,
    /// The file at `path`, and the heading in its first line. `None` before the first tick.
    output: Option<(Output<File>, Heading)>,
    /// The file at `path` has more than a heading.
    has_ticks: bool,
    tree_names: BTreeSet<String>,
    syncer: Syncer,
    _lock: Lock,
}

impl Rotation {
    pub(super) fn open(path: &Path, limits: Limits) -> io::Result<Self> {
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            let problem =
                "only a plain file can be rotated: for a pipe or a device, use `from_writer`";
            return Err(io::Error::new(ErrorKind::InvalidInput, problem));
        }
        let path = path::absolute(path)?;
        let file = path.file_name().unwrap_or_default().to_string_lossy().into();
        let mut rotation = Self {
            _lock: Lock::take(&path)?,
            has_ticks: path.exists() && !Kept::read(&path).is_ok_and(|it| it.tick_bytes == 0),
            syncer: Syncer::spawn(&path)?,
            path,
            limits: Limits { files: limits.files.max(1), ..limits },
            stamp: Stamp { exit: Exit::Dirty, after: Exit::Clean, file },
            output: None,
            tree_names: BTreeSet::new(),
        };
        let mut earlier = rotation.slots().into_iter().filter_map(|(_, kept)| kept);
        rotation.stamp.after =
            earlier.find(|it| it.tick_bytes > 0).map_or(Exit::Clean, |it| it.exit());
        rotation.rotate(&Heading::default())?;
        Ok(rotation)
    }

    /// Nothing moves until the new file has its heading, so a full disk costs no old file.
    fn rotate(&mut self, heading: &Heading) -> io::Result<Output<File>> {
        let (staged, line) = (staged(&self.path), heading.line(Some(&self.stamp)));
        let mut file = File::create(&staged)?;
        let moved = (file.write_all(&line))
            .and_then(|()| if self.has_ticks { self.move_aside(&heading.run) } else { Ok(()) })
            .and_then(|()| fs::rename(&staged, &self.path));
        moved.inspect_err(|_| drop(fs::remove_file(&staged)))?;
        self.has_ticks = false;
        self.syncer.follow(file.try_clone()?);

        let bytes = line.len() as u64;
        let wants_spares = self.output.is_none() || self.limits.file_bytes / 16 > bytes;
        Ok(Output::continuing(file, bytes, heading.part, wants_spares))
    }

    /// The names that this recording can use, newest first, and what is there.
    fn slots(&self) -> Vec<(PathBuf, Option<Kept>)> {
        let mut missing = 0;
        let slots = (0..).map(|age| rotated(&self.path, age)).map_while(|name| {
            let kept = name.exists().then(|| Kept::read(&name).unwrap_or_default());
            missing = if kept.is_some() { 0 } else { missing + 1 };
            (missing <= MOST_MISSING).then_some((name, kept))
        });
        let is_ours = |(name, kept): &(PathBuf, Option<Kept>)| {
            *name == self.path || kept.as_ref().is_none_or(|it| it.belongs_to(&self.stamp.file))
        };
        slots.filter(is_ours).take(self.limits.files).collect()
    }

    /// Files move only to higher numbers, on which readers rely.
    fn move_aside(&self, present_run: &str) -> io::Result<()> {
        let (Limits { file_bytes, files, total_bytes }, mut slots) = (self.limits, self.slots());
        loop {
            let kept =
                slots.iter().enumerate().filter_map(|(at, slot)| Some((at, slot.1.as_ref()?)));
            let (places, kept): (Vec<_>, Vec<_>) = kept.unzip();
            let bytes = kept.iter().fold(file_bytes, |sum, it| sum.saturating_add(it.bytes));
            if kept.is_empty() || kept.len() < files && bytes <= total_bytes {
                break;
            }
            let place = places[least_needed(&kept, present_run, file_bytes)];
            // The new file takes the place of that one in a single step.
            if place > 0 {
                fs::remove_file(&slots[place].0)?;
            }
            slots[place].1 = None;
        }
        let vacant = slots.iter().position(|(_, kept)| kept.is_none()).unwrap_or(0);
        (1..=vacant).rev().try_for_each(|at| fs::rename(&slots[at - 1].0, &slots[at].0))
    }
}

impl Destination for Rotation {
    fn write(&mut self, heading: &Heading, lines: &mut &[u8]) -> io::Result<()> {
        // A tree of a new name gets a file to open it by, unless that would crowd out the others.
        let is_new = !self.tree_names.contains(&heading.tree.name);
        let mut needs_file = is_new && self.tree_names.len() < self.limits.files;
        while !lines.is_empty() {
            let Some((output, _)) = self.output.as_mut().filter(|_| !needs_file) else {
                self.output = Some((self.rotate(heading)?, heading.clone()));
                self.tree_names.insert(heading.tree.name.clone());
                needs_file = false;
                continue;
            };
            let length = lines.len();
            let written = output.write_up_to(self.limits.file_bytes, heading, lines);
            self.has_ticks |= lines.len() < length;
            written?;
            needs_file = true;
        }
        Ok(())
    }

    fn make_room(&mut self) -> io::Result<()> {
        const ROOM: u64 = 128;

        let Some((output, heading)) = &mut self.output else { return Ok(()) };
        let mut file = output.writer.try_clone()?;
        let first_line = heading.line(Some(&self.stamp)).len() as u64;
        let bytes = file.stream_position()?.saturating_sub(ROOM).max(first_line);
        file.set_len(bytes)?;
        file.seek(SeekFrom::End(0))?;
        file.write_all(b"\n")?;
        *output = Output::continuing(file, bytes + 1, heading.part, false);
        Ok(())
    }

    fn close(self, exit: Exit) -> io::Result<()> {
        let stamped = self.output.map_or(Ok(()), |(Output { mut writer, .. }, heading)| {
            writer.rewind()?;
            writer.write_all(&heading.line(Some(&Stamp { exit, ..self.stamp })))
        });
        stamped.and(self.syncer.finish())
    }
}
