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
        let Some(unread) = sources.open(file)? else { continue };
        let index = trees.iter().position(|tree| tree.is_of(&unread.trace)).unwrap_or_else(|| {
            trees.push(TreeTally::new(&unread.trace));
            trees.len() - 1
        });
        trees[index].add(&unread);
    }
    ensure!(!trees.is_empty(), "there are no ticks to count");

    let mut out = BufWriter::new(io::stdout().lock());
    match args.format {
        Format::Text => print::text(&mut out, &trees)?,
        Format::Json => print::json(&mut out, &trees)?,
        Format::Csv => print::csv(&mut out, &trees)?,
    }
    Ok(out.flush()?)
}
