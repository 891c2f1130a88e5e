//! Reading each tick once. `run*.jsonl` names several files of one run, and each opens all of it.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::Result;
use pleach::observe::{Tick, Trace};
use pleach_observe::private::{files_of_run, run_of};

use crate::recording;

#[derive(Default)]
pub(super) struct Sources {
    files: HashSet<PathBuf>,
    /// For each flight recorder's run, the ticks that have been read, perhaps from a copy.
    runs: HashMap<String, Vec<RangeInclusive<u64>>>,
}

/// A recording with ticks, of which some may have been read before.
pub(super) struct Unread {
    pub(super) trace: Trace,
    read: Vec<RangeInclusive<u64>>,
}

impl Sources {
    pub(super) fn open(&mut self, file: &Path) -> Result<Option<Unread>> {
        let whole_name = |file: &Path| fs::canonicalize(file).unwrap_or_else(|_| file.into());
        // A recorder that is running, or was killed, has an empty one beside its files.
        let is_lock = file.extension().is_some_and(|it| it == "lock")
            && fs::metadata(file).is_ok_and(|it| it.len() == 0);
        if is_lock || !self.files.insert(whole_name(file)) {
            return Ok(None);
        }
        let trace = recording::open(file)?;
        let (first, last) = (trace.ticks().first(), trace.ticks().last());
        let Some((first, last)) = first.zip(last) else { return Ok(None) };

        let mut read = Vec::new();
        if let Some(run) = run_of(file) {
            self.files.extend(files_of_run(file, &run).map(|file| whole_name(&file)));
            let ranges = self.runs.entry(run).or_default();
            read.clone_from(ranges);
            ranges.push(first.number()..=last.number());
        }
        Ok(Some(Unread { trace, read }))
    }
}

impl Unread {
    pub(super) fn is_new_run(&self) -> bool {
        self.read.is_empty()
    }

    fn has(&self, number: u64) -> bool {
        !self.read.iter().any(|range| range.contains(&number))
    }

    pub(super) fn ticks(&self) -> impl Iterator<Item = &Tick> {
        self.trace.ticks().iter().filter(|tick| self.has(tick.number()))
    }
}
