//! A trace of 1,111 nodes, ten to a parent. It is written as a file, since it has no need to run.

use pleach::observe::Trace;
use serde_json::{Value, json};

const RESULTS: [&str; 4] = ["success", "running", "failure", "running"];

pub fn trace() -> serde_json::Result<Trace> {
    fn grow(nodes: &mut Vec<Value>, parent: Option<usize>, label: &str, levels: u32) {
        let (kind, role) = if levels > 0 { ("Parallel", "control") } else { ("Do", "action") };
        let id = nodes.len();
        nodes.push(json!({
            "parent": parent, "kind": kind, "role": role, "label": label, "source": kind, "location": "",
        }));
        for child in (0..10).filter(|_| levels > 0) {
            grow(nodes, Some(id), &format!("{label}.{child}"), levels - 1);
        }
    }

    let mut nodes = Vec::new();
    grow(&mut nodes, None, "job", 3);
    let tick = |tick: usize| {
        let event = |id: usize| match nodes[id]["role"].as_str() {
            Some("action") => json!([id, RESULTS[(id + tick) % 4]]),
            _ => json!([id, "running"]),
        };
        json!({ "events": Vec::from_iter((0..nodes.len()).rev().map(event)) })
    };
    let ticks = Vec::from_iter((0..50).map(tick));
    let file = format!(
        r#"{{"format":"pleach-trace","version":1,"tree":"Thousand","nodes":{},"first_tick":1,"ticks":{}}}"#,
        json!(nodes),
        json!(ticks),
    );
    serde_json::from_str(&file)
}
