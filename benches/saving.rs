//! The size of a saved tree, and the time to save and load it beside that of a hand-written state.

use divan::{Bencher, black_box};
use pleach::{Action, Blackboard, Status, tree};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

type Board = Blackboard<u32>;

#[derive(Serialize, Deserialize)]
struct Go(u32);

impl Action<Board> for Go {
    fn tick(&mut self, _: &mut Board) -> Status {
        if self.0 == 3 { Status::Running } else { Status::Success }
    }
}

tree! {
    #[derive(Serialize, Deserialize)]
    tree Fetch(board: &mut Board) {
        ReactiveSequence {
            "safe?": if board.data == 0,
            Sequence {
                "look": run Go(1),
                Retry(3) { Sequence { "reach": run Go(2), Timeout(5s) { "grasp": run Go(3) } } },
                Fallback { "place": run Go(4), "drop": run Go(5) },
            },
        }
    }
}

/// What a machine by hand would keep at the same moment.
#[derive(Serialize, Deserialize)]
enum ByHand {
    Idle,
    Grasp { attempts: u8, deadline: std::time::Duration, action: Go },
}

trait Moment: Serialize + DeserializeOwned {
    fn grasping() -> Self;
}

impl Moment for Fetch {
    fn grasping() -> Self {
        let mut tree = Self::new();
        assert_eq!(tree.tick(&mut Board::new(0)), Status::Running);
        tree
    }
}

impl Moment for ByHand {
    fn grasping() -> Self {
        Self::Grasp { attempts: 3, deadline: std::time::Duration::from_secs(5), action: Go(3) }
    }
}

#[divan::bench(types = [Fetch, ByHand])]
fn save_postcard<T: Moment>(bencher: Bencher) {
    let (state, mut room) = (T::grasping(), [0; 1024]);
    bencher.bench_local(|| postcard::to_slice(black_box(&state), &mut room).unwrap().len());
}

#[divan::bench(types = [Fetch, ByHand])]
fn load_postcard<T: Moment>(bencher: Bencher) {
    let saved = postcard::to_allocvec(&T::grasping()).unwrap();
    bencher.bench_local(|| postcard::from_bytes::<T>(black_box(&saved)).unwrap());
}

#[divan::bench(types = [Fetch, ByHand])]
fn save_json<T: Moment>(bencher: Bencher) {
    let state = T::grasping();
    bencher.bench_local(|| serde_json::to_vec(black_box(&state)).unwrap());
}

#[divan::bench(types = [Fetch, ByHand])]
fn load_json<T: Moment>(bencher: Bencher) {
    let saved = serde_json::to_vec(&T::grasping()).unwrap();
    bencher.bench_local(|| serde_json::from_slice::<T>(black_box(&saved)).unwrap());
}

fn main() {
    let tree = Fetch::grasping();
    let (json, compact) =
        (serde_json::to_string(&tree).unwrap(), postcard::to_allocvec(&tree).unwrap());
    println!("{json}\n{} bytes in JSON, and {} in postcard", json.len(), compact.len());
    divan::main();
}
