//! The flight recorder, on good disks and bad.

use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};
use std::{env, fs, panic, thread};

use pleach::observe::{FlightRecorder, Observer, Recorder, Step, Tick, Trace};
use pleach::shape::NodeId;
use pleach::{Action, Status, tree};

use crate::rover::{self, Leg, Mission, Rover};

/// A disk that takes `room` more bytes, and stalls while someone has its lock.
#[derive(Clone)]
struct Disk(Arc<Mutex<Platter>>);

struct Platter {
    bytes: Vec<u8>,
    room: usize,
}

impl Disk {
    fn with_room(room: usize) -> Self {
        Self(Arc::new(Mutex::new(Platter { bytes: Vec::new(), room })))
    }

    fn trace(&self) -> Trace {
        Trace::read(&self.0.lock().unwrap().bytes[..]).unwrap_or_default()
    }
}

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut platter = self.0.lock().unwrap();
        let taken = bytes.len().min(platter.room);
        platter.room -= taken;
        platter.bytes.extend(&bytes[..taken]);
        if taken == 0 { Err(ErrorKind::StorageFull.into()) } else { Ok(taken) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn wait_until(mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never came about");
        thread::sleep(Duration::from_millis(5));
    }
}

pub fn patrol(observer: &mut impl Observer, ticks: u32) {
    let (mut mission, mut rover) = (Mission::new(), Rover::default());
    for tick in 1..=ticks {
        rover.blocked = tick % 7 == 0;
        mission.tick_observed(&mut rover, &mut *observer);
    }
}

fn last_number(trace: &Trace) -> u64 {
    trace.ticks().last().map_or(0, Tick::number)
}

pub fn sizes(folder: &Path) -> Vec<(String, u64)> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let size =
        |it: fs::DirEntry| (it.file_name().into_string().unwrap(), it.metadata().unwrap().len());
    let mut sizes = Vec::from_iter(entries.map(size));
    sizes.sort();
    sizes
}

#[test]
fn the_file_holds_what_a_recorder_would_though_it_is_written_between_any_two_calls() {
    let disk = Disk::with_room(usize::MAX);
    let mut recorder = FlightRecorder::from_writer(disk.clone()).unwrap();
    let (mut mission, mut rover) = (Mission::new(), Rover::default());
    mission.halt_observed(&mut rover, &mut recorder);
    recorder.annotate("too", "early");
    for tick in 1..=11 {
        rover.blocked = tick == 6;
        match tick {
            9 | 10 => mission.wind_down_observed(&mut rover, &mut recorder),
            _ => mission.tick_observed(&mut rover, &mut recorder),
        };
        wait_until(|| tick % 5 != 1 || last_number(&disk.trace()) == tick);
        recorder.annotate("metres", rover.metres);
    }
    mission.halt_observed(&mut rover, &mut recorder);
    recorder.finish().unwrap();
    assert_eq!(disk.trace(), rover::run(Recorder::new()));
}

#[test]
fn a_stalled_disk_costs_ticks_and_neither_time_nor_memory() {
    const TICKS: u32 = 40_000;

    let disk = Disk::with_room(usize::MAX);
    let mut both = (FlightRecorder::from_writer(disk.clone()).unwrap(), Recorder::new());
    patrol(&mut both, 1);
    let stall = disk.0.lock().unwrap();
    let counted = allocation_counter::measure(|| {
        while both.0.dropped() == 0 {
            patrol(&mut both.0, TICKS);
        }
    });
    assert_eq!(counted.count_total, 0);
    drop(stall);

    wait_until(|| {
        let dropped = both.0.dropped();
        patrol(&mut both.0, 1);
        both.0.dropped() == dropped
    });
    let dropped = both.0.dropped();
    both.0.finish().unwrap();
    let trace = disk.trace();
    assert_eq!(trace.gaps().map(|gap| gap.count() as u64).sum::<u64>(), dropped);
    assert_eq!(trace.ticks().last().unwrap().events(), both.1.trace().ticks()[0].events());
}

#[test]
fn a_full_disk_keeps_what_it_has_and_recording_resumes_when_there_is_room() {
    for room in [100, 4000] {
        let disk = Disk::with_room(room);
        let mut both = (FlightRecorder::from_writer(disk.clone()).unwrap(), Recorder::new());
        patrol(&mut both, 50);
        // One may be half written.
        wait_until(|| both.0.dropped() + last_number(&disk.trace()) + u64::from(room > 100) >= 50);
        assert_eq!(last_number(&disk.trace()) > 0, room > 100);

        disk.0.lock().unwrap().room = usize::MAX;
        patrol(&mut both, 5);
        assert_eq!(both.0.finish().unwrap_err().kind(), ErrorKind::StorageFull);
        let (kept, all) = (disk.trace(), both.1.trace());
        assert!(kept.ticks().len() < 50 && last_number(&kept) == 55);
        assert!(kept.ticks().iter().all(|tick| all.tick(tick.number()) == Some(tick)));
    }
}

