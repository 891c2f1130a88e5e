//! The compact recorder's stream, whole and as a bad wire leaves it.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use pleach::observe::{CompactRecorder, Event, Recorder, Trace};
use pleach::{Blackboard, Rng, tree};

use crate::rover::{Mission, Rover};

/// What `record(rover)` gave when the format was new.
const SAMPLE: &str = "tests/traces/samples/compact-1.bin";
const END_OF_FRAME: u8 = 0xC0;

type Both<'a> = (Recorder, CompactRecorder<&'a mut dyn FnMut(&[u8])>);

/// The trace that the stream should give, and the stream.
fn record(run: impl FnOnce(&mut Both<'_>)) -> (Trace, Vec<u8>) {
    let mut stream = Vec::new();
    let mut sink = |bytes: &[u8]| stream.extend(bytes);
    let mut both: Both<'_> = (Recorder::new(), CompactRecorder::new(&mut sink));
    run(&mut both);
    (both.0.trace(), stream)
}

fn rover(both: &mut Both<'_>) {
    let (mut mission, mut rover) = (Mission::new(), Rover::default());
    mission.halt_observed(&mut rover, &mut *both);
    for tick in 1..=11 {
        rover.blocked = tick == 6;
        match tick {
            9 | 10 => mission.wind_down_observed(&mut rover, &mut *both),
            _ => mission.tick_observed(&mut rover, &mut *both),
        };
        both.0.annotate("metres ≈", rover.metres);
        both.1.annotate("metres ≈", rover.metres);
    }
    mission.halt_observed(&mut rover, &mut *both);
}

tree! {
    tree Pump(board: &mut Blackboard<u32>) {
        Forever {
            Timeout(300ms) {
                Match(board.data % 3) {
                    0 => "prime": Wait(100ms),
                    1 => "read": do "ÀÛ".parse::<u8>().map(drop),
                    _ => Running,
                }
            }
        }
    }
}

fn pump(ticks: u32) -> impl FnOnce(&mut Both<'_>) {
    move |both| {
        let (mut pump, mut board) = (Pump::new(), Blackboard::new(0));
        for tick in 0..ticks {
            board.data = tick / 7;
            board.advance(Duration::from_nanos([20_000_000, 1_000, 7, 999_993][tick as usize % 4]));
            pump.tick_observed(&mut board, &mut *both);
        }
    }
}

fn read(stream: &[u8]) -> Trace {
    Trace::read(stream).unwrap()
}

#[test]
fn the_stream_gives_the_trace_that_a_recorder_does() {
    let halt_first = |both: &mut Both<'_>| {
        let (mut pump, mut board) = (Pump::new(), Blackboard::new(0));
        pump.tick(&mut board);
        pump.halt_observed(&mut board, &mut *both);
        pump.tick_observed(&mut board, &mut *both);
    };
    for (trace, stream) in [record(rover), record(pump(500)), record(halt_first)] {
        assert_eq!(read(&stream), trace);
    }
}

#[test]
fn the_sample_opens() {
    let (sample, (today, _)) = (Trace::open(SAMPLE).unwrap(), record(rover));
    assert_eq!((sample.name(), sample.ticks()), (today.name(), today.ticks()));
    let labels = |trace: &Trace| Vec::from_iter(trace.nodes().iter().map(|it| it.label.clone()));
    assert_eq!(labels(&sample), labels(&today));
}

#[test]
fn recording_allocates_nothing() {
    let mut written = 0;
    let allocations = allocation_counter::measure(|| {
        let mut recorder = CompactRecorder::new(|bytes| written += bytes.len());
        let (mut pump, mut board) = (Pump::new(), Blackboard::new(1));
        (0..100).for_each(|_| _ = pump.tick_observed(&mut board, &mut recorder));
    });
    assert_eq!(allocations.count_total, 0);
    assert!(written > 0);
}

/// Each tick that is left is as it was, but for a decision that was made in a gap.
#[track_caller]
fn assert_part_of(part: &Trace, whole: &Trace) {
    for tick in part.ticks() {
        let original = whole.tick(tick.number()).unwrap();
        assert_eq!((tick.events(), tick.time()), (original.events(), original.time()));
    }
}

#[test]
fn a_reader_may_join_at_any_byte() {
    let (trace, stream) = record(pump(150));
    let ends = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == END_OF_FRAME).count();
    for start in (0..stream.len() / 3).step_by(7) {
        let late = read(&stream[start..]);
        assert_eq!((late.name(), late.nodes()), (trace.name(), trace.nodes()));
        assert_part_of(&late, &trace);
        assert!(late.gaps().next().is_none() && late.tick(150).is_some());
        assert!(150 - late.ticks().len() <= ends(&stream[..start]) + 1);
    }
}

