use pleach::nodes::{Recovery, RoundRobin};
use pleach::tree;

use crate::stage::{Board, Play, stage, ticks};

tree! {
    tree Task(board: &mut Board, retries: u32) { @Recovery(retries) { run Play('t'), run Play('r') } }

    tree Escalate(board: &mut Board) {
        @Recovery(6) { run Play('t'), @RoundRobin { run Play('a'), run Play('b'), run Play('c') } }
    }
}

#[test]
fn each_run_has_all_its_retries() {
    assert_eq!(ticks(&mut Task::new(2), &mut stage([('t', "F")]), 2), "trtrt:F trtrt:F");
    assert_eq!(ticks(&mut Task::new(0), &mut stage([('t', "FS")]), 2), "t:F t:S");
}

#[test]
fn the_task_waits_for_a_running_recovery() {
    let board = &mut stage([('t', "RFRS"), ('r', "RRS")]);
    assert_eq!(ticks(&mut Task::new(1), board, 5), "t:R tr:R r:R rt:R t:S");
}

#[test]
fn a_failed_recovery_ends_the_run() {
    assert_eq!(ticks(&mut Task::new(5), &mut stage([('t', "F"), ('r', "SF")]), 1), "trtr:F");
}

#[test]
fn a_round_robin_starts_over_after_a_success() {
    let board = &mut stage([('t', "FFSFS")]);
    assert_eq!(ticks(&mut Escalate::new(), board, 2), "tatbt:S tat:S");
}

#[test]
fn a_round_robin_starts_over_after_a_halt() {
    let (tree, board) = (&mut Escalate::new(), &mut stage([('t', "FFFS"), ('b', "R")]));
    assert_eq!(ticks(tree, board, 1), "tatb:R");
    tree.halt(board);
    assert_eq!(ticks(tree, board, 1), "-btat:S");
}

#[cfg(feature = "alloc")]
#[test]
fn a_trace_says_which_retry_is_running() {
    let mut recorder = pleach::observe::Recorder::new();
    Task::new(3).tick_observed(&mut stage([('t', "FFR")]), &mut recorder);
    let task = Task::SHAPE.root().children().next().unwrap();
    assert_eq!(recorder.trace().ticks()[0].note(task.id()), Some("retry 2 of 3"));
}

#[test]
fn each_run_reads_the_retries_again() {
    tree! {
        tree Bolder(board: &mut Board) {
            For(retries: u32 in 0..3) {
                ForceSuccess { @Recovery(retries) { run Play('t'), run Play('r') } }
            }
        }
    }

    assert_eq!(ticks(&mut Bolder::new(), &mut stage([('t', "F")]), 3), "t:R trt:R trtrt:R");
}
