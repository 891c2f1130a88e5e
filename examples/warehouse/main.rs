//! A warehouse robot fills orders from a queue. Start reading at `trees.rs`.
//!
//! An async planner gives each order its route. The first pick sticks, and is tried again. Later
//! the battery runs low in the middle of a pick, so the robot folds its arm, docks, and then goes
//! on with the same order.
//!
//! ```text
//! cargo run --example warehouse
//! cargo run --example warehouse -- --html run.html
//! cargo run --example warehouse --features live -- --live
//! ```

mod actions;
mod planner;
#[cfg(all(test, feature = "verify"))]
mod proofs;
mod robot;
#[cfg(test)]
mod tests;
mod trees;

use std::error::Error;
use std::fmt::Display;
use std::process::ExitCode;
use std::time::Duration;
use std::{env, fs};

use pleach::drive::AsyncLoop;
use pleach::observe::{Recorder, Trace};
use pleach::{End, draw};
use tokio::time::{self, Instant, Sleep};

use crate::robot::{Board, Robot};
use crate::trees::Shift;

const USAGE: &str = "\
usage: warehouse [--html FILE | --live]

  --html FILE   also write a page in which to step through the run
  --live        repeat the shift in real time, to watch and pause in a browser";

/// Runs low during the first pick of the last order.
const BATTERY: u32 = 57;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let arguments = Vec::from_iter(env::args().skip(1));
    let outcome = match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        [] => tell(None).await,
        ["--html", path] => tell(Some(path)).await,
        ["--live"] => serve().await,
        ["--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => Err(format!("these are not its options\n\n{USAGE}").into()),
    };
    outcome
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

async fn tell(page: Option<&str>) -> Result<(), Box<dyn Error>> {
    // Tokio's clock then jumps over every sleep.
    time::pause();
    let (end, robot, trace) = simulate(BATTERY).await;
    println!("{}\n{}\n{end:?}", draw::text(Shift::SHAPE), robot.story.join("\n"));
    if let Some(path) = page {
        fs::write(path, trace.html().to_string())
            .map_err(|error| format!("cannot write {path}: {error}"))?;
        println!("Wrote {path}. Open it in a browser.");
    }
    Ok(())
}

async fn simulate(battery: u32) -> (End, Robot, Trace) {
    let (mut board, mut recorder) = (Board::new(Robot::new(battery)), Recorder::new());
    let shift = recorder.record_with(Shift::new(), |recorder, robot| {
        write_notes(robot, |name, value| recorder.annotate(name, value));
    });
    let end = driver().run(shift, &mut board).await;
    (end, board.data, recorder.trace())
}

/// Never returns, unless the server cannot start.
#[cfg(feature = "live")]
async fn serve() -> Result<(), Box<dyn Error>> {
    let server = pleach::observe::live::Server::start()?;
    println!("Open {} in a browser. Ctrl+C ends the program.", server.url());

    let (mut driver, mut board) = (driver(), Board::default());
    let mut watcher = server.watch("warehouse").pausing(driver.remote());
    loop {
        board.data = Robot::new(BATTERY);
        let shift = watcher.record_with(Shift::new(), |watcher, robot| {
            write_notes(robot, |name, value| watcher.annotate(name, value));
        });
        driver.run(shift, &mut board).await;
    }
}

#[cfg(not(feature = "live"))]
async fn serve() -> Result<(), Box<dyn Error>> {
    Err("`--live` needs a feature: add `--features live` before the `--`".into())
}

fn driver() -> AsyncLoop<fn(Duration) -> Sleep> {
    let start = Instant::now();
    let driver = AsyncLoop::new(time::sleep as _).poll_every(Duration::from_millis(100));
    driver.with_clock(move || start.elapsed())
}

/// What the viewer shows beside the tree.
fn write_notes(robot: &Robot, mut note: impl FnMut(&str, &dyn Display)) {
    note("position", &format_args!("{} m", robot.position));
    note("battery", &format_args!("{}%", robot.battery));
    note("arm", &robot.reach);
    note("orders waiting", &robot.orders.len());
}
