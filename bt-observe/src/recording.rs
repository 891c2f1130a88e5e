//! All that a file holds, which may be the traces of several trees.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use std::path::PathBuf;

use crate::Trace;
use crate::flight::Kept;
use crate::json::rotated::relatives;
use crate::json::stream::Exit;

pub struct Recording {
    /// Never empty, and in the order of their first ticks.
    pub parts: Vec<Part>,
    /// The position of the part that ticked last in the file.
    pub latest: usize,
    /// What all the files of one run have in common, if it is a flight recorder's.
    pub run: Option<String>,
    /// Those of the run that were read, newest first.
    pub files: Vec<PathBuf>,
}

/// What one tree did.
pub struct Part {
    /// It is the same in all the files of a run.
    pub id: usize,
    pub trace: Trace,
    /// How often the program started. A stream from firmware goes on after a reset.
    pub starts: u64,
}

impl Recording {
    /// `latest` is an id.
    pub(crate) fn new(parts: Vec<Part>, latest: usize) -> Self {
        let latest = parts.iter().position(|part| part.id == latest).unwrap_or(parts.len() - 1);
        Self { parts, latest, run: None, files: Vec::new() }
    }

    pub(crate) fn of(trace: Trace) -> Self {
        Self::new(vec![Part { id: 0, trace, starts: 1 }], 0)
    }

    /// How the run ended, if its files say.
    pub fn exit(&self) -> Option<Exit> {
        Some(Kept::read(self.files.first()?).ok()?.stamp?.exit)
    }

    /// Adds a note to the run's last tick if the run went wrong, so that every view says so.
    pub fn note_exit(&mut self) {
        let trouble = self.exit().and_then(Exit::trouble);
        if let Some((trouble, tick)) = trouble.zip(self.parts[self.latest].trace.ticks.last_mut()) {
            tick.annotate("recorder", &format!("the run {trouble}"));
        }
    }

    /// The last file of each other run that was recorded under the same name, newest first.
    pub fn other_runs(&self) -> Vec<(PathBuf, Exit)> {
        let files = self.files.iter().take(1).flat_map(|file| relatives(file));
        let mut files =
            Vec::from_iter(files.filter_map(|file| Some((Kept::read(&file).ok()?, file))));
        files.retain(|(kept, _)| kept.run != self.run && kept.tick_bytes > 0);
        files.dedup_by(|older, newer| older.0.run == newer.0.run);
        files.into_iter().filter_map(|(kept, file)| Some((file, kept.stamp?.exit))).collect()
    }

    pub(crate) fn into_latest(mut self) -> Trace {
        self.parts.swap_remove(self.latest).trace
    }
}
