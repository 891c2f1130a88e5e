//! What is left of a crash after restarts, damage and rotation.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, panic, thread};

use pleach::observe::{FlightRecorder, Tick, Trace};
use pleach::{Status, tree};

use crate::flight::{patrol, sizes};

tree! {
    tree Idle(_world: &mut ()) { Running }
}

/// Each tick has the note `name`.
fn record(path: &Path, name: &str, ticks: u32, crashes: bool) {
    let outcome = panic::catch_unwind(|| {
        let (mut idle, mut recorder) =
            (Idle::new(), FlightRecorder::rotating(path, 8000, 4).unwrap());
        for _ in 0..ticks {
            assert_eq!(idle.tick_observed(&mut (), &mut recorder), Status::Running);
            recorder.annotate(name, "");
        }
        if crashes {
            panic::resume_unwind(Box::new(()));
        }
    });
    assert_eq!(outcome.is_err(), crashes);
}

/// The name and the last tick of the run in each file, after these runs.
fn left_after(runs: &[(&str, u32, bool)]) -> Vec<(String, u64)> {
    let folder = tempfile::tempdir().unwrap();
    for &(name, ticks, crashes) in runs {
        record(&folder.path().join("run.jsonl"), name, ticks, crashes);
    }
    let files = sizes(folder.path());
    assert!(files.len() <= 4 && files.iter().all(|file| file.1 <= 8000), "{files:?}");
    let end = |(file, _): &(String, u64)| {
        let last = Trace::open(folder.path().join(file)).unwrap().ticks().last()?.clone();
        Some((last.annotations().next()?.0.to_owned(), last.number()))
    };
    files.iter().filter_map(end).collect()
}

#[test]
fn a_crash_outlives_a_loop_of_restarts() {
    for (ticks, crashes) in [(0, false), (2, false), (2, true), (50, true), (300, false)] {
        let mut runs = vec![("old", 90, false), ("crash", 50, true)];
        runs.extend([("restart", ticks, crashes); 6]);
        assert!(left_after(&runs).contains(&("crash".into(), 50)), "{ticks} {crashes}");
    }
}

#[test]
fn a_new_crash_is_not_lost_for_old_ones() {
    let mut runs =
        vec![("old", 90, true), ("old", 90, true), ("old", 90, true), ("crash", 20, true)];
    runs.extend([("restart", 1, true); 5]);
    runs.extend([("latest", 1, true), ("now", 1, false)]);
    let left = left_after(&runs);
    assert!(
        left.contains(&("crash".into(), 20)) && left.contains(&("latest".into(), 1)),
        "{left:?}"
    );
}

#[test]
fn of_runs_that_ended_well_the_oldest_goes_unless_it_dwarfs_the_rest() {
    let names = |first| {
        let runs = [
            ("a", first, false),
            ("b", 9, false),
            ("c", 12, false),
            ("d", 8, false),
            ("e", 9, false),
        ];
        String::from_iter(left_after(&runs).into_iter().map(|run| run.0))
    };
    assert_eq!([names(10), names(80)], ["dcbe", "dcae"]);
}

#[test]
fn any_file_of_a_run_opens_all_of_it() {
    for (stem, extension) in [("run", ".jsonl"), ("robot.2", ".jsonl"), ("run", "")] {
        let folder = tempfile::tempdir().unwrap();
        let file = |age: &str| folder.path().join(format!("{stem}{age}{extension}"));
        record(&file(""), "long", 330, false);
        record(&file(""), "short", 1, false);
        let ticks = |age| Trace::open(file(age)).unwrap().ticks().len();
        assert_eq!(["", ".1", ".2", ".3"].map(ticks), [1, 330, 330, 330]);

        fs::remove_file(file(".2")).unwrap();
        assert_eq!(Trace::open(file(".3")).unwrap().gaps().count(), 1);
    }
}