#[test]
fn a_short_piece_has_the_outline_or_says_what_it_lacks() {
    let length = |ticks| record(pump(ticks)).1.len();
    let (trace, stream) = record(pump(39));
    let piece = read(&stream[length(25)..]);
    let parents = |trace: &Trace| Vec::from_iter(trace.nodes().iter().map(|it| it.parent));
    assert_eq!((parents(&piece), &*piece.nodes()[3].label), (parents(&trace), "node 3"));
    assert_eq!(piece.ticks().len(), 14);

    let error = Trace::read(&stream[length(5)..length(20)]).unwrap_err().to_string();
    assert!(error.starts_with("the stream has only 2 of its tree's 6 nodes"), "{error}");

    let (trace, described) = record(|both| {
        pump(20)(both);
        both.1.describe();
    });
    assert_eq!(read(&described[length(19)..]).nodes(), trace.nodes());
}

#[test]
fn lost_changed_and_added_bytes_cost_only_their_ticks() {
    const FAULTS: usize = 10;

    let (trace, stream) = record(pump(300));
    for seed in 0..100 {
        let mut random = Blackboard::new(()).with_seed(seed);
        let mut below = |limit: usize| random.next_u32() as usize % limit;
        let mut damaged = stream.clone();
        for _ in 0..FAULTS {
            let at = below(damaged.len() - 4);
            match below(3) {
                0 => drop(damaged.drain(at..=at + below(4))),
                1 => damaged[at] ^= 1 << below(8),
                _ => damaged.insert(at, below(256) as u8),
            }
        }
        let part = read(&damaged);
        assert_eq!(part.nodes(), trace.nodes());
        assert_part_of(&part, &trace);
        assert!((300 - 2 * FAULTS..300).contains(&part.ticks().len()), "seed {seed}");
    }
}

#[test]
fn a_halt_that_is_lost_between_two_ticks_leaves_a_note() {
    let (trace, stream) = record(|both| {
        let (mut pump, mut board) = (Pump::new(), Blackboard::new(0));
        pump.tick_observed(&mut board, &mut *both);
        pump.halt_observed(&mut board, &mut *both);
        pump.tick_observed(&mut board, &mut *both);
    });
    assert_eq!(read(&stream), trace);
    let mut frames = Vec::from_iter(stream.split_inclusive(|&byte| byte == END_OF_FRAME));
    frames.remove(frames.len() - 2);
    let shown = read(&frames.concat()).tree_at(1).width(200).to_string();
    assert!(shown.contains("a halt or a note after this tick was lost"), "{shown}");
}

#[test]
fn a_boot_log_and_a_reset_lose_nothing() {
    let (_, run) = record(pump(5));
    let trace = read(&[&*b"{boot}\r\n".repeat(10_000), &*run, b"boot\r\n", &*run].concat());
    let numbers = Vec::from_iter(trace.ticks().iter().map(|tick| tick.number()));
    assert_eq!(numbers, Vec::from_iter(1..=10));
    assert!(trace.tree_at(6).width(200).to_string().contains("the firmware started again"));
}

#[test]
fn after_new_firmware_the_new_tree_is_read_and_the_old_one_is_mentioned() {
    let ((old, first), (new, second)) = (record(rover), record(pump(5)));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, [first, second].concat()).unwrap();
    let trace = Trace::open(&file).unwrap();
    assert_eq!(Trace::open_all(&file).unwrap(), [old, trace.clone()]);
    assert_eq!((trace.nodes(), &trace.ticks()[1..]), (new.nodes(), &new.ticks()[1..]));
    assert!(trace.tree_at(1).width(200).to_string().contains("of another tree are left out"));
}

#[test]
fn a_tick_that_panics_is_kept_as_far_as_it_came() {
    tree! {
        tree Crash(_cx: &mut ()) {
            Sequence { "first": Success, do panic::resume_unwind(Box::new(())) as () }
        }
    }

    let stream = RefCell::new(Vec::new());
    let mut recorder = CompactRecorder::new(|bytes| stream.borrow_mut().extend(bytes));
    let mut tree = Crash::new();
    let tick = AssertUnwindSafe(|| tree.tick_observed(&mut (), &mut recorder));
    assert!(panic::catch_unwind(tick).is_err());
    recorder.annotate("panic", "caught");
    let trace = read(&stream.borrow());
    assert_eq!(trace.ticks()[0].crashed_at().map(|node| node.index()), Some(2));
    assert!(trace.ticks()[0].events().contains(&(trace.find("first").unwrap(), Event::Entered)));
}
