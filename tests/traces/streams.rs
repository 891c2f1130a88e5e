//! Reading streams, and traces with times, reasons and gaps.

use std::io::ErrorKind;
use std::time::Duration;

use pleach::Status;
use pleach::observe::{Cause, Trace};
use serde_json::{Value, json};

/// Every later release must read these, so they are never edited.
const STREAM: &str = include_str!("samples/stream-1.jsonl");
const DETAILED: &str = include_str!("samples/version-1-detailed.json");

fn read(text: &str) -> Trace {
    Trace::read(text.as_bytes()).unwrap()
}

fn refusal(text: &str) -> String {
    let error = Trace::read(text.as_bytes()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidData);
    error.to_string()
}

#[test]
fn the_samples_hold_the_same_run() {
    let trace = read(STREAM);
    assert_eq!(trace, read(DETAILED));
    assert_eq!(json!(trace), serde_json::from_str::<Value>(DETAILED).unwrap());

    let [cross, sensor, hop] = ["cross", "sensor ok", "hop"].map(|l| trace.find(l).unwrap());
    let tick = |number| trace.tick(number).unwrap();
    assert!(trace.gaps().eq([2..=8]));
    assert_eq!(tick(9).time(), Some(Duration::from_millis(800)));
    assert_eq!(tick(9).value(cross, "width"), Some("2.5"));
    assert_eq!(tick(10).reason(sensor), Some("no echo on “left”"));
    assert_eq!(tick(11).label(hop), Some("landing"));
    assert!(tick(11).annotations().eq([("height", "0")]));
    let decision = tick(11).decision(cross).unwrap();
    assert_eq!((decision.cause, decision.tick), (Cause::Returned(sensor, Status::Failure), 10));
}

#[test]
fn a_stream_cut_anywhere_gives_its_whole_lines() {
    let heading = STREAM.find('\n').unwrap();
    for end in 1..=STREAM.len() {
        let (cut, trace) = (&STREAM.as_bytes()[..end], Trace::read(&STREAM.as_bytes()[..end]));
        if end < heading {
            assert!(trace.unwrap_err().to_string().contains("cut short"), "{end}");
        } else {
            let ends = STREAM.match_indices('\n').map(|(at, _)| at);
            let whole = &cut[..ends.take_while(|&at| at <= end).last().unwrap()];
            assert_eq!(trace.unwrap(), Trace::read(whole).unwrap(), "{end}");
        }
    }
    assert_eq!(read(&format!("{STREAM}\0\0\0\0")), read(STREAM), "after a loss of power");
    assert_eq!(read(&format!("{STREAM}{{\"tic\n")), read(STREAM), "after an editor");
}

#[test]
fn files_are_read_as_editors_and_shells_save_them() {
    for sample in [STREAM, DETAILED] {
        let windows = format!("\u{feff}{}\r\n", sample.replace('\n', "\r\n"));
        let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
        assert_eq!(read(&windows), read(sample));
        assert_eq!(Trace::read(&utf16[..]).unwrap(), read(sample));
    }
}

