//! Times the contenders of each job in turn, many times over, so that they share the machine's noise.

mod jobs;

use std::hint::black_box;
use std::time::{Duration, Instant};

use jobs::{Contender, JOBS, Job};

const TURNS: usize = 301;
const TURN: Duration = Duration::from_micros(500);

fn main() {
    println!("{:8}{:18}{:>9}{:>14}{:>8}", "job", "contender", "ns a tick", "to the first", "bytes");
    for (name, job) in JOBS {
        compare(name, job());
    }
}

/// Seconds a round.
fn time(contender: &mut Contender, rounds: u32) -> f64 {
    let start = Instant::now();
    for _ in 0..rounds {
        black_box((contender.round)());
    }
    start.elapsed().as_secs_f64() / f64::from(rounds)
}

fn compare(job_name: &str, mut job: Job) {
    let rounds =
        |contender: &mut Contender| (TURN.as_secs_f64() / time(contender, 10)).ceil() as u32;
    let rounds: Vec<_> = job.contenders.iter_mut().map(rounds).collect();
    let mut turn = || -> Vec<f64> {
        job.contenders.iter_mut().zip(&rounds).map(|(it, &rounds)| time(it, rounds)).collect()
    };
    let turns: Vec<_> = (0..TURNS).map(|_| turn()).collect();
    for (index, Contender { name, bytes, .. }) in job.contenders.iter().enumerate() {
        let nanos = median(turns.iter().map(|turn| turn[index])) * 1e9 / job.ticks as f64;
        let ratio = median(turns.iter().map(|turn| turn[index] / turn[0]));
        println!("{job_name:8}{name:18}{nanos:9.2}{ratio:14.2}{bytes:8}");
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