#[test]
fn a_hole_in_any_file_is_a_gap_though_it_takes_the_heading() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    record(&path, "long", 300, false);
    let all = Trace::open(&path).unwrap();
    for (name, hole) in
        [("run.1.jsonl", 2000..3000), ("run.1.jsonl", 0..1000), ("run.jsonl", 0..600)]
    {
        let file = folder.path().join(name);
        let sound = fs::read(&file).unwrap();
        let mut bytes = sound.clone();
        bytes[hole].fill(0);
        fs::write(&file, bytes).unwrap();
        let trace = Trace::open(&path).unwrap();
        assert_eq!((trace.gaps().count(), trace.ticks().last()), (1, all.ticks().last()));
        assert!(trace.ticks().len() > 280, "{name}");
        assert!(trace.ticks().iter().all(|tick| all.tick(tick.number()) == Some(tick)));
        fs::write(&file, sound).unwrap();
    }
}

#[test]
fn damage_to_the_heading_of_the_only_file_costs_no_other_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    patrol(&mut FlightRecorder::create(&path).unwrap(), 60);
    let (sound, all) = (fs::read(&path).unwrap(), Trace::open(&path).unwrap());
    let heading = sound.iter().position(|&byte| byte == b'\n').unwrap();
    for at in (0..60).step_by(4).chain((60..heading).step_by(150)) {
        let mut bytes = sound.clone();
        bytes[at] = [b'"', b'z'][at % 8 / 4];
        fs::write(&path, bytes).unwrap();
        let trace = Trace::open(&path).unwrap_or_else(|error| panic!("at {at}: {error}"));
        assert_eq!((trace.ticks(), trace.nodes().len()), (all.ticks(), all.nodes().len()), "{at}");
    }
    fs::write(&path, [&[0; 4096], &sound[4096..]].concat()).unwrap();
    assert_eq!(Trace::open(&path).unwrap().ticks().last(), all.ticks().last());
}

#[test]
fn a_recording_opens_whole_in_the_middle_of_a_rotation() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name| folder.path().join(name);
    record(&file("run.jsonl"), "long", 200, false);
    let all = Trace::open(file("run.jsonl")).unwrap();

    // One who reads while the files move meets this one twice.
    fs::rename(file("run.1.jsonl"), file("run.2.jsonl")).unwrap();
    fs::copy(file("run.jsonl"), file("run.1.jsonl")).unwrap();
    assert_eq!(Trace::open(file("run.jsonl")).unwrap(), all);
    fs::rename(file("run.jsonl"), file("run.jsonl.new")).unwrap();
    fs::write(file("run.jsonl.new"), "").unwrap();
    assert_eq!(Trace::open(file("run.jsonl")).unwrap(), all);
}

#[test]
fn a_reader_beside_a_recorder_that_rotates_sees_no_tick_twice_and_misses_none() {
    let folder = tempfile::tempdir().unwrap();
    let (path, is_done) = (folder.path().join("run.jsonl"), AtomicBool::new(false));
    let mut recorder = FlightRecorder::rotating(&path, 4000, 100).unwrap();
    thread::scope(|scope| {
        scope.spawn(|| {
            patrol(&mut recorder, 300);
            recorder.finish().unwrap();
            is_done.store(true, Ordering::Release);
        });
        while !is_done.load(Ordering::Acquire) {
            let trace = Trace::open(&path).unwrap();
            assert!(trace.ticks().iter().map(Tick::number).eq(1..=trace.ticks().len() as u64));
        }
    });
}

#[test]
fn a_second_recorder_on_one_path_is_refused_and_moves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    let mut first = FlightRecorder::create(&path).unwrap();
    patrol(&mut first, 5);
    assert_eq!(FlightRecorder::create(&path).unwrap_err().kind(), ErrorKind::ResourceBusy);
    first.finish().unwrap();
    assert_eq!((sizes(folder.path()).len(), Trace::open(&path).unwrap().ticks().len()), (1, 5));
    FlightRecorder::create(&path).unwrap();
}
