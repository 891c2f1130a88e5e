//! `pleach stats`.

mod print;
mod sources;
mod tally;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use self::sources::Sources;
use self::tally::TreeTally;

/// Count what each node did, over any number of recordings
///
/// entered, success, failure and halted count those events. crashed counts the ticks that stopped
/// short in the node or below it, and suspected those in which it is one of several nodes that may
/// be the culprit. ticks counts the ticks that reached it. time, mean and longest are of its runs,
/// by the context's clock, and the mean leaves out runs that did not end.
///
/// Each tick counts once, however many of a run's files are named. A tree gets a new version, and a
/// table of its own, when more than its layout or its place in the file has changed.
///
/// In CSV, an apostrophe stands before text that a spreadsheet could take for a formula or a number.
#[derive(clap::Args)]
pub struct Args {
    /// Saved traces or flight recorders' files, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// What to print
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
}

pub fn run(args: &Args) -> Result<()> {
    let (mut sources, mut trees) = (Sources::default(), Vec::<TreeTally>::new());
    for file in &args.files {
        for source in sources.open(file)? {
            let trace = &source.trace;
            let index = trees.iter().position(|tree| tree.is_of(trace)).unwrap_or_else(|| {
                let namesakes = trees.iter().filter(|tree| tree.name == trace.name()).count();
                trees.push(TreeTally::new(trace, namesakes + 1));
                trees.len() - 1
            });
            trees[index].add(&source);
        }
    }
    ensure!(!trees.is_empty(), "{}: there are no ticks to count", args.files[0].display());

    let mut out = BufWriter::new(io::stdout().lock());
    match args.format {
        Format::Text => {
            print::text(&mut out, &trees)?;
            print::bad_runs(&mut out, &sources.bad_runs)?;
        }
        Format::Json => print::json(&mut out, &trees)?,
        Format::Csv => print::csv(&mut out, &trees)?,
    }
    Ok(out.flush()?)
}
