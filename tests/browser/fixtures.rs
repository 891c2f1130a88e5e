//! Writes the pages and diagrams that the browser tests read, into the directory that it is given.
//!
//! Given `serve PORT` or `edition PORT NAME` instead, it is a program that they watch.

use std::fmt::Display;
use std::path::PathBuf;
use std::{env, fs, io};

use pleach::observe::{Recorder, Trace};
use pleach::{Status, draw};

mod army;
mod edited;
mod failures;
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
    let arguments = Vec::from_iter(env::args());
    if let [_, command, port, edition @ ..] = &arguments[..] {
        let port = port.parse().map_err(io::Error::other)?;
        return if command == "serve" {
            program::serve(port)
        } else {
            edited::serve(port, edition)
        };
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
    let (trace, causes) = failures::run();
    write("failures.html", &trace.html())?;
    write("failures.json", &serde_json::json!(causes))?;
    write("crash.html", &failures::crash().html())?;
    write("thousand.html", &thousand::trace()?.html())?;
    write("dock.html", &serde_json::from_str::<Trace>(include_str!("dock.json"))?.html())?;
    let cut_short =
        include_str!("dock.json").replace(r#""first_tick""#, r#""last_tick": 1500, "first_tick""#);
    write("cut.html", &serde_json::from_str::<Trace>(&cut_short)?.html())?;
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
