use std::io::{self, BufWriter, Write};

use anyhow::Result;
use clap::ColorChoice;
use pleach::observe::{Tick, Trace};

use crate::recording::{Recording, parse_tick};

/// How much of a long run is shown unless more is asked for.
const LATEST_TICKS: usize = 200;

/// Print a recorded run: its timeline, and the tree at its last tick
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    recording: Recording,

    /// Print only the tree, at this tick
    #[arg(long, value_name = "NUMBER", conflicts_with = "ticks", value_parser = parse_tick)]
    tick: Option<u64>,

    /// Fit the views to this many columns instead of the terminal
    #[arg(long, value_name = "COLUMNS")]
    width: Option<usize>,

    /// When to use colour
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

/// Applies the options to either view.
macro_rules! styled {
    ($view:expr, $args:ident) => {{
        let view = $args.width.map_or($view, |columns| $view.width(columns));
        match $args.color {
            ColorChoice::Auto => view,
            choice => view.color(choice == ColorChoice::Always),
        }
    }};
}

pub fn run(mut args: Args) -> Result<()> {
    // The library can measure a terminal only on Unix.
    let terminal = terminal_size::terminal_size_of(io::stdout());
    args.width = args.width.or(terminal.map(|(width, _)| width.0.into()));
    let trace = args.recording.load()?;
    let mut out = BufWriter::new(io::stdout().lock());
    let tick = match args.tick {
        Some(tick) => args.recording.require(&trace, &(tick..=tick)).map(|()| Some(tick))?,
        None => write_timeline(&mut out, &trace, &args)?,
    };
    if let Some(tick) = tick {
        write!(out, "{}", styled!(trace.tree_at(tick), args))?;
    }
    Ok(out.flush()?)
}

/// Gives the last tick that it shows.
fn write_timeline(out: &mut impl Write, trace: &Trace, args: &Args) -> io::Result<Option<u64>> {
    let mut numbers = args.recording.ticks.clone().unwrap_or(0..=u64::MAX);
    let ticks = trace.ticks();
    if args.recording.ticks.is_none() && ticks.len() > LATEST_TICKS {
        numbers = ticks[ticks.len() - LATEST_TICKS].number()..=u64::MAX;
        writeln!(
            out,
            "The last {LATEST_TICKS} of {} ticks. Pick others with --ticks.\n",
            ticks.len()
        )?;
    }
    writeln!(out, "{}", styled!(trace.timeline().ticks(numbers.clone()), args))?;
    Ok(ticks.iter().map(Tick::number).rfind(|number| numbers.contains(number)))
}
