//! Formats other than JSON and postcard, and the places in a user's struct where serde buffers.

use std::fmt::Debug;

use pleach::save::OrIdle;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::samples_2::{Additions, sample};
use crate::world::Board;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged {
    Guard { tree: Additions, board: Board },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Number(u8),
    Tree(Box<Additions>),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Flattened {
    gold: u32,
    #[serde(flatten)]
    tree: Additions,
}

#[track_caller]
fn survives<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    let mut cbor = Vec::new();
    ciborium::into_writer(value, &mut cbor).unwrap();
    assert_eq!(&ciborium::from_reader::<T, _>(&cbor[..]).unwrap(), value);
    assert_eq!(
        &rmp_serde::from_slice::<T>(&rmp_serde::to_vec_named(value).unwrap()).unwrap(),
        value
    );
    assert_eq!(&rmp_serde::from_slice::<T>(&rmp_serde::to_vec(value).unwrap()).unwrap(), value);
    assert_eq!(&ron::from_str::<T>(&ron::to_string(value).unwrap()).unwrap(), value);
    assert_eq!(&serde_json::from_str::<T>(&serde_json::to_string(value).unwrap()).unwrap(), value);
}

#[test]
fn a_tree_by_itself() {
    survives(&sample());
}

#[test]
fn a_tree_in_an_enum() {
    let (tree, board) = sample().1;
    survives(&Untagged::Tree(Box::new(sample().1.0)));
    survives(&Tagged::Guard { tree, board });
}

#[test]
fn a_tree_that_is_flattened() {
    survives(&Flattened { gold: 7, tree: sample().1.0 });
}

#[test]
fn a_tree_that_may_be_refused() {
    pleach::tree! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        tree Waits(_board: &mut Board) { Wait(1s) }
    }
    let mut tree = Waits::new();
    tree.tick(&mut Board::default());
    survives(&(OrIdle::new(tree), 7_u8));
}

#[test]
fn postcard_needs_no_allocator() {
    pleach::tree! {
        #[derive(Serialize)]
        tree Before(_board: &mut Board, _limit: u8) { Sequence { Repeat(2) { Wait(1s) } } }

        #[derive(Deserialize)]
        tree After(_board: &mut Board, _limit: u8) { Sequence { Success, Repeat(2) { Wait(1s) } } }
    }
    let (mut tree, mut room) = (Before::new(3), [0; 256]);
    tree.tick(&mut Board::default());
    let counted = allocation_counter::measure(|| {
        let saved = postcard::to_slice(&tree, &mut room).unwrap();
        assert!(postcard::from_bytes::<After>(saved).unwrap().is_running());
    });
    assert_eq!(counted.count_total, 0);
}
