//! A simulated arm picks up a mug and puts it in a bin. Start reading at `trees.rs`.
//!
//! ```text
//! cargo run --example pick_and_place
//! cargo run --example pick_and_place -- --run recovery --html run.html
//! cargo run --example pick_and_place --features live -- --live
//! ```

mod actions;
#[cfg(feature = "live")]
mod live;
#[cfg(all(test, feature = "verify"))]
mod proofs;
mod robot;
mod run;
#[cfg(test)]
mod tests;
mod trees;

use std::process::ExitCode;
use std::{env, fs};

use pleach::draw;

use run::{Outcome, Run};

const USAGE: &str = "\
usage: pick_and_place [--run NAME] [--html FILE | --live]

  --run slip       the first grasp slips, and the second holds (the default)
  --run give-up    every grasp slips, so the robot asks for help
  --run recovery   the mug is wedged, so the robot nudges it before it tries again
  --run stop       an emergency stop halts the moving arm
  --html FILE      also write a page in which to step through the run
  --live           repeat the runs in real time, to watch and pause in a browser";

#[derive(Debug, Default, PartialEq)]
struct Options {
    run: Run,
    html: Option<String>,
    help: bool,
}

impl Options {
    fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Self, String> {
        let mut options = Self::default();
        while let Some(flag) = arguments.next() {
            let mut value = || arguments.next().ok_or_else(|| format!("`{flag}` needs a value"));
            match flag.as_str() {
                "--run" => options.run = value()?.parse()?,
                "--html" => options.html = Some(value()?),
                "--help" | "-h" => options.help = true,
                _ => return Err(format!("there is no option `{flag}`")),
            }
        }
        Ok(options)
    }
}

fn main() -> ExitCode {
    match try_main() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn try_main() -> Result<(), String> {
    let (live, rest): (Vec<_>, Vec<_>) = env::args().skip(1).partition(|flag| flag == "--live");
    let options =
        Options::parse(rest.into_iter()).map_err(|error| format!("{error}\n\n{USAGE}"))?;
    if options.help {
        println!("{USAGE}");
        return Ok(());
    }
    if !live.is_empty() {
        if options.html.is_some() {
            return Err("give `--html` or `--live`, not both".into());
        }
        #[cfg(feature = "live")]
        return live::serve(options.run).map_err(|error| error.to_string());
        #[cfg(not(feature = "live"))]
        return Err("`--live` needs a feature: add `--features live` before the `--`".into());
    }

    let outcome = options.run.simulate();
    print(&outcome);
    if let Some(path) = options.html {
        fs::write(&path, outcome.trace.html().to_string())
            .map_err(|error| format!("cannot write {path}: {error}"))?;
        println!("Wrote {path}. Open it in a browser.");
    }
    Ok(())
}

fn print(Outcome { shape, trace, log, status, robot }: &Outcome) {
    println!("{}", draw::text(shape));
    println!("tick  arm (x, y, z)          hand     what happened");
    for line in log {
        println!("{line}");
    }
    println!("\n{}", trace.timeline());
    println!("{status:?} on tick {}. The mug is {}.", log.len(), robot.whereabouts_of_mug());
}