#[test]
fn files_rotate_at_the_stated_size_and_open_as_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    let mut both = (FlightRecorder::rotating(&path, 8000, 3).unwrap(), Recorder::new());
    patrol(&mut both, 500);
    both.0.finish().unwrap();

    let (names, sizes): (Vec<_>, Vec<_>) = sizes(folder.path()).into_iter().unzip();
    assert_eq!(names, ["run.1.jsonl", "run.2.jsonl", "run.jsonl"]);
    assert!(sizes.iter().all(|&size| size <= 8000) && sizes[..2].iter().all(|&size| size > 7000));

    let (kept, all) = (Trace::open(&path).unwrap(), both.1.trace());
    let alone = |name| Trace::read(fs::File::open(folder.path().join(name)).unwrap()).unwrap();
    assert_eq!(
        kept.ticks().len(),
        names.iter().map(|name| alone(name).ticks().len()).sum::<usize>()
    );
    assert!(all.ticks().ends_with(kept.ticks()));
}

#[test]
fn an_earlier_run_or_tree_moves_aside_and_is_not_mixed_in() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    patrol(&mut FlightRecorder::create(&path).unwrap(), 9);
    let mut recorder = FlightRecorder::create(&path).unwrap();
    assert_eq!(Trace::open(&path).unwrap(), Trace::default());
    patrol(&mut recorder, 4);
    Leg::new(1).tick_observed(&mut Rover::default(), &mut recorder);
    recorder.finish().unwrap();

    for (file, tree, ticks) in [("run", "Leg", 1), ("run.1", "Mission", 4), ("run.2", "Mission", 9)]
    {
        let trace = Trace::open(folder.path().join(format!("{file}.jsonl"))).unwrap();
        assert_eq!((trace.name(), trace.ticks().len()), (tree, ticks));
    }
}

#[test]
fn trees_that_take_turns_lose_no_tick() {
    let (folder, disk) = (tempfile::tempdir().unwrap(), Disk::with_room(usize::MAX));
    let [path, copy] = ["run.jsonl", "copy.jsonl"].map(|name| folder.path().join(name));
    let sent = FlightRecorder::from_writer(disk.clone()).unwrap();
    let mut flight = (FlightRecorder::rotating(&path, 1 << 20, 2).unwrap(), sent);
    let (mut mission, mut leg, mut rover) = (Mission::new(), Leg::new(9), Rover::default());
    let mut alone = [Recorder::new(), Recorder::new()];
    for _ in 0..101 {
        mission.tick_observed(&mut rover, &mut (&mut flight, &mut alone[0]));
        leg.tick_observed(&mut rover, &mut (&mut flight, &mut alone[1]));
    }
    mission.halt_observed(&mut rover, &mut (&mut flight, &mut alone[0]));
    drop(flight);

    fs::write(&copy, &disk.0.lock().unwrap().bytes).unwrap();
    let alone = alone.map(|recorder| recorder.trace());
    assert_eq!(Trace::open_all(path).unwrap(), alone);
    assert_eq!(Trace::open_all(copy).unwrap(), alone);
}

