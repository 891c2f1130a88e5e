//! Ticks that a panic cuts short.

use std::panic::{self, AssertUnwindSafe};

use pleach::observe::{Recorder, Trace};
use pleach::{Action, Status, tree};

/// The label of the leaf that is to panic.
type Culprit = &'static str;

fn visit(culprit: &Culprit, label: &str) -> bool {
    if *culprit == label {
        panic::resume_unwind(Box::new(()));
    }
    true
}

struct Work(&'static str);

impl Action<Culprit> for Work {
    fn tick(&mut self, culprit: &mut Culprit) -> Status {
        visit(culprit, self.0);
        Status::Running
    }
}

tree! {
    tree Crane(culprit: &mut Culprit) {
        "crane": ReactiveSequence {
            "safe?": if visit(culprit, "safe?"),
            "both": Parallel {
                Sequence { "unlock": do visit(culprit, "unlock"), "lift": run Work("lift") },
                "turn": run Work("turn"),
            },
        }
    }
}

fn crash(mut culprit: Culprit, sound_ticks: u32) -> Trace {
    let (mut crane, mut recorder) = (Crane::new(), Recorder::new());
    for _ in 0..sound_ticks {
        crane.tick_observed(&mut "", &mut recorder);
    }
    let tick = AssertUnwindSafe(|| crane.tick_observed(&mut culprit, &mut recorder));
    assert!(panic::catch_unwind(tick).is_err());
    recorder.trace()
}

#[test]
fn the_leaf_that_panicked_is_named_whether_it_was_entered_or_running() {
    let entered = ["safe?", "unlock", "lift", "turn"].map(|culprit| (culprit, 0));
    for (culprit, sound_ticks) in
        entered.into_iter().chain([("safe?", 2), ("lift", 2), ("turn", 2)])
    {
        let trace = crash(culprit, sound_ticks);
        let (last, earlier) = trace.ticks().split_last().unwrap();
        assert_eq!(last.crashed_at(), trace.find(culprit), "{culprit} after {sound_ticks}");
        assert!(earlier.iter().all(|tick| tick.crashed_at().is_none()));
    }
}

#[test]
fn the_terminal_says_that_it_crashed() {
    let trace = crash("turn", 1);
    let tree = trace.tree_at(2).width(80).color(false).to_string();
    assert_eq!(tree.lines().filter(|line| line.ends_with("✗ crashed")).count(), 3, "{tree}");
    assert!(trace.timeline().to_string().contains("tick 2: crashed at turn"));
}

#[test]
#[cfg(feature = "serde")]
fn a_crash_is_saved() {
    let trace = crash("lift", 1);
    assert_eq!(serde_json::from_value::<Trace>(serde_json::json!(trace)).unwrap(), trace);
}
