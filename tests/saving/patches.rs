//! The patches that people make. No step is taken for another, and none that was done runs again.

use std::time::Duration;

use pleach::nodes::{Recovery, Throttle};
use pleach::save::{OrIdle, RefusalKind};
use pleach::{Action, Status};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::world::{Board, Step, convert, play, trees};

/// Has the fields of a `Step`.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Other {
    name: char,
    left: u32,
}

impl Action<Board> for Other {
    fn tick(&mut self, _: &mut Board) -> Status {
        Status::Success
    }
}

/// Saves `old` after one tick. Gives what a `T` does in the next `ticks`, or why it is refused.
fn patched<T>(mut old: impl Action<Board> + Serialize, ticks: usize) -> Result<String, RefusalKind>
where
    T: Action<Board>,
    OrIdle<T>: DeserializeOwned,
{
    let mut board = Board::default();
    play(&mut old, &mut board, 1);
    let mut new: OrIdle<T> = serde_json::from_str(&serde_json::to_string(&old).unwrap()).unwrap();
    match new.refusal() {
        Some(refusal) => Err(refusal.kind()),
        None => Ok(play(&mut new.tree, &mut board, ticks)),
    }
}

#[test]
fn a_step_is_not_taken_for_one_with_another_label() {
    trees! { b:
        Pause { Sequence { "pause": Wait(200ms), "bye": do b.note("bye") } }
        Fuse { Sequence { "arm": do b.note("arm"), "fuse": Wait(200ms), "bye": do b.note("bye") } }
        Renamed { Sequence { "rest": Wait(200ms), "bye": do b.note("bye") } }
        Gift { "q1": Once { "sword": do b.note("sword") } }
        Quest { "q2": Once { "shield": do b.note("shield") } }
        Buy { "buy": Sequence { do b.note("pay"), Wait(1s) } }
        Sell { "sell": Sequence { if true, do b.hum(), Wait(1s) } }
        Steps { Sequence { "1": Yield, "2": do b.note("end") } }
        Renumbered { Sequence { "1": do b.note("new"), "2": Yield, "3": do b.note("end") } }
    }
    assert_eq!(patched::<Fuse>(Pause::new(), 1), Err(RefusalKind::Gone));
    assert_eq!(patched::<Renamed>(Pause::new(), 2).unwrap(), "| bye Success");
    assert_eq!(patched::<Quest>(Gift::new(), 1).unwrap(), "shield Success");
    assert_eq!(patched::<Sell>(Buy::new(), 1), Err(RefusalKind::Gone));
    assert_eq!(patched::<Renumbered>(Steps::new(), 1), Err(RefusalKind::Gone));
}

#[test]
fn an_action_is_not_read_from_the_fields_of_another_type() {
    trees! { b:
        Drill { "work": run Step::new('d', 9) }
        Weld { "work": run Other { name: 'w', left: 1 } }
    }
    assert_eq!(patched::<Weld>(Drill::new(), 1), Err(RefusalKind::Changed));
}

#[test]
fn a_step_that_was_done_and_is_retuned_does_not_run_again() {
    trees! { b:
        Till { SequenceWithMemory { do b.note("scan"), do b.note("charge 10"), Failure } }
        Dearer { SequenceWithMemory { do b.note("scan"), do b.note("charge 12"), do b.note("print"), do b.note("thanks") } }
        Lanes { Parallel { do b.note("pay 10"), Yield } }
        Turned { Sequence { Parallel { Yield, do b.note("pay 12") }, Success } }
        Gift { Once { do b.note(100) } }
        Richer { Sequence { Once { do b.note(150) }, Success } }
    }
    assert_eq!(patched::<Dearer>(Till::new(), 1).unwrap(), "print thanks Success");
    assert_eq!(patched::<Turned>(Lanes::new(), 1).unwrap(), "Success");
    assert_eq!(patched::<Richer>(Gift::new(), 1).unwrap(), "Success");
}

