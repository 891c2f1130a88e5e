use std::time::Duration;

use pleach::nodes::Throttle;
use pleach::tree;

use crate::stage::{Board, Play, stage, ticks};

const SECOND: Duration = Duration::from_secs(1);

tree! {
    tree Rested(board: &mut Board, period: Duration) { @Throttle(period) { run Play('a') } }
}

#[test]
fn the_rest_counts_from_the_success() {
    let (tree, board) = (&mut Rested::new(2 * SECOND), &mut stage([('a', "RS")]));
    let seconds = [0, 5, 6, 7, 8].map(|second| {
        board.set_now(second * SECOND);
        ticks(tree, board, 1)
    });
    assert_eq!(seconds, ["a:R", "a:S", ":S", "a:S", ":S"]);
}

#[test]
fn a_failure_or_a_period_of_zero_starts_no_rest() {
    assert_eq!(ticks(&mut Rested::new(SECOND), &mut stage([('a', "FS")]), 3), "a:F a:S :S");
    assert_eq!(ticks(&mut Rested::new(Duration::ZERO), &mut stage([]), 2), "a:S a:S");
}

#[test]
fn the_longest_period_never_passes() {
    let (tree, board) = (&mut Rested::new(Duration::MAX), &mut stage([]));
    board.set_now(SECOND);
    assert_eq!(ticks(tree, board, 1), "a:S");
    board.set_now(Duration::MAX);
    assert_eq!(ticks(tree, board, 1), ":S");
}

#[test]
fn a_clock_that_steps_back_does_not_cut_the_child_short() {
    let (tree, board) = (&mut Rested::new(SECOND), &mut stage([('a', "SRF")]));
    ticks(tree, board, 1);
    board.set_now(SECOND);
    assert_eq!(ticks(tree, board, 1), "a:R");
    board.set_now(Duration::ZERO);
    assert_eq!(ticks(tree, board, 1), "a:F");
}

#[test]
fn each_run_reads_the_period_again() {
    tree! {
        tree Slower(board: &mut Board) {
            For(seconds: u32 in 0..3) { @Throttle(seconds * 1s) { run Play('a') } }
        }
    }

    assert_eq!(ticks(&mut Slower::new(), &mut stage([]), 3), "a:R a:R :R");
}
