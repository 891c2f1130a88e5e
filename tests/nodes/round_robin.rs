use pleach::nodes::RoundRobin;
use pleach::tree;

use crate::stage::{Board, Play, stage, ticks};

tree! {
    tree Turns(board: &mut Board) { @RoundRobin { run Play('a'), run Play('b'), run Play('c') } }
}

#[test]
fn each_run_takes_the_next_child_until_none_is_left() {
    assert_eq!(ticks(&mut Turns::new(), &mut stage([]), 5), "a:S b:S c:S :F a:S");
}

#[test]
fn a_failure_moves_on_within_the_tick() {
    let board = &mut stage([('a', "F"), ('b', "RFS"), ('c', "F")]);
    assert_eq!(ticks(&mut Turns::new(), board, 3), "ab:R bc:F ab:S");
}

#[test]
fn a_halted_child_has_its_turn_again() {
    let (turns, board) = (&mut Turns::new(), &mut stage([('b', "RS")]));
    assert_eq!(ticks(turns, board, 2), "a:S b:R");
    turns.halt(board);
    assert_eq!(ticks(turns, board, 1), "-bb:S");
}
