//! Reading each tick once. `run*.jsonl` names several files of one run, and each opens all of it.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::Result;
use pleach::observe::{Tick, Trace};
use pleach_observe::private::{Exit, Part};

use crate::recording;

#[derive(Default)]
pub(super) struct Sources {
    files: HashSet<PathBuf>,
    /// The last file of each run that went wrong, and how.
    pub(super) bad_runs: Vec<(PathBuf, &'static str)>,
    /// For each part of a flight recorder's run, the ticks that have been read, perhaps from a copy.
    parts: HashMap<(String, usize), Vec<RangeInclusive<u64>>>,
}

/// One tree's trace, of whose ticks some may have been counted before.
pub(super) struct Source {
    pub(super) trace: Trace,
    starts: u64,
    counted: Vec<RangeInclusive<u64>>,
}

impl Sources {
    pub(super) fn open(&mut self, file: &Path) -> Result<Vec<Source>> {
        let whole_name = |file: &Path| fs::canonicalize(file).unwrap_or_else(|_| file.into());
        // A recorder that is running, or was killed, has an empty one beside its files.
        let is_lock = file.extension().is_some_and(|it| it == "lock")
            && fs::metadata(file).is_ok_and(|it| it.len() == 0);
        if is_lock || !self.files.insert(whole_name(file)) {
            return Ok(Vec::new());
        }
        let recording = recording::open(file)?;
        self.files.extend(recording.files.iter().map(|file| whole_name(file)));
        let is_new = !self.parts.keys().any(|(run, _)| recording.run.as_ref() == Some(run));
        let trouble = recording.exit().and_then(Exit::trouble).filter(|_| is_new);
        self.bad_runs.extend(recording.files.first().cloned().zip(trouble));
        let source = |Part { id, trace, starts }| {
            let numbers = trace.ticks().first()?.number()..=trace.ticks().last()?.number();
            let mut counted = Vec::new();
            if let Some(run) = &recording.run {
                let ranges = self.parts.entry((run.clone(), id)).or_default();
                counted.clone_from(ranges);
                ranges.push(numbers);
            }
            Some(Source { trace, starts, counted })
        };
        Ok(recording.parts.into_iter().filter_map(source).collect())
    }
}

impl Source {
    /// How many runs of the program it adds.
    pub(super) fn new_runs(&self) -> u64 {
        if self.counted.is_empty() { self.starts } else { 0 }
    }

    /// By how much it raises the count of ticks that the tree is known to have made.
    pub(super) fn new_length(&self) -> u64 {
        let last = self.trace.ticks().last().map(Tick::number);
        let last = last.max(self.trace.gaps().last().map(|gap| *gap.end())).unwrap_or(0);
        last.saturating_sub(self.counted.iter().map(|range| *range.end()).max().unwrap_or(0))
    }

    pub(super) fn new_ticks(&self) -> impl Iterator<Item = &Tick> {
        let is_counted = |tick: &Tick| self.counted.iter().any(|it| it.contains(&tick.number()));
        self.trace.ticks().iter().filter(move |tick| !is_counted(tick))
    }
}
