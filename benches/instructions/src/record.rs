//! The ratios that no change may make worse.

use std::collections::BTreeMap;
use std::error::Error;
use std::{fs, io};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/ratios.txt");

/// Counts are exact. This allows for a release of rustc that moves an instruction in a rare path.
const TOLERANCE: f64 = 1.01;

pub struct Record(BTreeMap<String, f64>);

impl Record {
    pub fn read() -> Result<Self, Box<dyn Error>> {
        let entry = |line: &str| {
            line.split_once(' ')
                .and_then(|(job, ratio)| Some((job.to_owned(), ratio.trim().parse().ok()?)))
                .ok_or_else(|| format!("{PATH}: expected a job and a ratio, found `{line}`"))
        };
        Ok(Self(fs::read_to_string(PATH)?.lines().map(entry).collect::<Result<_, _>>()?))
    }

    pub fn write(&self) -> io::Result<()> {
        let lines = self.0.iter().map(|(job, ratio)| format!("{job} {ratio:.3}\n"));
        fs::write(PATH, String::from_iter(lines))
    }

    pub fn set(&mut self, job: &str, ratio: f64) {
        self.0.insert(job.to_owned(), ratio);
    }

    pub fn judge(&self, job: &str, ratio: f64) -> Result<(), String> {
        match self.0.get(job) {
            Some(recorded) if ratio <= recorded * TOLERANCE => Ok(()),
            Some(recorded) => Err(format!("{job} got worse: {ratio:.3}, from {recorded:.3}")),
            None => Err(format!("{job} has no ratio yet: run `.ci/instructions --record {job}`")),
        }
    }
}
