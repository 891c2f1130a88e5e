//! A tree with all the nodes is still a plain value.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use pleach::nodes::{Pipeline, Recovery, RoundRobin, ShuffledFallback, ShuffledSequence, Throttle};
use pleach::{Blackboard, tree};

type Board = Blackboard<Vec<u8>>;

macro_rules! errands {
    ($($derive:ident),*) => {
        tree! {
            #[derive(Clone, Debug, PartialEq, Eq, Hash, $($derive),*)]
            tree Errands(log: &mut Board) {
                @Recovery(3) {
                    @Pipeline {
                        @Throttle(2s) { do log.push(0) },
                        @ShuffledSequence { Wait(3s), do log.push(1), if log.len() % 3 == 0 },
                    },
                    @RoundRobin { @ShuffledFallback { Failure, Wait(1s) }, do log.push(2) },
                }
            }
        }
    };
}

#[cfg(feature = "serde")]
errands!(Serialize, Deserialize);
#[cfg(not(feature = "serde"))]
errands!();

/// Goes on with a copy of the tree at each tick, beside one that is never copied.
fn a_copy_goes_on_alike(copy: impl Fn(&Errands) -> Errands) {
    let mut runs = [(); 2].map(|()| (Errands::new(), Board::default()));
    let hasher = RandomState::new();
    for _ in 0..200 {
        runs[1].0 = copy(&runs[1].0);
        let [kept, copied] = runs.each_mut().map(|(tree, log)| {
            log.advance(Duration::from_secs(1));
            (tree.tick(log), hasher.hash_one(tree))
        });
        assert_eq!((kept, &runs[0]), (copied, &runs[1]));
    }
    assert!((0..3).all(|leaf| runs[0].1.contains(&leaf)));
}

#[test]
fn a_clone_goes_on_alike() {
    a_copy_goes_on_alike(Errands::clone);
}

#[cfg(feature = "serde")]
#[test]
fn a_saved_tree_goes_on_alike() {
    a_copy_goes_on_alike(|it| serde_json::from_value(serde_json::to_value(it).unwrap()).unwrap());
    a_copy_goes_on_alike(|it| postcard::from_bytes(&postcard::to_allocvec(it).unwrap()).unwrap());
}

#[cfg(feature = "serde")]
#[test]
fn the_saved_form_stays_readable() {
    type Nodes = (Pipeline, Recovery, RoundRobin, ShuffledFallback, ShuffledSequence, Throttle);

    let saved = serde_json::json!([
        { "reached": 2, "restarts": true },
        { "retries": 3, "used": 1 },
        { "next": 1 },
        { "entered": 5 },
        { "entered": 2 },
        { "period": { "secs": 2, "nanos": 0 }, "rests_until": { "secs": 7, "nanos": 0 } },
    ]);
    let nodes: Nodes = serde_json::from_value(saved.clone()).unwrap();
    assert_eq!(serde_json::to_value(nodes).unwrap(), saved);
}
