//! The arguments that name a recording, and a part of it.

use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use pleach::observe::Trace;

#[derive(clap::Args)]
pub struct Recording {
    /// A saved trace or a flight recorder's file, or - for standard input
    pub file: PathBuf,

    /// Only these ticks, with both ends included: 20..30, 20.., ..30 or ..
    #[arg(long, value_name = "FROM..TO", value_parser = parse_range)]
    pub ticks: Option<RangeInclusive<u64>>,
}

impl Recording {
    /// All of it. It has the ticks that were asked for, or some of them.
    pub fn load(&self) -> Result<Trace> {
        let trace = open(&self.file)?;
        if let Some(numbers) = &self.ticks {
            self.require(&trace, numbers)?;
        }
        Ok(trace)
    }

    /// Fails unless the trace has a tick with one of these numbers.
    pub fn require(&self, trace: &Trace, numbers: &RangeInclusive<u64>) -> Result<()> {
        let (file, ticks) = (self.file.display(), trace.ticks());
        if ticks.iter().any(|tick| numbers.contains(&tick.number())) {
            return Ok(());
        }
        if let Some(gap) = trace.gaps().find(|gap| gap.contains(numbers.start())) {
            bail!("{file}: ticks {} to {} were dropped", gap.start(), gap.end());
        }
        let (Some(first), Some(last)) = (ticks.first(), ticks.last()) else {
            bail!("{file}: it has no ticks");
        };
        bail!("{file}: it has only ticks {} to {}", first.number(), last.number())
    }
}

/// `-` is standard input.
pub fn open(file: &Path) -> Result<Trace> {
    let trace = if file.as_os_str() == "-" { Trace::read(io::stdin()) } else { Trace::open(file) };
    trace.with_context(|| file.display().to_string())
}

/// It may be copied from the page, which writes `73,412`.
pub fn parse_tick(text: &str) -> Result<u64, String> {
    let groups = Vec::from_iter(text.split([',', '_']));
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
    let number = groups.concat().parse().ok().filter(|_| is_grouped);
    number.ok_or_else(|| "expected the number of a tick".into())
}

fn parse_range(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (from, to) = text.split_once("..").unwrap_or((text, text));
    let bound = |text: &str, open: u64| match text {
        "" => Ok(open),
        _ => parse_tick(text).map_err(|_| "expected tick numbers, such as 20..30".to_string()),
    };
    let range = bound(from, 0)?..=bound(to.trim_start_matches('='), u64::MAX)?;
    if range.is_empty() { Err("the first tick comes after the last".into()) } else { Ok(range) }
}
