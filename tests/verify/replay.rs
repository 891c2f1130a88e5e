//! A recording of a real tree, given to the model of the same tree or of an edited one.

use std::time::Duration;

use pleach::observe::{Event, Observer, Recorder, Step, Trace};
use pleach::verify::Model;
use pleach::{Blackboard, Children, Control, Status, Tree, tree};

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

const SHORT: Duration = Duration::from_secs(3);
const LONG: Duration = Duration::from_secs(9);

/// Ticks the child at this position.
struct Pick(usize);

impl Pick {
    fn new(position: usize) -> Self {
        Self(position)
    }
}

impl<C> Control<C> for Pick {
    fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        children.tick(self.0, cx)
    }
}

tree! {
    #[derive(Model)]
    tree Short(_now: &mut Duration) { Timeout(SHORT) { "walk": Running } }

    #[derive(Model)]
    tree Long(_now: &mut Duration) { Timeout(LONG) { "walk": Running } }

    #[derive(Model)]
    tree Computed(now: &mut Duration) { "limit": Timeout(*now + LONG) { "walk": Running } }

    #[derive(Model)]
    tree First(_now: &mut Duration) { "pick": @Pick(0) { "left": Success, "right": Failure } }

    #[derive(Model)]
    tree Second(_now: &mut Duration) { "pick": @Pick(1) { "left": Success, "right": Failure } }

    #[derive(Model)]
    tree Instant(_now: &mut Duration) { Wait(0s) }

    #[derive(Model)]
    tree Flash(_now: &mut Duration) { Wait(3s) }

    /// The clock moves within a tick, and a subtree has one of its own.
    #[derive(Model)]
    tree Slow(now: &mut Duration) {
        Sequence { do *now += SHORT, Wait(5s), use Flash with *now / 2, Running }
    }

    #[derive(Model)]
    tree Counting(_now: &mut Duration) { Sequence { Repeat(30_000) { "step": Success }, "rest": Running } }

    #[derive(Model)]
    tree Interrupted(_now: &mut Duration) {
        Resumable { Sequence { "once": Success, Finally { "work": Running, "tidy": Wait(3s) } } }
    }
}

/// A tick each second.
fn ticked(mut tree: impl Tree<Duration>, ticks: u32) -> Trace {
    let (mut now, mut recorder) = (Duration::ZERO, Recorder::bounded(20));
    for _ in 0..ticks {
        tree.tick_observed(&mut now, &mut recorder);
        now += Duration::from_secs(1);
    }
    recorder.trace()
}

#[test]
fn a_duration_in_a_constant_is_held_against_the_recording() {
    let trace = ticked(Short::new(), 5);
    assert_eq!(divergence(&Short::model(), &trace), None);
    assert_eq!(Long::model().replay(&trace).divergence().map(|it| it.tick), Some(4));
}

#[test]
fn an_edit_that_the_model_cannot_run_leaves_a_doubt() {
    let run = Computed::model().replay(&ticked(Short::new(), 5));
    assert!(run.doubt().unwrap().ends_with("`limit` was edited, and its duration is computed"));
    assert_eq!(divergence(&First::model(), &ticked(First::new(), 2)), None);
}

#[test]
#[should_panic(expected = "not decided: tick 1: `pick` was edited, and the model does not run it")]
fn a_doubt_is_neither_a_divergence_nor_none() {
    Second::model().replay(&ticked(First::new(), 2)).divergence();
}

#[test]
fn a_node_may_read_another_time_than_that_of_its_tick() {
    assert_eq!(divergence(&Slow::model(), &ticked(Slow::new(), 16)), None);
}

#[test]
fn a_recording_may_begin_deep_in_a_count() {
    assert_eq!(divergence(&Counting::model(), &ticked(Counting::new(), 30_005)), None);
}

#[test]
fn a_recording_may_begin_after_a_halt_or_within_a_wind_down() {
    let (mut tree, mut now, mut recorder) = (Interrupted::new(), Duration::ZERO, Recorder::new());
    tree.tick_observed(&mut now, &mut recorder);
    tree.halt_observed(&mut now, &mut recorder);
    tree.tick_observed(&mut now, &mut recorder);
    while tree.wind_down_observed(&mut now, &mut recorder) == Status::Running {
        now += Duration::from_secs(1);
    }
    for first in 2..=5 {
        let mut trace = recorder.trace();
        trace.retain(first..);
        assert_eq!(divergence(&Interrupted::model(), &trace), None, "from tick {first}");
    }
}

#[test]
fn the_recording_of_another_tree_is_called_so() {
    let said = divergence(&First::model(), &ticked(Counting::new(), 1)).unwrap();
    assert!(
        said.ends_with("is of `Counting`, which has no leaf in common with this tree"),
        "{said}"
    );
}

#[test]
fn without_times_even_a_wait_of_zero_may_run() {
    let (mut recorder, wait) = (Recorder::new(), Instant::SHAPE.root().id());
    recorder.begin(Instant::SHAPE, Step::Tick);
    recorder.event(wait, Event::Entered);
    recorder.event(wait, Event::Returned(Status::Running));
    recorder.end();
    assert_eq!(divergence(&Instant::model(), &recorder.trace()), None);
}
