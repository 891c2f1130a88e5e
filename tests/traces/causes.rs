//! A compiled tree records why it stops a branch, however long that takes.

use std::time::Duration;

use pleach::observe::{Cause, LastFailure, Recorder, Trace};
use pleach::{Action, Blackboard, Status, Tree, tree};

/// Its data is the number of the tick.
type Board = Blackboard<u64>;

/// Holds until tick 12. Then it succeeds, or just lets go.
struct Hop {
    lands: bool,
    is_airborne: bool,
}

impl Hop {
    fn new(lands: bool) -> Self {
        Self { lands, is_airborne: true }
    }
}

impl Action<Board> for Hop {
    fn tick(&mut self, board: &mut Board) -> Status {
        self.is_airborne = board.data < 12;
        if self.lands && !self.is_airborne { Status::Success } else { Status::Running }
    }

    fn holds(&self) -> bool {
        self.is_airborne
    }
}

fn listen(board: &Board) -> Result<Status, &'static str> {
    if board.data < 10 { Ok(Status::Running) } else { Err("no echo") }
}

tree! {
    tree Cross(board: &mut Board, lands: bool) { Sequence { run Hop::new(lands), Running } }

    tree Beside(board: &mut Board, lands: bool) {
        "stopper": Parallel {
            Sequence { "sensor ok": do listen(board) },
            Sequence { run Hop::new(lands), Running },
        }
    }

    tree Timed(board: &mut Board, lands: bool) { "stopper": Timeout(9s) { use Cross(lands) } }

    tree Guarded(board: &mut Board, lands: bool) {
        "stopper": Guard(board.data < 10) { use Cross(lands) }
    }

    tree Ranked(board: &mut Board, lands: bool) {
        "stopper": Priority { board.data >= 10 => "urgent": Running, _ => use Cross(lands) }
    }

    tree Aborted(board: &mut Board, lands: bool) {
        Fallback { "stopper": Guard(board.data >= 10, abort = lower) { "urgent": Running }, use Cross(lands) }
    }

    tree Reacting(board: &mut Board) {
        "stopper": ReactiveSequence { "safe?": if board.data < 10, use Cross(false) }
    }
}

fn record(mut tree: impl Tree<Board>) -> (Trace, Option<String>) {
    let (mut board, mut both) = (Board::new(0), (Recorder::new(), LastFailure::new()));
    for tick in 1..=12 {
        board.data = tick;
        tree.tick_observed(&mut board, &mut both);
        board.advance(Duration::from_secs(1));
    }
    (both.0.trace(), both.1.get().map(ToString::to_string))
}

/// The stopper decides in tick 10, and its decision is in each tick up to `last`.
#[track_caller]
fn assert_cause(trace: &Trace, last: u64, cause: Cause) {
    let stopper = trace.find("stopper").unwrap();
    let decisions = trace.ticks().iter().flat_map(|tick| {
        tick.decisions().map(|decision| (tick.number(), decision.by, decision.cause, decision.tick))
    });
    let expected = (10..=last).map(|tick| (tick, stopper, cause, 10));
    assert_eq!(Vec::from_iter(decisions), Vec::from_iter(expected));
}

#[test]
fn a_parallel_names_the_failure_and_not_the_holder_that_finished_last() {
    for lands in [true, false] {
        let (trace, failure) = record(Beside::new(lands));
        let sensor = trace.find("sensor ok").unwrap();
        assert_cause(&trace, 12, Cause::Returned(sensor, Status::Failure));
        assert_eq!(failure.unwrap(), "stopper > Sequence > sensor ok: no echo");
        assert!(trace.tree_at(12).width(200).to_string().contains("sensor ok failed in tick 10"));
    }
}

#[test]
fn a_timeout_and_a_guard_name_their_own_reasons() {
    for lands in [true, false] {
        let (trace, failure) = record(Timed::new(lands));
        assert_cause(&trace, 12, Cause::Timeout);
        assert_eq!(failure.unwrap(), "stopper: its time ran out");

        let (trace, failure) = record(Guarded::new(lands));
        assert_cause(&trace, 12, Cause::Condition);
        assert_eq!(failure.unwrap(), "stopper: its condition no longer held");
    }
}

#[test]
fn a_change_of_branch_names_the_new_one() {
    for lands in [true, false] {
        let (trace, _) = record(Ranked::new(lands));
        assert_cause(&trace, 12, Cause::Chose(trace.find("urgent").unwrap()));

        let (trace, _) = record(Aborted::new(lands));
        assert_cause(&trace, 12, Cause::Chose(trace.find("urgent").unwrap()));
    }
}

#[test]
fn a_reactive_node_names_the_child_that_cut_in() {
    let (trace, _) = record(Reacting::new());
    assert_cause(&trace, 10, Cause::Returned(trace.find("safe?").unwrap(), Status::Failure));
}