#[test]
fn a_bad_stream_says_what_is_wrong() {
    let newer = refusal(&STREAM.replacen(r#""version":1"#, r#""version":2"#, 1));
    assert!(newer.contains("update pleach"), "{newer}");
    let two_runs = format!("{STREAM}{}", STREAM.replace("5be1", "0000"));
    assert!(refusal(&two_runs).starts_with("another run begins at line 7"));
    assert!(refusal(&STREAM.replace('\n', " ")).ends_with("trailing characters at line 1"));
    assert_eq!(refusal(""), "not a pleach trace: it is empty");
    assert!(refusal(&DETAILED.repeat(2)).contains("trailing characters"));
    assert!(serde_json::from_str::<Trace>(STREAM).unwrap_err().to_string().contains("Trace::open"));
}

#[test]
fn a_damaged_line_is_a_gap() {
    let cases = [
        (r#""tick":9,"#, "", 2..=9),
        (r#""tick":9,"#, r#""tick":9;"#, 2..=9),
        (r#""tick":9,"#, r#""tick":99,"#, 2..=9),
        (r#""tick":9,"#, r#""tick":10,"#, 2..=9),
        (r#""tick":9,"#, r#""tick":0,"#, 2..=9),
        (r#""reasons":[[1,"#, r#""reasons":[[7,"#, 10..=10),
        (r#""node":1"#, r#""node":8"#, 10..=10),
        ("no echo", "\0\0\0\0", 10..=10),
    ];
    for (sound, damaged, gap) in cases {
        let trace = read(&STREAM.replacen(sound, damaged, 1));
        assert_eq!(trace.gaps().last(), Some(gap), "{damaged}");
        assert!(trace.ticks().iter().all(|tick| read(STREAM).tick(tick.number()) == Some(tick)));
    }
}

#[test]
fn no_byte_after_the_heading_costs_more_than_the_lines_beside_it() {
    let places = STREAM.find('\n').unwrap() + 1..STREAM.len();
    for (at, byte) in places.zip([0, b'\n', b'7', b'"', 0xff].into_iter().cycle()) {
        let mut bytes = STREAM.as_bytes().to_vec();
        bytes[at] = byte;
        assert!(Trace::read(&bytes[..]).unwrap().ticks().len() >= 2, "{byte} at {at}");
    }
}

#[test]
fn a_gap_at_the_end_is_shown_and_saved() {
    let damaged = read(&format!("{STREAM}{{\"tick\":12,\"events\":#}}\n"));
    assert_eq!(damaged.gaps().last(), Some(12..=12));

    let trace = read(&format!("{STREAM}{}\n", r#"{"tick":40,"events":[],"dropped":true}"#));
    assert!(trace.gaps().eq([2..=8, 12..=40]));
    assert!(trace.timeline().to_string().contains("Ticks 12 to 40 were dropped."));
    assert_eq!(read(&json!(trace).to_string()), trace);
}

#[test]
fn a_cause_from_a_later_release_is_left_out() {
    let trace = read(&STREAM.replace(r#""cause":"failure""#, r#""cause":"whim""#));
    assert_eq!(trace.tick(10).unwrap().decisions().count(), 0);
}

#[test]
fn a_saved_file_opens() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.json");
    read(STREAM).save(&path).unwrap();
    assert_eq!(Trace::open(&path).unwrap(), read(STREAM));
}

#[test]
fn the_documented_stream_opens() {
    let page = include_str!("../../docs/trace-format.md");
    let example = page.split("```jsonl").nth(1).unwrap().split("```").next().unwrap();
    assert!(read(example).gaps().eq([2..=6]));
}

#[test]
fn the_terminal_shows_gaps_times_reasons_and_causes() {
    let trace = read(STREAM);
    let tree_at = |tick| trace.tree_at(tick).width(100).color(false).to_string();
    assert_eq!(tree_at(5), "Ticks 2 to 8 were dropped.\n");
    assert_eq!(
        tree_at(11),
        "\
Cross, tick 11 at 1s
⇉ cross        ✗ failure  200ms  stops because sensor ok failed in tick 10  width = 2.5
├─ □ sensor ok ·
└─ □ hop       ✓ success  200ms  [landing]
height = 0
"
    );
    assert!(tree_at(10).ends_with("\nsensor ok failed: no echo on “left”\n"));
    assert_eq!(
        trace.timeline().width(80).color(false).to_string(),
        "\
Cross          1
⇉ cross        ━
├─ □ sensor ok ━
└─ □ hop       ━
time: 0ns to 0ns

Ticks 2 to 8 were dropped.

Cross          9
⇉ cross        ━━✗
├─ □ sensor ok ━✗·
└─ □ hop       ━≈✓
time: 800ms to 1s
tick 10: sensor ok failed: no echo on “left”

━ running  ✓ success  ✗ failure  ■ halted  ≈ held
"
    );
}

#[test]
fn a_long_reason_is_wrapped_and_not_cut() {
    let reason = "the echo 漢字 came late ".repeat(9) + &"x".repeat(70);
    let view =
        read(&STREAM.replace("no echo on “left”", &reason)).tree_at(10).width(30).to_string();
    assert!(view.lines().all(|line| console::measure_text_width(line) <= 30));
    assert!(String::from_iter(view.split_whitespace()).ends_with(&reason.replace(' ', "")));
}
