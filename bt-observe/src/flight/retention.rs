//! Which file goes when there are too many.
//!
//! It is the oldest, with two exceptions that let a crash outlive any number of restarts. A run
//! that dwarfs all those after it goes later than they do. And the last file of a crash goes last.

use alloc::vec::Vec;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use crate::json::stream::Origin;

/// A file that is there already.
#[derive(Default)]
pub(super) struct Kept {
    origin: Origin,
    /// All but the heading, if it has one.
    pub(super) tick_bytes: u64,
}

impl Kept {
    pub(super) fn read(path: &Path) -> io::Result<Self> {
        let (file, mut first_line) = (File::open(path)?, Vec::new());
        BufReader::new(&file).read_until(b'\n', &mut first_line)?;
        let origin = Origin::of(&first_line);
        let heading = if origin.is_heading() { first_line.len() as u64 } else { 0 };
        Ok(Self { origin, tick_bytes: file.metadata()?.len().saturating_sub(heading) })
    }
}

struct Run {
    file_count: usize,
    oldest_file: usize,
    bytes: u64,
    ended_badly: bool,
}

impl Run {
    fn dwarfs<'a>(&self, mut later: impl Iterator<Item = &'a Self>) -> bool {
        later.all(|run| self.bytes > 2 * run.bytes)
    }
}

/// The position of the one to delete among `files`, which are newest first.
pub(super) fn least_needed(files: &[Kept]) -> usize {
    let (mut runs, mut files_so_far) = (Vec::new(), 0);
    for files in files.chunk_by(|one, next| one.origin.run == next.origin.run) {
        let bytes = files.iter().map(|file| file.tick_bytes).sum();
        let ended_badly = bytes > 0 && !files[0].origin.ended_well();
        files_so_far += files.len();
        runs.push(Run {
            file_count: files.len(),
            oldest_file: files_so_far - 1,
            bytes,
            ended_badly,
        });
    }

    // Where the restarts crash too, the crash that began the loop matters, and so does the latest.
    let crashes_after = |age: usize| runs[..age].iter().filter(|run| run.ended_badly);
    let crashes = (1..runs.len()).filter(|&age| runs[age].ended_badly);
    let first_crash =
        crashes.clone().find(|&age| runs[age].dwarfs(crashes_after(age))).or(crashes.max());
    let need = |&(age, run): &(usize, &Run)| {
        let is_crash = Some(age) == first_crash || (age == 0 && run.ended_badly);
        (is_crash && run.file_count == 1, run.dwarfs(runs[..age].iter()))
    };
    runs.iter().enumerate().rev().min_by_key(need).map_or(0, |(_, run)| run.oldest_file)
}
