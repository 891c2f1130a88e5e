use std::collections::BTreeMap;
use std::process::Command;

use serde_json::Value;

use super::{assert_enough, for_all, require};
use crate::stage::Player;

const SOURCE: &str = include_str!(concat!(env!("OUT_DIR"), "/trees.rs"));

struct Warning {
    key: usize,
    message: String,
}

#[test]
fn dead_branch_warnings_have_no_false_alarms() {
    let warnings = warnings_by_seed();
    assert_enough("warnings were drawn", warnings.values().flatten().count(), 5);

    for_all(|trial| {
        let Some(warnings) = warnings.get(&trial.seed) else { return Ok(()) };
        let (mut model, mut world) = trial.interpreted();
        trial.each_round(|round| {
            model.play(round, &mut world);
            warnings.iter().try_for_each(|Warning { key, message }| {
                let record = &model.record;
                let is_about_retries = message.contains("never retries");
                let happened = if is_about_retries { &record.retried } else { &record.entered };
                require(!happened.contains(key), || format!("node {key} belied: {message}"))
            })
        })
    });
}

/// Has rustc check this crate again, with the warning that the trees allow forced on.
fn warnings_by_seed() -> BTreeMap<u64, Vec<Warning>> {
    let output = Command::new(env!("CARGO"))
        .args(["rustc", "--test=differential", "--profile=check", "--message-format=json"])
        .args(["--", "--force-warn=deprecated"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .expect("cargo runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let lines: Vec<_> = SOURCE.lines().collect();
    let mut warnings = BTreeMap::<_, Vec<_>>::new();
    for record in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>() {
        let diagnostic = &record.expect("cargo writes JSON")["message"];
        if diagnostic["code"]["code"] != "deprecated" {
            continue;
        }
        let message = diagnostic["message"].as_str().expect("a message").to_owned();
        assert!(message.contains("never"), "{message}");
        let line = diagnostic["spans"][0]["line_start"].as_u64().expect("a span") as usize;
        if lines[line - 1].ends_with("// quoted") {
            continue;
        }
        let (seed, key) = node_at(&lines[..line]).expect("a warning points at a node");
        warnings.entry(seed).or_default().push(Warning { key, message });
    }
    warnings
}

/// The seed and the key of the node on the last of these lines.
fn node_at(lines: &[&str]) -> Option<(u64, usize)> {
    let seed = lines.iter().rev().find_map(|line| line.strip_prefix("mod seed_"))?;
    let (_, key) = lines.last()?.rsplit_once("// ")?;
    Some((seed.strip_suffix(" {")?.parse().ok()?, key.parse().ok()?))
}