#[test]
#[cfg(feature = "load")]
fn each_version_of_a_reloaded_mission_is_kept_with_its_own_source() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    let nodes = pleach::xml::load::Registry::<Duration>::new();
    let mission = |msec| {
        let tree =
            format!(r#"<BehaviorTree ID="P"><Sleep name="rest" msec="{msec}"/></BehaviorTree>"#);
        nodes.load_text(&format!(r#"<root BTCPP_format="4">{tree}</root>"#)).unwrap()
    };
    let mut both = (FlightRecorder::rotating(&path, 1 << 20, 1).unwrap(), Recorder::new());
    let (mut tree, mut now) = (mission(1).tree(), Duration::ZERO);
    for msec in 1..=6 {
        tree.halt(&mut now);
        tree.reload(&mission(msec)).unwrap();
        (0..20).for_each(|_| _ = tree.tick_observed(&mut now, &mut both));
    }
    both.0.finish().unwrap();

    let versions = Trace::open_all(&path).unwrap();
    assert_eq!((versions.len(), versions.last()), (6, Some(&Trace::open(&path).unwrap())));
    for (msec, version) in (1..).zip(&versions) {
        let source = &version.nodes().last().unwrap().source;
        assert!(source.contains(&format!("\"{msec}\"")) && version.ticks().len() == 20, "{source}");
    }
    let in_memory = both.1.trace();
    let noted = in_memory.ticks().iter().filter(|tick| tick.annotations().len() > 0);
    assert!(noted.map(Tick::number).eq([20, 40, 60, 80, 100]));
}

#[test]
fn a_tick_that_hangs_is_written_as_far_as_it_came_until_it_ends() {
    tree! {
        tree Lift(orders: &mut mpsc::Receiver<()>) {
            Sequence { Success, "lift": do orders.recv().is_ok() }
        }
    }

    let (disk, (sender, mut orders)) = (Disk::with_room(usize::MAX), mpsc::channel());
    let mut both = (FlightRecorder::from_writer(disk.clone()).unwrap(), Recorder::new());
    let program = thread::spawn(move || {
        Lift::new().tick_observed(&mut orders, &mut both);
        both.1.trace()
    });
    wait_until(|| disk.trace().timeline().to_string().contains("tick 1: stuck at lift"));
    sender.send(()).unwrap();
    assert_eq!(program.join().unwrap(), disk.trace());
}

#[test]
fn a_tick_larger_than_a_file_gets_one_to_itself() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    patrol(&mut FlightRecorder::rotating(&path, 0, 2).unwrap(), 9);
    assert!(Trace::open(&path).unwrap().ticks().iter().map(Tick::number).eq([8, 9]));
}

#[test]
fn a_path_that_cannot_serve_is_refused_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |path: &Path| FlightRecorder::create(path).unwrap_err().kind();
    assert_eq!(refusal(&folder.path().join("absent/run.jsonl")), ErrorKind::NotFound);
    assert_eq!(refusal(folder.path()), ErrorKind::InvalidInput);
}

#[test]
fn notes_that_outgrow_the_buffer_are_cut_and_leave_their_tick() {
    let disk = Disk::with_room(usize::MAX);
    let mut recorder = FlightRecorder::from_writer(disk.clone()).unwrap();
    recorder.begin(Leg::SHAPE, Step::Tick);
    recorder.end();
    (0..6).for_each(|_| recorder.annotate("dump", "x".repeat(250_000)));
    recorder.finish().unwrap();
    let trace = disk.trace();
    let names = trace.ticks()[0].annotations().map(|(name, _)| name);
    assert!(names.eq(["dump", "dump", "dump", "dump", "recorder"]));
}

#[test]
fn a_tick_that_panics_is_recorded_as_far_as_it_came() {
    tree! {
        tree Divide(by: &mut u32) { Sequence { "before": Success, "divide": do *by = 1 / *by } }
    }

    let disk = Disk::with_room(usize::MAX);
    let run = || {
        let mut recorder = FlightRecorder::from_writer(disk.clone()).unwrap();
        recorder.record_with(Divide::new(), |_, _| {}).tick(&mut 0)
    };
    assert!(panic::catch_unwind(run).is_err());
    let trace = disk.trace();
    let status = |label| trace.ticks()[0].status(trace.find(label).unwrap());
    assert_eq!((status("before"), status("divide")), (Some(Status::Success), None));
    assert_eq!(trace.ticks()[0].crashed_at(), trace.find("divide"));
}

#[test]
fn ticks_dropped_at_the_very_end_are_a_gap() {
    let disk = Disk::with_room(usize::MAX);
    let mut recorder = FlightRecorder::from_writer(disk.clone()).unwrap();
    patrol(&mut recorder, 3);
    recorder.begin(Mission::SHAPE, Step::Tick);
    (0..6).for_each(|_| recorder.label(NodeId::new(0), &"x".repeat(250_000)));
    recorder.end();
    assert_eq!(recorder.dropped(), 1);
    recorder.finish().unwrap();
    assert!(disk.trace().gaps().eq([4..=4]));
}

/// It runs again in a process of its own, which makes 300 ticks and then hangs.
#[test]
fn a_killed_program_leaves_every_tick() {
    const PATH: &str = "PLEACH_TEST_RECORDING";

    if let Some(path) = env::var_os(PATH) {
        let mut recorder = FlightRecorder::create(path).unwrap();
        patrol(&mut recorder, 300);
        io::stdin().read_line(&mut String::new()).unwrap();
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    let mut command = Command::new(env::current_exe().unwrap());
    command.arg("a_killed_program").env(PATH, &path).stdin(Stdio::piped()).stdout(Stdio::null());
    let mut program = command.spawn().unwrap();
    wait_until(|| Trace::open(&path).is_ok_and(|trace| last_number(&trace) == 300));
    program.kill().unwrap();
    assert!(!program.wait().unwrap().success());

    let mut recorder = Recorder::new();
    patrol(&mut recorder, 300);
    assert_eq!(Trace::open(&path).unwrap(), recorder.trace());
}
