//! `pleach show`, `pleach view` and `pleach stats`, as a user runs them.

use std::fs::{self, File};
use std::process::{Command, Output};
use std::time::Duration;

use pleach::observe::{FlightRecorder, Observer, Recorder, Trace};
use pleach::{Blackboard, Tree, tree};
use serde_json::{Value, json};

const TRACE: &str = "../tests/traces/samples/version-1.json";
const STREAM: &str = "../tests/traces/samples/stream-1.jsonl";

fn pleach(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pleach"));
    command.args(arguments).env_remove("CLICOLOR_FORCE");
    command
}

fn printed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

fn refusal(command: &mut Command) -> String {
    let Output { status, stderr, .. } = command.output().unwrap();
    let error = String::from_utf8(stderr).unwrap();
    assert_eq!((status.code(), error.lines().count()), (Some(1), 1), "{error}");
    error
}

#[test]
fn show_prints_the_timeline_and_the_last_tick_of_either_format() {
    for file in [TRACE, STREAM] {
        let trace = Trace::open(file).unwrap();
        let (timeline, tree) = (trace.timeline().width(70), trace.tree_at(11).width(70));
        let expected = format!("{}\n{}", timeline.color(false), tree.color(false));
        assert_eq!(printed(&mut pleach(&["show", file, "--width=70"])), expected);
        let piped = File::open(file).unwrap();
        assert_eq!(printed(pleach(&["show", "-", "--width=70"]).stdin(piped)), expected);
    }
}

#[test]
fn show_picks_ticks() {
    let show = |option| printed(&mut pleach(&["show", STREAM, option]));
    assert!(show("--tick=10").starts_with("Cross, tick 10 at 900ms\n"));
    assert_eq!(show("--tick=0,010"), show("--tick=10"));
    assert!(show("--ticks=3..10").contains("⇉ cross        ━━\n"));
    assert!(show("--ticks=..9").contains("Cross, tick 9 "));
    assert!(show("--color=always").contains('\u{1b}'));

    let refusal = |option| refusal(&mut pleach(&["show", STREAM, option]));
    assert!(refusal("--tick=4").ends_with(": ticks 2 to 8 were dropped\n"));
    assert!(refusal("--ticks=40..").ends_with(": it has only ticks 1 to 11\n"));
}

#[test]
fn show_keeps_to_the_end_of_a_long_run_unless_asked() {
    tree! {
        tree Idle(_world: &mut ()) { Running }
    }

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    let (mut idle, mut recorder) = (Idle::new(), FlightRecorder::create(&path).unwrap());
    for _ in 0..450 {
        idle.tick_observed(&mut (), &mut recorder);
    }
    recorder.finish().unwrap();

    // The legend and the tree have one each.
    let columns = |text: String| text.matches('━').count() - 2;
    let latest = printed(pleach(&["show"]).arg(&path));
    assert!(latest.starts_with("The last 200 of 450 ticks."));
    assert_eq!(columns(latest), 200);
    assert_eq!(columns(printed(pleach(&["show", "--ticks=.."]).arg(&path))), 450);
}

#[test]
fn view_writes_the_page_but_not_over_the_recording() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("run.html");
    let mut trace = Trace::open(STREAM).unwrap();
    printed(pleach(&["view", STREAM, "--output"]).arg(&page));
    assert_eq!(fs::read_to_string(&page).unwrap(), trace.html().to_string());

    trace.retain(9..=10);
    assert_eq!(trace.ticks().len(), 2);
    let part = printed(&mut pleach(&["view", STREAM, "--ticks=9..10", "-o", "-"]));
    assert_eq!(part, trace.html().to_string());

    fs::copy(STREAM, &page).unwrap();
    assert!(refusal(pleach(&["view", "-o"]).args([&page, &page])).contains("the recording itself"));
}

#[test]
#[cfg(target_os = "linux")]
fn view_hands_the_page_to_a_browser_or_says_where_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let mut view = pleach(&["view", TRACE]);
    view.env("PATH", folder.path()).env("HOME", folder.path());
    assert!(refusal(&mut view).starts_with("error: no browser started: open "));

    std::os::unix::fs::symlink("/bin/cat", folder.path().join("xdg-open")).unwrap();
    let pages = folder.path().join("pleach-pages");
    fs::write(pages.join("pleach-view-crash.html"), "").unwrap();
    let path = (0..12).map(|_| printed(&mut view)).last().unwrap();
    assert!(path.starts_with(pages.to_str().unwrap()), "{path}");
    let page = fs::read_to_string(path.trim_end()).unwrap();
    assert_eq!(page, Trace::open(TRACE).unwrap().html().to_string());
    assert!(pages.join("pleach-view-crash.html").exists());
    assert_eq!(fs::read_dir(pages).unwrap().count(), 11);
}

