//! Writes the pages and diagrams that the browser tests read, into the directory that it is given.
//!
//! Given `serve PORT` instead, it is the program that they watch.

use std::fmt::Display;
use std::path::PathBuf;
use std::{env, fs, io};

use pleach::observe::{Recorder, Trace};
use pleach::{Status, draw};

mod army;
#[path = "../traces/hostile.rs"]
mod hostile;
mod plant;
mod program;
#[path = "../traces/rover.rs"]
mod rover;
mod stops;
mod thousand;

use army::{Army, Dice};

fn big_run() -> Trace {
    let (mut army, mut dice, mut recorder) =
        (Army::new(), Dice::new(()).with_seed(1), Recorder::new());
    for tick in 1..=100_000 {
        army.tick_observed(&mut dice, &mut recorder);
        recorder.annotate("seconds", format_args!("{}.{:02}", tick / 100, tick % 100));
    }
    recorder.trace()
}

fn main() -> io::Result<()> {
    if env::args().nth(1).as_deref() == Some("serve") {
        return program::serve(env::args().nth(2).and_then(|port| port.parse().ok()).unwrap_or(0));
    }
    let directory = PathBuf::from(env::args_os().nth(1).expect("give a directory to write into"));
    let write = |name: &str, text: &dyn Display| fs::write(directory.join(name), text.to_string());

    for (name, shape) in [("rover", rover::Mission::SHAPE), ("hostile", hostile::Hostile::SHAPE)] {
        write(&format!("{name}.txt"), &draw::text(shape))?;
        write(&format!("{name}.mmd"), &draw::mermaid(shape))?;
        write(&format!("{name}.dot"), &draw::dot(shape))?;
    }
    write("rover.html", &rover::run(Recorder::new()).html())?;
    write("bounded.html", &rover::run(Recorder::bounded(6)).html())?;
    write("empty.html", &Recorder::new().trace().html())?;
    write("hostile.html", &hostile::run().html())?;
    write("plant.html", &plant::run().html())?;
    write("stops.html", &stops::run().html())?;
    write("thousand.html", &thousand::trace()?.html())?;
    write("dock.html", &serde_json::from_str::<Trace>(include_str!("dock.json"))?.html())?;
    write("program.txt", &env::current_exe()?.display())?;

    let big = big_run();
    write("big.html", &big.html())?;
    let sent = big.find("sent");
    let fails = |status| status == Some(Status::Failure);
    let failures = big.ticks().iter().filter(|tick| fails(sent.and_then(|sent| tick.status(sent))));
    write(
        "big-failures.json",
        &format_args!("{:?}", Vec::from_iter(failures.map(|tick| tick.number()))),
    )
}
