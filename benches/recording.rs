//! The cost of recording an event: `cargo bench --features json --bench recording`.
//!
//! Each item is an event. `plain` is the same ticks without an observer, so what it takes for an
//! item is the tree's own share of the others. `vec` is the least that a recorder could do.

use divan::counter::ItemsCount;
use divan::{Bencher, black_box};
use pleach::observe::{Event, LastFailure, Observer, Recorder};
use pleach::shape::NodeId;
use pleach::{Status, tree};

const TICKS: u32 = 10_000;

fn work(clock: u32, period: u32) -> Status {
    if clock.is_multiple_of(period) { Status::Success } else { Status::Running }
}

tree! {
    tree Arm(clock: &mut u32) {
        ReactiveSequence {
            if !clock.is_multiple_of(101),
            Fallback {
                Sequence {
                    do work(*clock, 4),
                    Retry(3) { use Grasp },
                    do work(*clock, 20),
                },
                do work(*clock, 1),
            },
        }
    }

    tree Grasp(clock: &mut u32) {
        Sequence {
            do work(*clock, 2),
            do work(*clock, 15),
            if clock.is_multiple_of(2),
        }
    }
}

#[derive(Default)]
struct Events(Vec<(NodeId, Event)>);

impl Observer for Events {
    #[inline]
    fn event(&mut self, node: NodeId, event: Event) {
        self.0.push((node, event));
    }
}

fn run<O: Observer>(mut observer: O) -> O {
    let mut arm = Arm::new();
    for mut clock in 0..TICKS {
        black_box(arm.tick_observed(black_box(&mut clock), &mut observer));
    }
    observer
}

fn events() -> ItemsCount {
    let count = run(Events::default()).0.len();
    let trace = run(Recorder::new()).trace();
    assert_eq!(trace.ticks().iter().map(|tick| tick.events().len()).sum::<usize>(), count);
    ItemsCount::new(count)
}

#[divan::bench]
fn plain(bencher: Bencher) {
    bencher.counter(events()).bench_local(|| {
        let mut arm = Arm::new();
        for mut clock in 0..TICKS {
            black_box(arm.tick(black_box(&mut clock)));
        }
    });
}

#[divan::bench]
fn vec(bencher: Bencher) {
    bencher.counter(events()).bench_local(|| run(Events::default()));
}

#[divan::bench]
fn unbounded(bencher: Bencher) {
    bencher.counter(events()).bench_local(|| run(Recorder::new()));
}

#[divan::bench]
fn bounded_and_full(bencher: Bencher) {
    let mut recorder = run(Recorder::bounded(1000));
    bencher.counter(events()).bench_local(|| {
        run(&mut recorder);
    });
}

#[divan::bench]
fn last_failure(bencher: Bencher) {
    bencher.counter(events()).bench_local(|| run(LastFailure::new()));
}

/// The ticking thread's share. Each run fits the buffer, so that none of it is dropped.
#[cfg(feature = "json")]
#[divan::bench(sample_size = 1)]
fn flight(bencher: Bencher) {
    let start = || pleach::observe::FlightRecorder::from_writer(std::io::sink()).unwrap();
    bencher.counter(events()).with_inputs(start).bench_local_refs(|recorder| {
        assert_eq!(run(recorder).dropped(), 0);
    });
}

fn main() {
    divan::main();
}