#[test]
fn a_step_that_may_have_been_done_is_refused() {
    trees! { b:
        Till { SequenceWithMemory { do b.note("charge"), if b.alarm } }
        Billed { SequenceWithMemory { do b.hum(), if b.alarm, Success } }
        Merged { SequenceWithMemory { Sequence { do b.note("charge"), if b.alarm } } }
        Short { SequenceWithMemory { do b.note("charge") } }
        Lanes { Parallel { do b.note("pay"), Yield } }
        Paid { Parallel { Yield, do b.hum(), Success } }
        Gift { Once { Sequence { do b.note("gold"), if true } } }
        Reworked { Sequence { Once { do b.hum() }, Success } }
        Split { Sequence { Once { if true }, Once { do b.note("gold") } } }
    }
    assert_eq!(patched::<Billed>(Till::new(), 1), Err(RefusalKind::Replaced));
    assert_eq!(patched::<Merged>(Till::new(), 1), Err(RefusalKind::Reordered));
    assert_eq!(patched::<Short>(Till::new(), 1), Err(RefusalKind::Gone));
    assert_eq!(patched::<Paid>(Lanes::new(), 1), Err(RefusalKind::Replaced));
    assert_eq!(patched::<Reworked>(Gift::new(), 1), Err(RefusalKind::Replaced));
    assert_eq!(patched::<Split>(Gift::new(), 1), Err(RefusalKind::Replaced));
}

#[test]
fn harmless_patches_load() {
    trees! { b:
        Nested { Sequence { Guard(!b.alarm) { ForceSuccess { Sequence { Wait(100ms), Success } } }, do b.note("z") } }
        Flat { Sequence { Wait(100ms), Success, do b.note("z") } }
        One { Sequence { do b.note("a"), Wait(100ms) } }
        Twice { Sequence { do b.note("a"), Wait(100ms), Wait(100ms) } }
        Retimed { Sequence { do b.note("a"), Wait(3s), do b.note("z") } }
    }
    assert_eq!(patched::<Flat>(Nested::new(), 1).unwrap(), "z Success");
    assert_eq!(patched::<Twice>(One::new(), 2).unwrap(), "| Success");
    assert_eq!(patched::<Retimed>(One::new(), 1).unwrap(), "z Success");
}

#[test]
fn an_idle_own_node_takes_its_new_arguments() {
    trees! { b:
        Mend { @Recovery(1) { if b.alarm, do b.note("fix") } }
        Patient { @Recovery(3) { if b.alarm, do b.note("fix") } }
        Scan { @Throttle(Duration::from_secs(5)) { do b.note("scan") } }
        Same { Sequence { @Throttle(Duration::from_secs(5)) { do b.note("scan") } } }
    }
    assert_eq!(patched::<Patient>(Mend::new(), 1).unwrap(), "fix fix fix Failure");
    assert_eq!(patched::<Same>(Scan::new(), 1).unwrap(), "Success");
}

#[test]
fn a_tree_loads_its_own_save_while_a_resumable_winds_down() {
    trees! { b:
        Job { Resumable { Parallel { Finally { Wait(9s), Wait(2s) }, Wait(9s), run Step::new('H', 9) } } }
    }
    let (mut tree, mut board) = (Job::new(), Board::default());
    tree.tick(&mut board);
    assert_eq!(tree.wind_down(&mut board), Status::Running);
    assert_eq!(convert(&tree), Ok(tree));
}

#[test]
fn a_running_own_node_takes_its_new_arguments_after_this_run() {
    trees! { b:
        Mend { @Recovery(1) { Sequence { Yield, if b.alarm }, do b.note("fix") } }
        Patient { @Recovery(2) { Sequence { Yield, if b.alarm }, do b.note("fix") } }
    }
    let story = patched::<Patient>(Mend::new(), 6).unwrap();
    assert_eq!(story, "fix | Failure | fix | fix | Failure");
}

#[test]
fn a_place_in_a_subtree_follows_its_step() {
    pleach::tree! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        tree Job(b: &mut Board, laps: u32) { Repeat(laps) { Sequence { do b.note("pay"), Child } } }

        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        tree Longer(b: &mut Board, laps: u32) {
            Repeat(laps) { Sequence { do b.note("pay"), Child, do b.note(laps) } }
        }
    }
    trees! { b:
        Old { Resumable { "job": use Job(2) { Sequence { do b.note("pack"), Yield } } } }
        New { Resumable { "job": use Longer(9) { Sequence { do b.note("pack"), Yield } } } }
    }
    let (mut old, mut board) = (Old::new(), Board::default());
    play(&mut old, &mut board, 1);
    old.halt(&mut board);
    let mut new: New = convert(&old).unwrap();
    assert_eq!(play(&mut new, &mut board, 4), "| 2 | pay pack | 2 Success");
    assert_eq!(convert(&old), Ok(old));
}
