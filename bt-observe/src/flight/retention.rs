//! Which file goes when there is no room: the oldest of those with the least [`Need`].

use alloc::string::String;
use alloc::vec::Vec;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use crate::json::files::run_named_in;
use crate::json::stream::{Exit, Origin, Stamp};

/// A file that is there already.
#[derive(Default)]
pub(crate) struct Kept {
    pub(crate) run: Option<String>,
    pub(crate) stamp: Option<Stamp>,
    is_recording: bool,
    pub(super) bytes: u64,
    /// All but the heading, if it has one.
    pub(crate) tick_bytes: u64,
}

impl Kept {
    pub(crate) fn read(path: &Path) -> io::Result<Self> {
        let (file, mut first_line) = (File::open(path)?, Vec::new());
        BufReader::new(&file).read_until(b'\n', &mut first_line)?;
        let (origin, run, bytes) =
            (Origin::of(&first_line), run_named_in(&file), file.metadata()?.len());
        // A loss of power can leave a file empty, or full of zeros.
        let is_blank = first_line.iter().all(|&byte| byte == 0);
        let heading = if origin.is_heading() { first_line.len() as u64 } else { 0 };
        Ok(Self {
            is_recording: run.is_some() || origin.is_heading() || is_blank,
            run,
            stamp: serde_json::from_slice(&first_line).ok().filter(|_| !origin.is_altered),
            bytes,
            tick_bytes: bytes.saturating_sub(heading),
        })
    }

    /// `arm.1.jsonl` may be an older file of `arm.jsonl`, or another robot's recording.
    pub(super) fn belongs_to(&self, file: &str) -> bool {
        self.is_recording && self.stamp.as_ref().is_none_or(|stamp| stamp.file == file)
    }

    pub(super) fn exit(&self) -> Exit {
        self.stamp.as_ref().map_or(Exit::Dirty, |stamp| stamp.exit)
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    None,
    /// Its run is over twice as long as any later one.
    LongRun,
    /// It has the last ticks of a run that went wrong, and that the later ones do not just repeat.
    Evidence,
    Newest,
    /// It is the last file of the worst run that began a loop of failures, or the latest such.
    WorstCrash,
}

struct Run<'a> {
    /// Newest first.
    files: &'a [&'a Kept],
    bytes: u64,
    exit: Exit,
    /// It ended worse than the run before it.
    begins_loop: bool,
}

impl<'a> Run<'a> {
    fn new(files: &'a [&'a Kept], present_run: &str) -> Self {
        let (last, bytes) = (files[0], files.iter().map(|file| file.tick_bytes).sum());
        let is_over = bytes > 0 && last.run.as_deref() != Some(present_run);
        let exit = if is_over { last.exit() } else { Exit::Clean };
        let begins_loop = exit > last.stamp.as_ref().map_or(Exit::Clean, |stamp| stamp.after);
        Self { files, bytes, exit, begins_loop }
    }

    fn dwarfs(&self, other: &Self) -> bool {
        self.bytes > 2 * other.bytes
    }
}

/// The position of the one to delete among `files`, which are newest first.
pub(super) fn least_needed(files: &[&Kept], present_run: &str, file_bytes: u64) -> usize {
    let runs = files.chunk_by(|one, next| one.run == next.run);
    let runs = Vec::from_iter(runs.map(|files| Run::new(files, present_run)));
    let beginners = (0..runs.len()).filter(|&age| runs[age].begins_loop);
    let worst = beginners.clone().rev().max_by_key(|&age| runs[age].exit);
    let notable = [beginners.min(), worst];

    let mut needs = Vec::new();
    for (age, run) in runs.iter().enumerate() {
        let mut later_failures = runs[..age].iter().filter(|later| later.exit > Exit::Clean);
        let is_evidence = run.exit > Exit::Clean
            && (notable.contains(&Some(age)) || later_failures.all(|later| run.dwarfs(later)));
        // A crash just after a rotation needs the file before too.
        let last_files = 1 + usize::from(run.files[0].tick_bytes < file_bytes / 4);
        needs.extend((0..run.files.len()).map(|index| match index {
            0 if worst == Some(age) => Need::WorstCrash,
            0 if age == 0 => Need::Newest,
            _ if is_evidence && index < last_files => Need::Evidence,
            _ if runs[..age].iter().all(|later| run.dwarfs(later)) => Need::LongRun,
            _ => Need::None,
        }));
    }
    (0..needs.len()).rev().min_by_key(|&position| &needs[position]).unwrap_or(0)
}
