//! What opening a file costs.

use std::fmt::Write;

use pleach::observe::Trace;

const NODE: &str = r#""kind":"Do","role":"action","label":"a","source":"a","location":"a.rs:1:1""#;

/// A trace and a stream of 5,000 ticks, no two neighbours alike.
fn files(nodes: usize, extra: &str) -> [String; 2] {
    let children = format!(r#",{{"parent":0,{NODE}}}"#).repeat(nodes - 1);
    let tree = format!(r#""version":1,"tree":"Wide","nodes":[{{{NODE}}}{children}]"#);
    let mut stream = format!("{{\"format\":\"pleach-stream\",{tree}}}\n");
    let mut ticks = Vec::new();
    for tick in 1..=5000 {
        let event = |node| format!(r#"[{node},"{}"]"#, ["running", "success"][(node + tick) % 2]);
        let events = Vec::from_iter((0..nodes).map(event)).join(",");
        ticks.push(format!(r#"{{"events":[{events}]{extra}}}"#));
        writeln!(stream, r#"{{"tick":{tick},"events":[{events}]{extra}}}"#).unwrap();
    }
    let ticks = ticks.join(",");
    [format!(r#"{{"format":"pleach-trace",{tree},"first_tick":1,"ticks":[{ticks}]}}"#), stream]
}

/// The memory that is kept, and the most in use at once, over the size of the file.
fn ratios(file: &str) -> [f64; 2] {
    let mut trace = Trace::default();
    let counted = allocation_counter::measure(|| trace = Trace::read(file.as_bytes()).unwrap());
    assert_eq!(trace.ticks().len(), 5000);
    [counted.bytes_current as f64, counted.bytes_max as f64].map(|it| it / file.len() as f64)
}

#[test]
fn loading_a_busy_run_takes_less_memory_than_its_file() {
    for file in files(40, "") {
        assert!(ratios(&file)[1] < 1.0, "{:?}", ratios(&file));
    }
}

#[test]
fn even_small_ticks_and_short_notes_take_under_twice_the_file() {
    let notes = r#","notes":[["x","1"],["y","2"],["z","3"]]"#;
    for file in files(4, "").into_iter().chain(files(4, notes)) {
        assert!(ratios(&file)[0] < 2.0, "{:?}", ratios(&file));
    }
}
