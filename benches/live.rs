//! What being watched costs a tree of 200 nodes: `cargo bench --features live --bench live`.
//!
//! A thread asks for ticks as the page does. With `-- --browser`, open the page yourself instead.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use pleach::observe::live::{Server, Watcher};
use pleach::observe::{Observer, Recorder};
use serde_json::Value;

#[path = "../tests/browser/army.rs"]
mod army;

use army::{Army, Dice};

const PERIOD: Duration = Duration::from_millis(1);
const ROUNDS: usize = 10;
const TICKS_IN_A_ROUND: usize = 1000;

/// A tree, and how long each of its ticks took.
struct Timed<O> {
    army: Army,
    dice: Dice,
    observer: O,
    times: Vec<Duration>,
}

impl<O: Observer> Timed<O> {
    fn new(observer: O) -> Self {
        Self { army: Army::new(), dice: Dice::new(()).with_seed(1), observer, times: Vec::new() }
    }

    fn tick(&mut self) {
        self.army.tick_observed(&mut self.dice, &mut self.observer);
    }

    fn round(&mut self) {
        let mut due = Instant::now();
        for _ in 0..TICKS_IN_A_ROUND {
            due += PERIOD;
            thread::sleep(due.saturating_duration_since(Instant::now()));
            let start = Instant::now();
            self.tick();
            self.times.push(start.elapsed());
        }
    }

    /// The median, the mean and the 99th percentile, in microseconds.
    fn summary(&mut self) -> [f64; 3] {
        self.times.sort();
        let (times, count) = (&self.times, self.times.len());
        let mean = times.iter().sum::<Duration>() / count as u32;
        [times[count / 2], mean, times[count * 99 / 100]].map(|time| time.as_secs_f64() * 1e6)
    }
}

fn follow_like_a_page(address: SocketAddr) -> io::Result<()> {
    let (mut run, mut last) = (String::new(), 0);
    loop {
        let (mut stream, mut answer) = (TcpStream::connect(address)?, String::new());
        write!(stream, "GET /ticks?run={run}&last={last} HTTP/1.0\r\nHost: localhost\r\n\r\n")?;
        stream.read_to_string(&mut answer)?;
        let news: Value = serde_json::from_str(answer.lines().last().unwrap_or_default())?;
        if let Some(stretch) = news["trace"]["stretches"].as_array().and_then(|all| all.last()) {
            last = stretch[0].as_u64().unwrap() + stretch[1].as_u64().unwrap() - 1;
            run = news["run"].as_str().unwrap().into();
        }
        thread::sleep(Duration::from_millis(50));
    }
}

fn compare_times(watcher: &mut Watcher) {
    let (mut watched, mut all) = (Timed::new(watcher), Timed::new(Recorder::new()));
    let mut bounded = Timed::new(Recorder::bounded(1000));
    for _ in 0..ROUNDS {
        watched.round();
        all.round();
        bounded.round();
    }

    let row = |name: &str, [median, mean, tail]: [f64; 3]| {
        println!("{name:28}{median:8.2}{mean:8.2}{tail:8.2}");
    };
    println!("{:28}  median    mean    99th", "a tick at 1 kHz, in µs");
    let live = watched.summary();
    row("Watcher", live);
    for (name, peer) in [("Recorder::new", all.summary()), ("Recorder::bounded", bounded.summary())]
    {
        row(name, peer);
        row("  Watcher's ratio to it", [0, 1, 2].map(|index| live[index] / peer[index]));
    }
}

/// At up to 20 kHz, since a million ticks at 1 kHz take 17 minutes.
fn show_memory(watcher: &mut Watcher) {
    let mut tree = Timed::new(watcher);
    for tick in 1..=1_000_000 {
        tree.tick();
        if tick % 20 == 0 {
            thread::sleep(PERIOD);
        }
        if tick % 100_000 == 0 {
            let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
            let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
            let resident = resident.map_or("known only on Linux", str::trim);
            println!("{tick:9} ticks, {} dropped, memory {resident}", tree.observer.dropped());
        }
    }
}

fn main() -> io::Result<()> {
    assert_eq!(Army::SHAPE.node_count(), 200);
    let server = Server::bind("127.0.0.1:0")?;
    let (mut watcher, address) = (server.watch("army"), server.address());
    if env::args().any(|argument| argument == "--browser") {
        println!("Open {}, and press Enter.", server.url());
        io::stdin().read_line(&mut String::new())?;
    } else {
        thread::spawn(move || follow_like_a_page(address));
    }

    compare_times(&mut watcher);
    assert!(watcher.is_wanted(), "no page was open");
    show_memory(&mut watcher);
    Ok(())
}
