//! Ticks that a panic cuts short.

use std::panic::{self, AssertUnwindSafe};

use pleach::observe::{Recorder, Trace};
use pleach::{Action, Status, Tree, tree};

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

    tree Listen(culprit: &mut Culprit) {
        "ear": On(let Some(()) = (!visit(culprit, "ear")).then_some(())) { Success }
    }

    tree Wary(culprit: &mut Culprit) {
        "outer": Guard(visit(culprit, "outer")) {
            ReactiveSequence {
                "safe?": if visit(culprit, "safe?"),
                Fallback {
                    "on": On(let Some(()) = (!visit(culprit, "on")).then_some(())) { Success },
                    use Listen,
                    "pick": Priority {
                        !visit(culprit, "pick") => Success,
                        true => "lift": run Work("lift"),
                    },
                },
            }
        }
    }
}

fn crash(culprit: Culprit, sound_ticks: u32) -> Trace {
    crash_of(Crane::new(), culprit, sound_ticks)
}

fn crash_of(mut crane: impl Tree<Culprit>, mut culprit: Culprit, sound_ticks: u32) -> Trace {
    let mut recorder = Recorder::new();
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
        assert_eq!(last.suspects().count(), 0);
        assert!(earlier.iter().all(|tick| tick.crashed_at().is_none()));
    }
}

#[test]
fn a_node_that_checks_something_on_the_way_down_is_a_suspect() {
    let suspects = |culprit, sound_ticks| {
        let trace = crash_of(Wary::new(), culprit, sound_ticks);
        let last = trace.ticks().last().unwrap();
        let nodes = last.crashed_at().into_iter().chain(last.suspects());
        Vec::from_iter(nodes.map(|node| trace.nodes()[node.index()].label.clone()))
    };
    for culprit in ["outer", "safe?", "on", "pick", "lift"] {
        assert_eq!(suspects(culprit, 0), [culprit]);
    }
    assert_eq!(suspects("outer", 1), ["lift", "outer", "on", "ear", "pick"]);
    assert_eq!(suspects("safe?", 1), ["safe?"]);
    for culprit in ["on", "ear", "pick", "lift"] {
        assert_eq!(suspects(culprit, 1), ["lift", "on", "ear", "pick"]);
    }
    let timeline = crash_of(Wary::new(), "on", 1).timeline().width(200).to_string();
    assert!(timeline.contains("), or in on itself, or in ear itself, or in pick itself"));
}

#[test]
fn the_terminal_says_that_it_crashed() {
    let trace = crash("turn", 1);
    let tree = trace.tree_at(2).width(80).color(false).to_string();
    assert_eq!(tree.lines().filter(|line| line.ends_with("✗ crashed")).count(), 3, "{tree}");
    let timeline = trace.timeline().width(80).color(false).to_string();
    assert!(timeline.contains("tick 2: crashed at turn (tests/traces/crashes.rs:"), "{timeline}");
    assert_eq!(timeline.lines().filter(|line| line.ends_with("━!")).count(), 3, "{timeline}");
    assert!(timeline.ends_with("! crashed\n"), "{timeline}");
}

#[test]
#[cfg(feature = "serde")]
fn a_crash_is_saved() {
    let trace = crash_of(Wary::new(), "lift", 1);
    assert_eq!(serde_json::from_value::<Trace>(serde_json::json!(trace)).unwrap(), trace);
}
