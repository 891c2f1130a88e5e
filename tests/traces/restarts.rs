//! What is left of a crash after restarts, damage and rotation.

use std::io::ErrorKind;
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, panic, thread};

use pleach::observe::{FlightRecorder, Tick, Trace};
use pleach::{Status, tree};

use self::End::{Killed, Panic, Well};
use crate::flight::{patrol, sizes};

/// Room for about 130 ticks.
const FILE_BYTES: u64 = 10_000;

tree! {
    tree Idle(_world: &mut ()) { Running }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum End {
    Well,
    Killed,
    Panic,
}

fn record(path: &Path, name: &str, ticks: u32, end: End) {
    record_with(FlightRecorder::rotating(path, FILE_BYTES, 4).unwrap(), path, name, ticks, end);
}

/// Each tick has the note `name`.
fn record_with(recorder: FlightRecorder, path: &Path, name: &str, ticks: u32, end: End) {
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        let (mut idle, mut recorder) = (Idle::new(), recorder);
        for _ in 0..ticks {
            assert_eq!(idle.tick_observed(&mut (), &mut recorder), Status::Running);
            recorder.annotate(name, "");
        }
        if end == Panic {
            panic::resume_unwind(Box::new(()));
        }
    }));
    assert_eq!(outcome.is_err(), end == Panic);
    if end == Killed {
        // A program that is killed leaves the first line as it was written.
        let text = fs::read_to_string(path).unwrap();
        fs::write(path, text.replacen(r#""exit":"clean""#, r#""exit":"dirty""#, 1)).unwrap();
    }
}

/// The name and the last tick of the run in each file, after these runs.
fn left_after(runs: &[(&str, u32, End)]) -> Vec<(String, u64)> {
    let folder = tempfile::tempdir().unwrap();
    for &(name, ticks, end) in runs {
        record(&folder.path().join("run.jsonl"), name, ticks, end);
    }
    let files = sizes(folder.path());
    assert!(files.len() <= 4 && files.iter().all(|file| file.1 <= FILE_BYTES), "{files:?}");
    let end = |(file, _): &(String, u64)| {
        let last = Trace::open(folder.path().join(file)).unwrap().ticks().last()?.clone();
        Some((last.annotations().next()?.0.to_owned(), last.number()))
    };
    files.iter().filter_map(end).collect()
}

#[test]
fn a_crash_outlives_a_loop_of_restarts() {
    for (ticks, end) in [(0, Well), (2, Well), (2, Panic), (50, Panic), (110, Killed), (300, Well)]
    {
        let mut runs = vec![("old", 90, Well), ("crash", 50, Panic)];
        runs.extend([("restart", ticks, end); 6]);
        assert!(left_after(&runs).contains(&("crash".into(), 50)), "{ticks} {end:?}");
    }
}

#[test]
fn the_panic_that_began_a_loop_outlives_runs_that_were_killed() {
    let mut killed_after = vec![("crash", 100, Panic), ("later", 60, Killed)];
    killed_after.extend([("later", 10, Killed); 4]);
    for earlier in [Killed, Panic] {
        let mut runs = vec![("old", 2, earlier), ("good", 50, Well), ("crash", 100, Panic)];
        runs.extend([("restart", 60, Panic); 5]);
        assert!(left_after(&runs).contains(&("crash".into(), 100)), "{earlier:?}");
    }
    assert!(left_after(&killed_after).contains(&("crash".into(), 100)));
}

#[test]
fn a_crash_just_after_a_rotation_keeps_the_file_before() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    record(&path, "crash", 140, Panic);
    assert!(Trace::read(fs::File::open(&path).unwrap()).unwrap().ticks().len() < 30);
    record(&path, "later", 800, Well);
    assert_eq!(Trace::open(folder.path().join("run.2.jsonl")).unwrap().ticks().len(), 140);
}

#[test]
fn by_default_it_is_the_bytes_that_are_limited() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    let run = || record_with(FlightRecorder::create(&path).unwrap(), &path, "run", 5, Well);
    (0..6).for_each(|_| run());
    assert_eq!(sizes(folder.path()).len(), 6);

    for (name, _) in sizes(folder.path()) {
        let file = fs::File::options().append(true).open(folder.path().join(name)).unwrap();
        file.set_len(50 << 20).unwrap();
    }
    run();
    let large = sizes(folder.path()).into_iter().map(|file| file.1 >> 20);
    assert!(large.eq([50, 50, 50, 0]));
}

