use std::collections::BTreeMap;

use pleach::nodes::{ShuffledFallback, ShuffledSequence};
use pleach::{Blackboard, Rng, Status, tree};

use crate::stage::{Board, Play, stage, ticks};

tree! {
    tree All(board: &mut Board) { @ShuffledSequence { run Play('a'), run Play('b'), run Play('c') } }

    tree Any(board: &mut Board) { @ShuffledFallback { run Play('a'), run Play('b'), run Play('c') } }
}

fn counts(runs: &str) -> BTreeMap<&str, u32> {
    let mut counts = BTreeMap::new();
    runs.split(' ').for_each(|run| *counts.entry(run).or_default() += 1);
    counts
}

#[test]
fn every_order_is_as_likely_as_any_other() {
    let runs = ticks(&mut All::new(), &mut stage([]), 6000);
    let counts = counts(&runs);
    assert!(counts.keys().eq(&["abc:S", "acb:S", "bac:S", "bca:S", "cab:S", "cba:S"]));
    assert!(counts.values().all(|count| (900..1100).contains(count)), "{counts:?}");
}

#[test]
fn the_deciding_child_ends_the_run() {
    let runs = ticks(&mut All::new(), &mut stage([('a', "F")]), 100);
    assert!(counts(&runs).keys().eq(&["a:F", "ba:F", "bca:F", "ca:F", "cba:F"]));
    let runs = ticks(&mut Any::new(), &mut stage([('b', "F"), ('c', "F")]), 100);
    assert!(counts(&runs).keys().eq(&["a:S", "ba:S", "bca:S", "ca:S", "cba:S"]));
}

#[test]
fn a_running_child_is_resumed_and_draws_nothing() {
    let board = &mut stage([('a', "RRF"), ('b', "RRF"), ('c', "RRF")]);
    let run = ticks(&mut Any::new(), board, 7);
    let mut names = run.matches(char::is_lowercase).step_by(3);
    let [x, y, z] = [(); 3].map(|()| names.next().unwrap());
    assert_eq!(run, format!("{x}:R {x}:R {x}{y}:R {y}:R {y}{z}:R {z}:R {z}:F"));

    let mut fresh = stage([]);
    let third = [(); 3].map(|()| fresh.next_u32())[2];
    assert_eq!(board.next_u32(), third);
}

#[test]
fn each_of_32_children_runs_once() {
    macro_rules! wide {
        ($($child:literal)*) => {
            tree! {
                tree Wide(log: &mut Blackboard<Vec<u8>>) { @ShuffledSequence { $(do log.push($child)),* } }
            }
        };
    }
    wide!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);

    let mut log = Blackboard::default();
    assert_eq!(Wide::new().tick(&mut log), Status::Success);
    assert!(!log.is_sorted());
    log.sort_unstable();
    assert!(log.data.into_iter().eq(0..32));
}
