//! Files written in format version 2. They must load in every release, so they are never rewritten,
//! and neither are these trees.

use pleach::save::{OrIdle, RefusalKind};
use pleach::tree;

use crate::samples::{Everything, moment};
use crate::world::{Board, Step, play, trees};

tree! {
    /// Every kind of node that version 1 did not know.
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    pub tree Additions(board: &mut Board, laps: u32) {
        Parallel {
            Priority {
                board.alarm => "flee": run Step::new('a', 9),
                _ => Resumable {
                    For(lap: u32 in 0..laps) {
                        Sequence { let ref name: String = format!("lap {lap}"), Yield, do board.note(name) }
                    }
                },
            },
            Retry(9) { SequenceWithMemory { do board.note("first"), if !board.alarm, run Step::new('b', 9) } },
            Guard(let Some(calm: bool) = Some(!board.alarm), on_change = restart) {
                Finally { Match(calm, abort = self) { true => Running, _ => Success }, run Step::new('c', 4) }
            },
            Forget { Utility { 1.0 => use Twice { While(let Some(left: u32) = Some(5)) { run Step::new('d', left) } } } },
        }
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    pub tree Twice(_board: &mut Board) { Repeat(2) { Child } }
}

pub type Sample = ((Everything, Board), (Additions, Board));

const JSON: &str = include_str!("samples/version-2.json");
const POSTCARD: &[u8] = include_bytes!("samples/version-2.postcard");

/// A mission is suspended, a sequence has failed half way, and a clean-up holds back a restart.
pub fn sample() -> Sample {
    let (mut tree, mut board) = (Additions::new(4), Board::default());
    play(&mut tree, &mut board, 3);
    board.edit().alarm = true;
    play(&mut tree, &mut board, 1);
    (moment(), (tree, board))
}

#[test]
fn the_samples_load_whole() {
    assert_eq!(serde_json::from_str::<Sample>(JSON).unwrap(), sample());
    assert_eq!(postcard::from_bytes::<Sample>(POSTCARD).unwrap(), sample());
}

#[test]
fn a_sample_goes_on_as_the_tree_that_was_never_saved() {
    let stories = [serde_json::from_str(JSON).unwrap(), sample()].map(
        |(_, (mut tree, mut board)): Sample| {
            board.edit().alarm = false;
            play(&mut tree, &mut board, 12)
        },
    );
    assert_eq!(stories[0], stories[1]);
    assert!(stories[0].contains("lap 1") && !stories[0].contains("lap 0"), "{}", stories[0]);
}

/// Format 2 has no hashes of types, or of text without its literals.
#[test]
fn an_edited_tree_goes_on_where_this_format_says_enough() {
    trees! { b:
        Unwrapped { Sequence { run Step::new('b', 1) } }
        Labelled { Sequence { ForceSuccess { "go": run Step::new('a', 2) } } }
        Retuned { Sequence { ForceSuccess { run Step::new('a', 2) } } }
    }
    // `Sequence { ForceSuccess { run Step::new('b', 1) } }`
    let saved = |label: &str, name: &str| {
        let heading = format!("nL3(xL0(M77=nVRnx{label})) 2");
        let entries = format!(r#"[2,"name","{name}"],[2,"state","",{{"name":"b","left":1}}]"#);
        format!(r#"{{"format_version":2,"state":[false,{{}},"{heading}",{entries}]}}"#)
    };
    let plain = saved("", "run Step::new('b', 1)");
    assert!(serde_json::from_str::<Unwrapped>(&plain).unwrap().is_running());
    assert!(serde_json::from_str::<Retuned>(&plain).unwrap().is_running());
    let labelled: OrIdle<Labelled> = serde_json::from_str(&saved("#KuTr0", "go")).unwrap();
    assert_eq!(labelled.refusal().unwrap().kind(), RefusalKind::Changed);
}

#[test]
fn a_cut_sample_is_refused() {
    for length in 0..POSTCARD.len() {
        assert!(postcard::from_bytes::<Sample>(&POSTCARD[..length]).is_err());
    }
}