#[test]
fn a_file_that_only_has_the_name_of_an_older_one_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name| folder.path().join(name);
    record(&file("arm.1.jsonl"), "another arm", 77, Well);
    fs::write(file("arm.3.jsonl"), "notes").unwrap();
    (0..6).for_each(|_| record(&file("arm.jsonl"), "arm", 300, Well));
    let ticks = |name| Trace::open(file(name)).unwrap().ticks().len();
    assert_eq!([ticks("arm.1.jsonl"), ticks("arm.jsonl")], [77, 300]);
    assert_eq!(fs::read_to_string(file("arm.3.jsonl")).unwrap(), "notes");
    assert_eq!(sizes(folder.path()).len(), 6);
}

#[test]
fn a_new_crash_is_not_lost_for_old_ones() {
    let mut runs =
        vec![("old", 90, Panic), ("old", 90, Panic), ("old", 90, Panic), ("crash", 20, Panic)];
    runs.extend([("restart", 1, Panic); 5]);
    runs.extend([("latest", 1, Panic), ("now", 1, Well)]);
    let left = left_after(&runs);
    assert!(
        left.contains(&("crash".into(), 20)) && left.contains(&("latest".into(), 1)),
        "{left:?}"
    );
}

#[test]
fn of_runs_that_ended_well_the_oldest_goes_unless_it_dwarfs_the_rest() {
    let names = |first| {
        let runs =
            [("a", first, Well), ("b", 9, Well), ("c", 12, Well), ("d", 8, Well), ("e", 9, Well)];
        String::from_iter(left_after(&runs).into_iter().map(|run| run.0))
    };
    assert_eq!([names(10), names(80)], ["dcbe", "dcae"]);
}

#[test]
fn any_file_of_a_run_opens_all_of_it() {
    for (stem, extension) in [("run", ".jsonl"), ("robot.2", ".jsonl"), ("run", "")] {
        let folder = tempfile::tempdir().unwrap();
        let file = |age: &str| folder.path().join(format!("{stem}{age}{extension}"));
        record(&file(""), "long", 330, Well);
        record(&file(""), "short", 1, Well);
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
    record(&path, "long", 300, Well);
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
fn a_hole_of_any_size_at_the_start_leaves_the_end() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    for (ticks, hole) in [(1, 100), (2000, 8192), (2000, 40_000)] {
        record_with(FlightRecorder::create(&path).unwrap(), &path, "run", ticks, Panic);
        let (mut bytes, all) = (fs::read(&path).unwrap(), Trace::open(&path).unwrap());
        bytes[..hole].fill(0);
        fs::write(&path, &bytes).unwrap();
        for trace in [Trace::open(&path).unwrap(), Trace::read(&*bytes).unwrap()] {
            assert_eq!(trace.nodes(), all.nodes());
            assert!(all.ticks().ends_with(trace.ticks()) && !trace.ticks().is_empty());
        }
    }
}

#[test]
fn no_flipped_bit_gives_a_false_tick_or_a_false_node() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    record(&path, "run", 4, Well);
    let (sound, all) = (fs::read(&path).unwrap(), Trace::open(&path).unwrap());
    for at in 0..sound.len() {
        let mut bytes = sound.clone();
        bytes[at] ^= 1;
        let trace = Trace::read(&*bytes).unwrap_or_else(|error| panic!("at {at}: {error}"));
        assert_eq!((trace.name(), trace.nodes()), (all.name(), all.nodes()), "{at}");
        assert!(trace.ticks().iter().all(|tick| all.ticks().contains(tick)), "{at}");
        assert!(trace.ticks().len() >= 2, "{at}");
    }
}

#[test]
fn a_stream_that_a_tool_has_saved_with_other_spaces_and_escapes_is_not_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    record(&path, "é", 20, Well);
    let (text, all) = (fs::read_to_string(&path).unwrap(), Trace::open(&path).unwrap());
    fs::write(&path, text.replace("\":", "\": ").replace('é', "\\u00e9")).unwrap();
    assert_eq!(Trace::open(&path).unwrap(), all);
}

#[test]
fn a_recording_opens_whole_in_the_middle_of_a_rotation() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name| folder.path().join(name);
    record(&file("run.jsonl"), "long", 200, Well);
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
