//! Labels, expressions, counts and durations may change between saving and loading.

use std::time::Duration;

use pleach::tree;

use crate::world::{Board, Step, convert, play};

tree! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    tree Before(board: &mut Board) {
        Cooldown(1s) {
            Repeat(1000) { "walk": Sequence { if true, Timeout(1s) { run Step::new('a', 2) } } }
        }
    }

    /// Its count fits a smaller integer, and its cooldown needs a slot.
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    tree After(board: &mut Board) {
        Cooldown(Duration::from_millis(100)) {
            Repeat(2) { "stroll": Sequence { if !board.alarm, Timeout(9s) { run Step::new('b', 1) } } }
        }
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    tree Selects(board: &mut Board) { Selector { Failure, Parallel { Running, Running } } }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    tree FallsBack(board: &mut Board) {
        Fallback { Failure, Parallel(success = 2, failure = 1) { Running, Running } }
    }
}

#[test]
fn an_edited_tree_goes_on_at_the_same_node() {
    let (mut before, mut board) = (Before::new(), Board::default());
    assert_eq!(play(&mut before, &mut board, 1), "a |");

    // The running action is as saved, and the count and the computed length are the new ones.
    let mut after: After = convert(&before).unwrap();
    assert_eq!(
        play(&mut after, &mut board, 4),
        "a a:Success | b b:Success Success b b:Success | b b:Success Success"
    );
}

#[test]
fn two_spellings_are_one_shape() {
    let mut selects = Selects::new();
    selects.tick(&mut Board::default());
    assert!(convert::<FallsBack>(&selects).unwrap().is_running());
}