#[test]
fn a_bad_file_gets_one_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.json");
    let sound = fs::read(TRACE).unwrap();
    let cases: [(&[u8], _); 4] = [
        (b"", "not a pleach trace: it is empty"),
        (b"<!doctype html>\n", "not a pleach trace"),
        (b"\x1f\x8b\x08\0", "not a pleach trace"),
        (&sound[..900], "the trace is cut short"),
    ];
    for command in ["show", "view", "stats"] {
        for (contents, expected) in cases {
            fs::write(&path, contents).unwrap();
            let error = refusal(pleach(&[command]).arg(&path));
            assert!(
                error.starts_with(&format!("error: {}: {expected}", path.display())),
                "{error}"
            );
        }
        assert!(
            refusal(&mut pleach(&[command, "absent.json"])).starts_with("error: absent.json: ")
        );
    }
}

fn grip(lap: u32) -> Result<(), &'static str> {
    [Err("=slipped"), Err("=slipped"), Err("too \"wide\",\nsadly"), Ok(())][lap as usize % 4]
}

tree! {
    tree Shift(board: &mut Blackboard<u32>) {
        "shift": Match(board.data) {
            0 => Forever {
                Sequence {
                    "reach": Wait(2s),
                    "@grip": do { board.data += 1; grip(board.data - 1) },
                }
            },
            _ => "-1+1": Sequence { "sulk": Running },
        }
    }
}

/// A tick a second, and a lap every three ticks.
fn work(ticks: u32, mut observer: impl Observer) {
    let (mut shift, mut board) = (Shift::new(), Blackboard::new(0));
    for _ in 0..ticks {
        shift.tick_observed(&mut board, &mut observer);
        board.advance(Duration::from_secs(1));
    }
}

#[test]
fn stats_adds_up_recordings_and_counts_no_tick_twice() {
    let folder = tempfile::tempdir().unwrap();
    work(120, FlightRecorder::rotating(folder.path().join("run.jsonl"), 6000, 9).unwrap());
    let mut recorder = Recorder::new();
    work(14, &mut recorder);
    recorder.trace().save(folder.path().join("saved.json")).unwrap();
    fs::copy(folder.path().join("run.1.jsonl"), folder.path().join("z-copy.jsonl")).unwrap();
    let mut files =
        Vec::from_iter(fs::read_dir(folder.path()).unwrap().map(|it| it.unwrap().path()));
    files.sort();
    assert!(files.len() > 4);

    let json = printed(pleach(&["stats", "--format=json"]).args(files).arg(STREAM));
    let [shift, cross]: [Value; 2] = serde_json::from_str(&json).unwrap();
    let pick =
        |of: &Value, keys: &str| Value::from_iter(keys.split(' ').map(|key| of[key].clone()));
    assert_eq!(pick(&shift, "recordings ticks never_ran"), json!([2, 134, [5, 6]]));
    assert_eq!(pick(&cross, "tree ticks dropped_ticks"), json!(["Cross", 4, 7]));

    let (root, reach, grip) = (&shift["nodes"][0], &shift["nodes"][3], &shift["nodes"][4]);
    assert_eq!(pick(root, "entered total_seconds longest_seconds"), json!([2, 132.0, 119.0]));
    assert_eq!(pick(reach, "entered success ticks total_seconds"), json!([45, 44, 134, 89.0]));
    assert_eq!(pick(grip, "label success failure"), json!(["@grip", 11, 33]));
    assert_eq!(grip["reasons"][0], json!({ "text": "=slipped", "count": 22 }));
}

#[test]
fn stats_prints_a_table_and_csv_in_which_labels_stay_text() {
    let (folder, mut recorder) = (tempfile::tempdir().unwrap(), Recorder::new());
    let path = folder.path().join("run.json");
    work(12, &mut recorder);
    recorder.trace().save(&path).unwrap();

    let text = printed(pleach(&["stats"]).arg(&path));
    for part in [
        "Shift: 1 recording, 12 ticks\n",
        "entered  success  failure  ticks   time  mean  longest  node\n",
        "      4        4              12   8.0s  2.0s     2.0s        reach\n",
        "    2 × =slipped\n    1 × too \"wide\",\\nsadly\n",
        "Never ran\n  _ => -1+1 (",
        "), and 1 below it\n",
    ] {
        assert!(text.contains(part), "{part} is not in\n{text}");
    }

    let csv = printed(pleach(&["stats", "--format=csv"]).arg(&path));
    let mut rows = csv::Reader::from_reader(csv.as_bytes());
    let rows = Vec::from_iter(rows.records().map(Result::unwrap));
    let cells = |row: usize| [5, 10, 18, 19, 21].map(|column| &rows[row][column]);
    assert_eq!(cells(4), ["'@grip", "3", "true", "'=slipped", "too \"wide\",\\nsadly"]);
    assert_eq!(cells(5), ["'-1+1", "0", "false", "", ""]);
    assert_eq!((&rows[5][1], &rows[5][6]), ("1", "_"));
}

