//! The arguments that name a recording, and a part of it.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use pleach::observe::Trace;
use pleach_observe::private::{self, Exit, Printable};

#[derive(clap::Args)]
pub struct Recording {
    /// A saved trace or a flight recorder's file, or - for standard input
    pub file: PathBuf,

    /// Only these ticks, with both ends included: 20..30, 20.., ..30 or ..
    #[arg(long, value_name = "FROM..TO", value_parser = parse_range)]
    pub ticks: Option<RangeInclusive<u64>>,

    /// Which tree, counted from 1, if there are several or one was edited [default: the last to tick]
    #[arg(long, value_name = "NUMBER")]
    tree: Option<usize>,
}

impl Recording {
    /// All of one tree's trace. It has the ticks that were asked for, or some of them.
    pub fn load(&self) -> Result<Trace> {
        let mut recording = open(&self.file)?;
        _ = list_bad_runs(&recording);
        recording.note_exit();
        let (file, count) = (self.file.display(), recording.parts.len());
        let position = match self.tree {
            Some(number) if (1..=count).contains(&number) => number - 1,
            Some(number) => bail!("{file}: it has no tree {number}, but only {count}"),
            None => {
                _ = list_trees(&recording);
                recording.latest
            }
        };
        let trace = recording.parts.swap_remove(position).trace;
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
pub fn open(file: &Path) -> Result<private::Recording> {
    let recording = match file.as_os_str() == "-" {
        true => private::Recording::read(io::stdin()),
        false => private::Recording::open(file),
    };
    recording.with_context(|| file.display().to_string())
}

/// After a restart, the run that matters is seldom the one that was named.
fn list_bad_runs(recording: &private::Recording) -> io::Result<()> {
    const MOST: usize = 5;

    let (mut out, mut others) = (io::stderr().lock(), recording.other_runs());
    if let Some(trouble) = recording.exit().and_then(Exit::trouble) {
        writeln!(out, "This run {trouble}.")?;
    }
    others.sort_by_key(|&(_, exit)| Reverse(exit));
    let bad = others.iter().filter_map(|(file, exit)| Some((file.display(), exit.trouble()?)));
    bad.take(MOST).try_for_each(|(file, trouble)| writeln!(out, "The run in {file} {trouble}."))
}

fn list_trees(recording: &private::Recording) -> io::Result<()> {
    let (mut out, count) = (io::stderr().lock(), recording.parts.len());
    if count == 1 {
        return Ok(());
    }
    writeln!(
        out,
        "The recording has {count} trees, or versions of one. Pick another with --tree."
    )?;
    for (position, part) in recording.parts.iter().enumerate() {
        let (name, ticks) = (Printable(part.trace.name()), part.trace.ticks().len() as u64);
        let mark = if position == recording.latest { " (shown)" } else { "" };
        writeln!(out, "  {}: {name}, {}{mark}", position + 1, plural(ticks, "tick"))?;
    }
    Ok(())
}

pub fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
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
