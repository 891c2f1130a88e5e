//! A recording of a real tree, given to the model of the same tree or of an edited one.

use std::time::Duration;

use pleach::observe::{Recorder, Trace};
use pleach::verify::Model;
use pleach::{Blackboard, Status, tree};

struct Door {
    is_safe: bool,
    opens: bool,
}

type Board = Blackboard<Door>;

tree! {
    #[derive(Model)]
    tree Enter(door: &mut Board) {
        Forever {
            Guard(door.is_safe) {
                Sequence {
                    Retry(2) { "push": if door.opens },
                    Timeout(3s) { "walk": do Status::Running },
                }
            }
        }
    }

    /// Has gained a decorator and a label, and does the same.
    #[derive(Model)]
    tree Tidied(door: &mut Board) {
        Forever {
            "safe": Guard(door.is_safe) {
                ForceFailure {
                    Sequence {
                        Retry(2) { "push": if door.opens },
                        Timeout(3s) { "walk": do Status::Running },
                    }
                }
            }
        }
    }

    #[derive(Model)]
    tree Patient(door: &mut Board) {
        Forever {
            Guard(door.is_safe) {
                Sequence {
                    Retry(2) { "push": if door.opens },
                    Timeout(9s) { "walk": do Status::Running },
                }
            }
        }
    }

    #[derive(Model)]
    tree Knocking(door: &mut Board) {
        Forever {
            Guard(door.is_safe) {
                Sequence {
                    Fallback { Retry(2) { "push": if door.opens }, "knock": Success },
                    Timeout(3s) { "walk": do Status::Running },
                }
            }
        }
    }
}

/// A tick each second. The door sticks in the first two, and is unsafe in the fifth. The walk that
/// begins in the sixth runs out of time in the ninth.
fn recording() -> Trace {
    let (mut tree, mut recorder) = (Enter::new(), Recorder::new());
    let mut board = Blackboard::new(Door { is_safe: true, opens: false });
    for tick in 1..=11 {
        (board.is_safe, board.opens) = (tick != 5, tick > 2);
        board.advance(Duration::from_secs(1));
        tree.tick_observed(&mut board, &mut recorder);
    }
    recorder.trace()
}

fn divergence(model: &Model, trace: &Trace) -> Option<String> {
    model.replay(trace).divergence().map(ToString::to_string)
}

#[test]
fn a_tree_that_does_the_same_follows_to_the_end_and_can_go_on() {
    assert_eq!(divergence(&Tidied::model(), &recording()), None);
    let mut run = Enter::model().replay(&recording());
    assert_eq!((run.divergence(), run.trace().ticks().len()), (None, 11));
    run.script("walk", [Status::Running]).advance(Duration::from_secs(1)).tick();
    assert!(run.is_running("walk"));
    run.advance(Duration::from_secs(1)).tick();
    assert_eq!(run.halted(), ["walk"]);
}

#[test]
fn an_edit_shows_at_the_first_tick_that_it_changes() {
    let run = Knocking::model().replay(&recording());
    assert_eq!(
        run.divergence().unwrap().sentence,
        "tick 2: in the recording `Forever` runs, and now `knock` is entered"
    );
    assert_eq!(run.started(), ["push", "knock", "walk"]);
}

#[test]
fn a_recording_may_begin_in_mid_run() {
    for first in 2..=11 {
        let mut trace = recording();
        trace.retain(first..);
        assert_eq!(divergence(&Enter::model(), &trace), None, "from tick {first}");
    }
}

tree! {
    #[derive(Model)]
    tree Brief(_door: &mut Board) { Timeout(3s) { "walk": do Status::Running } }

    #[derive(Model)]
    tree Longer(_door: &mut Board) { Timeout(4s) { "walk": do Status::Running } }
}

#[test]
fn the_recorded_times_are_held_against_the_durations_of_today() {
    let (mut tree, mut recorder) = (Brief::new(), Recorder::new());
    let mut board = Blackboard::new(Door { is_safe: true, opens: true });
    while tree.tick_observed(&mut board, &mut recorder) == Status::Running {
        board.advance(Duration::from_secs(1));
    }
    assert_eq!(divergence(&Brief::model(), &recorder.trace()), None);
    let run = Longer::model().replay(&recorder.trace());
    assert_eq!(run.divergence().map(|it| it.tick), Some(4));
    assert!(run.is_running("walk"));
}

#[test]
fn a_guard_is_not_blamed_for_what_a_timeout_did() {
    let run = Patient::model().replay(&recording());
    assert_eq!(run.divergence().map(|it| it.tick), Some(9));
}
