//! `pleach show` and `pleach view`, as a user runs them.

use std::fs::{self, File};
use std::process::{Command, Output};

use pleach::observe::{FlightRecorder, Trace};
use pleach::tree;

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
    view.env("PATH", folder.path()).env("TMPDIR", folder.path());
    assert!(refusal(&mut view).starts_with("error: no browser started: open "));

    std::os::unix::fs::symlink("/bin/cat", folder.path().join("xdg-open")).unwrap();
    let page = fs::read_to_string(printed(&mut view).trim_end()).unwrap();
    assert_eq!(page, Trace::open(TRACE).unwrap().html().to_string());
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
    for command in ["show", "view"] {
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
