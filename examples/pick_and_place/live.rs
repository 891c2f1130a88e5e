//! All four runs at once, over and over, for a browser to watch.

use std::time::Duration;
use std::{io, thread};

use pleach::observe::live::{Server, Watcher};

use crate::run::{Run, write_notes};

const CYCLE: Duration = Duration::from_millis(150);

/// Never returns, unless the server cannot start.
pub fn serve(first: Run) -> io::Result<()> {
    let server = Server::start()?;
    println!("Open {} in a browser. Ctrl+C ends the program.", server.url());

    // The page opens on the tree that was watched first.
    let mut runs = Run::NAMED;
    runs.sort_by_key(|&(_, run)| run != first);
    thread::scope(|scope| {
        for (name, run) in runs {
            let watcher = server.watch(name).pausable();
            scope.spawn(move || repeat(run, watcher));
        }
    });
    Ok(())
}

fn repeat(run: Run, mut watcher: Watcher) {
    loop {
        run.play(&mut watcher, |watcher, robot| {
            write_notes(robot, |name, value| watcher.annotate(name, value));
            thread::sleep(CYCLE);
            while watcher.is_paused() {
                thread::sleep(CYCLE / 10);
            }
        });
    }
}
