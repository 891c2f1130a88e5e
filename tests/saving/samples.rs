//! Files written in format version 1. They must load in every release, so they are never rewritten,
//! and neither are the shapes of these trees.

use std::time::Duration;

use pleach::{Wake, logic, tree};

use crate::world::{Alternate, Board, Step, World, play};

tree! {
    /// Every kind of node, with something to save in each that can have it.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub tree Everything(board: &mut Board, laps: u32) {
        Parallel(success = 7, failure = 2) {
            Fallback {
                Guard(board.alarm, abort = both, wake = Wake::at(board.now())) {
                    Cooldown(1s) { run Step::new('a', 2) }
                },
                Guard(false, abort = lower) { Failure },
                run Step::new('B', 7),
            },
            Service(board.note("scan"), every = 300ms, jitter = 100ms) {
                Retry(3) { Invert { use Errand(2) } }
            },
            Repeat(laps) { @Alternate { Once { run Step::new('c', 1) }, run Step::new('d', 3) } },
            ForceSuccess { Timeout(200ms) { run Step::new('E', 6) } },
            Race { Wait(300ms), run Step::new('F', 6), Forever { Success } },
            SimpleParallel {
                Cooldown(Duration::from_secs(2)) { Wait(700ms) },
                Loop { Random { do board.note("heads"), do board.note("tails") } },
            },
            While(board.now() < Duration::from_millis(800)) {
                Match(laps) {
                    0 => ForceFailure { Running },
                    _ => ReactiveFallback { if laps > 9, ReactiveSequence { Success, do board.hum() } },
                }
            },
            Timeout(900ms) { use Mind with board.data },
        }
    }

    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    tree Errand(board: &mut Board, length: u32) {
        Sequence { Once { do board.note("once") }, run Step::new('g', length) }
    }
}

logic! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    tree Mind(world: &mut World) {
        Default = !IsAlarmed & Idle | [Hum];
        Idle = [Hum];
    }
}

const JSON: &str = include_str!("samples/version-1.json");
const POSTCARD: &[u8] = include_bytes!("samples/version-1.postcard");

/// The moment that the samples hold: a guard, a timeout and a race each wait for a holder.
pub fn moment() -> (Everything, Board) {
    let (mut tree, mut board) = (Everything::new(4), Board::default().with_seed(7));
    play(&mut tree, &mut board, 3);
    board.edit().alarm = true;
    play(&mut tree, &mut board, 1);
    (tree, board)
}

#[test]
fn the_samples_load_whole() {
    assert_eq!(serde_json::from_str::<(Everything, Board)>(JSON).unwrap(), moment());
    assert_eq!(postcard::from_bytes::<(Everything, Board)>(POSTCARD).unwrap(), moment());
}

#[test]
fn a_sample_goes_on_as_the_tree_that_was_never_saved() {
    let (mut loaded, mut loaded_board): (Everything, Board) = serde_json::from_str(JSON).unwrap();
    let (mut tree, mut board) = moment();
    let story = play(&mut loaded, &mut loaded_board, 30);
    assert_eq!(story, play(&mut tree, &mut board, 30));
    assert!(story.contains("B:Success a"), "the guard was to take over: {story}");
}

#[test]
fn keys_may_be_sorted() {
    let sorted: serde_json::Value = serde_json::from_str(JSON).unwrap();
    assert_eq!(serde_json::from_value::<(Everything, Board)>(sorted).unwrap(), moment());
}

#[test]
fn a_cut_sample_is_refused() {
    for length in 0..POSTCARD.len() {
        assert!(postcard::from_bytes::<(Everything, Board)>(&POSTCARD[..length]).is_err());
    }
}

/// The user's own actions are left whole, since they may count on their fields.
#[test]
fn a_damaged_sample_is_refused_or_can_be_halted() {
    let mut refused = 0;
    for at in 0..POSTCARD.len() {
        for change in [1, 2, 0xff] {
            let mut damaged = POSTCARD.to_vec();
            damaged[at] = damaged[at].wrapping_add(change);
            let Ok((mut tree, mut board)) = postcard::from_bytes::<(Everything, Board)>(&damaged)
            else {
                refused += 1;
                continue;
            };
            let _ = (tree.wake(), tree.active_nodes().count());
            tree.halt(&mut board);
            assert!(!tree.is_running());
        }
    }
    assert!(refused > POSTCARD.len());
}

#[test]
fn a_subtree_from_another_call_may_stand_before_a_sibling() {
    tree! {
        #[derive(Serialize, Deserialize)]
        tree Elsewhere(_board: &mut Board) { Failure }
    }
    tree! {
        #[derive(Serialize, Deserialize)]
        tree Root(_board: &mut Board) { Fallback { use Elsewhere, Wait(3s) } }
    }

    let save = r#"{"format_version":1,"shape":"c9d729b67cf3c0a3","state":{"memory":[[]],"run":[[],[2,null,{"secs":3,"nanos":0}],[]]}}"#;
    let root: Root = serde_json::from_str(save).unwrap();
    assert_eq!(root.wake(), Wake::at(Duration::from_secs(3)));
}