mod before {
    pleach::tree! {
        pub tree Boot(board: &mut pleach::Blackboard<u32>) {
            Sequence { "calibrate": Yield, Forever { do board.data += u32::max(1, 2) } }
        }
    }
}

mod formatted {
    pleach::tree! {
        pub tree Boot(board: &mut pleach::Blackboard<u32>) {
            Sequence { "calibrate": Yield, Forever { do board.data += u32::max( 1, 2, ) } }
        }
    }
}

mod edited {
    pleach::tree! {
        pub tree Boot(board: &mut pleach::Blackboard<u32>) {
            Forever { "limit": Timeout(1s) { Running } }
        }
    }
}

fn run(mut tree: impl Tree<Blackboard<u32>>, ticks: u32, mut observer: impl Observer) {
    let mut board = Blackboard::new(0);
    for _ in 0..ticks {
        tree.tick_observed(&mut board, &mut observer);
        board.advance(Duration::from_secs(1));
    }
}

#[test]
fn every_version_of_a_tree_in_a_recording_is_listed_and_counted() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    let mut recorder = FlightRecorder::create(&path).unwrap();
    run(before::Boot::new(), 3, &mut recorder);
    run(formatted::Boot::new(), 4, &mut recorder);
    run(edited::Boot::new(), 2, &mut recorder);
    recorder.finish().unwrap();

    let listed = String::from_utf8(pleach(&["show"]).arg(&path).output().unwrap().stderr).unwrap();
    assert!(listed.ends_with("  2: Boot, 4 ticks\n  3: Boot, 2 ticks (shown)\n"), "{listed}");
    assert!(printed(pleach(&["show", "--tree=1"]).arg(&path)).contains("Boot, tick 3 "));
    assert!(refusal(pleach(&["show", "--tree=4"]).arg(&path)).contains("no tree 4"));

    let text = printed(pleach(&["stats"]).arg(&path));
    for part in ["version 1: 2 recordings, 7 ticks\n", "version 2: 1 rec", "1 × its time ran out"]
    {
        assert!(text.contains(part), "{part} is not in\n{text}");
    }
}

#[test]
fn stats_says_that_a_node_never_ran_only_if_no_tick_is_missing() {
    let (folder, mut recorder) = (tempfile::tempdir().unwrap(), Recorder::bounded(10));
    let path = folder.path().join("run.json");
    run(before::Boot::new(), 50, &mut recorder);
    recorder.trace().save(&path).unwrap();
    let text = printed(pleach(&["stats"]).arg(&path));
    assert!(
        text.starts_with("Boot: 1 recording, 10 ticks, after 40 that were not kept\n"),
        "{text}"
    );
    assert!(text.contains("Did not run in the ticks that were kept\n  calibrate"), "{text}");
}

#[test]
fn stats_blames_no_node_for_a_crash_that_has_several_suspects() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    let crash = r#"{"tick":12,"events":[],"crashed_at":2,"suspects":[0]}"#;
    fs::write(&path, fs::read_to_string(STREAM).unwrap() + crash).unwrap();
    let json = printed(pleach(&["stats", "--format=json"]).arg(&path));
    let [cross]: [Value; 1] = serde_json::from_str(&json).unwrap();
    let counts = |key| Value::from_iter((0..3).map(|id| cross["nodes"][id][key].clone()));
    assert_eq!([counts("crashed"), counts("suspected")], [json!([1, 0, 0]), json!([1, 0, 1])]);
}

#[test]
fn each_command_says_which_runs_went_wrong() {
    let folder = tempfile::tempdir().unwrap();
    let [path, older] = ["run.jsonl", "run.1.jsonl"].map(|name| folder.path().join(name));
    let crash = std::panic::catch_unwind(|| {
        let mut recorder = FlightRecorder::create(&path).unwrap();
        work(3, &mut recorder);
        std::panic::resume_unwind(Box::new(()))
    });
    assert!(crash.is_err());
    let mut running = FlightRecorder::create(&path).unwrap();
    work(3, &mut running);
    while Trace::open(&path).unwrap().ticks().is_empty() {
        std::thread::sleep(Duration::from_millis(10));
    }

    let said = || String::from_utf8(pleach(&["show"]).arg(&path).output().unwrap().stderr).unwrap();
    let other = format!("The run in {} ended in a panic.\n", older.display());
    assert_eq!(said(), format!("This run was killed, or has not ended.\n{other}"));
    running.finish().unwrap();
    assert_eq!(said(), other);
    assert!(printed(pleach(&["view", "-o-"]).arg(&older)).contains("the run ended in a panic"));
    let stats = printed(pleach(&["stats"]).args([&path, &older]));
    assert!(stats.ends_with(&format!("went wrong\n  {} ended in a panic\n", older.display())));
}
