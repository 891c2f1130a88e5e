use pleach::nodes::{Pipeline, Throttle};
use pleach::tree;

use crate::stage::{Board, Play, stage, ticks};

tree! {
    tree Stages(board: &mut Board) { @Pipeline { run Play('a'), run Play('b'), run Play('c') } }

    tree Replan(board: &mut Board) { @Pipeline { @Throttle(1s) { run Play('p') }, run Play('f') } }
}

#[test]
fn earlier_stages_run_beside_later_ones() {
    let board = &mut stage([('a', "RSR"), ('b', "RSR"), ('c', "RS")]);
    assert_eq!(ticks(&mut Stages::new(), board, 5), "a:R ab:R abc:R abc-a-b:S a:R");
}

#[test]
fn any_failure_halts_the_other_stages() {
    let board = &mut stage([('a', "SR"), ('b', "SF"), ('c', "R")]);
    assert_eq!(ticks(&mut Stages::new(), board, 2), "abc:R ab-a-c:F");
}

#[test]
fn a_throttle_rests_within_a_run_but_not_into_the_next() {
    assert_eq!(ticks(&mut Replan::new(), &mut stage([('f', "RSR")]), 3), "pf:R f:S pf:R");
}
