//! The user's values, whatever they serialise as, and actions that are not saved.

use std::time::Duration;

use pleach::{Action, Children, Control, Status, tree};
use serde::{Deserialize, Serialize};

use crate::world::{Board, Step, convert, play};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Pass;

impl Pass {
    fn new() -> Self {
        Self
    }
}

impl Control<Board> for Pass {
    fn tick(&mut self, board: &mut Board, children: &mut impl Children<Board>) -> Status {
        children.tick(0, board)
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Nothing(Option<u8>);

impl Action<Board> for Nothing {
    fn tick(&mut self, _: &mut Board) -> Status {
        Status::Running
    }
}

#[test]
fn what_is_written_as_null_is_still_there() {
    tree! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        tree Nulls(board: &mut Board, _unit: ()) {
            Race {
                @Pass { run Step::new('a', 3) },
                Sequence { let none: Option<u8> = None, run Nothing(none) },
            }
        }
    }
    let (mut tree, mut board) = (Nulls::new(()), Board::default());
    play(&mut tree, &mut board, 1);
    let mut loaded: Nulls = convert(&tree).unwrap();
    assert_eq!(loaded, tree);
    assert_eq!(play(&mut loaded, &mut board, 2), "a | a a:Success Success");
}

#[test]
fn parameters_are_matched_by_name() {
    tree! {
        #[derive(Serialize)]
        tree Old(board: &mut Board, speed: u32, distance: u32) { do board.note(speed + distance) }

        #[derive(Debug, PartialEq, Deserialize)]
        tree Reordered(board: &mut Board, distance: u32, speed: u32) { do board.note(speed + distance) }

        #[derive(Debug, PartialEq, Deserialize)]
        tree Renamed(board: &mut Board, speed: u32, length: u32) { do board.note(speed + length) }
    }
    assert_eq!(convert(&Old::new(1, 200)), Ok(Reordered::new(200, 1)));
    assert!(
        convert::<Renamed>(&Old::new(1, 200))
            .unwrap_err()
            .contains("no value was saved for `length`")
    );
}

#[test]
fn a_deadline_keeps_its_time_and_later_intervals_are_new() {
    tree! {
        #[derive(Serialize)]
        tree Slow(board: &mut Board) {
            Service(board.note("scan"), every = 2s) { Forever { Cooldown(100s) { Sequence { Yield, do board.note("shot") } } } }
        }

        #[derive(Debug, PartialEq, Deserialize)]
        tree Quick(board: &mut Board) {
            Service(board.note("scan"), every = 1s) { Forever { Cooldown(2s) { Sequence { Yield, do board.note("shot") } } } }
        }
    }
    let (mut slow, mut board) = (Slow::new(), Board::default());
    play(&mut slow, &mut board, 1);
    let mut quick: Quick = convert(&slow).unwrap();
    assert_eq!(play(&mut quick, &mut board, 35).replace("| ", ""), "shot scan shot scan |");
}

#[test]
#[cfg(feature = "std")]
fn a_future_is_begun_afresh() {
    use pleach::work::Await;

    tree! {
        #[derive(Serialize, Deserialize)]
        tree Plans(board: &mut Board) {
            Sequence { do board.note("ask"), run plan(board.alarm) as Await }
        }
    }
    fn plan(is_ready: bool) -> Await {
        Await::new(async move {
            if !is_ready {
                std::future::pending().await
            }
        })
    }

    let (mut tree, mut board) = (Plans::new(), Board::default());
    assert_eq!(play(&mut tree, &mut board, 1), "ask |");
    let mut loaded: Plans = postcard::from_bytes(&postcard::to_allocvec(&tree).unwrap()).unwrap();
    board.alarm = true;
    assert_eq!(play(&mut loaded, &mut board, 1), "Success");
}

#[test]
fn an_action_that_held_is_started_before_it_is_stopped() {
    #[derive(Debug, PartialEq)]
    struct Grip;

    pleach::save_afresh!(Grip);

    impl Action<Board> for Grip {
        fn start(&mut self, board: &mut Board) {
            board.note("start");
        }

        fn tick(&mut self, board: &mut Board) -> Status {
            board.note("tick");
            Status::Running
        }

        fn holds(&self) -> bool {
            true
        }
    }

    tree! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        tree Carries(board: &mut Board) { Guard(!board.alarm) { run Grip } }
    }
    let (mut tree, mut board) = (Carries::new(), Board::default());
    play(&mut tree, &mut board, 1);
    let mut loaded: Carries = convert(&convert::<Carries>(&tree).unwrap()).unwrap();
    board.alarm = true;
    assert_eq!(play(&mut loaded, &mut board, 2), "start tick | tick |");
}

#[test]
fn javascript_rounds_no_number_of_a_blackboard() {
    let mut board = Board::default().with_seed(u64::MAX - 1);
    board.advance(Duration::from_secs(3));
    let json = serde_json::to_string(&board).unwrap();
    let longest = json.split(|it: char| !it.is_ascii_digit()).map(str::len).max();
    assert_eq!(longest, Some(10), "{json}");
    assert_eq!(convert(&board), Ok(board));
}

#[derive(Default, Serialize, Deserialize)]
struct Bulky([[u32; 32]; 32]);

impl Action<()> for Bulky {
    fn tick(&mut self, (): &mut ()) -> Status {
        Status::Running
    }
}

macro_rules! doubled {
    ([] $($leaves:tt)*) => {
        tree! { #[derive(Serialize, Deserialize)] tree Heavy(_cx: &mut ()) { Sequence { $($leaves)* } } }
    };
    ([* $($more:tt)*] $($leaves:tt)*) => { doubled!([$($more)*] $($leaves)* $($leaves)*); };
}

#[test]
fn loading_takes_no_stack_for_leaves_that_are_not_running() {
    doubled!([*******] run Bulky::default(),);
    let reload = || {
        let mut tree = Heavy::new();
        tree.tick(&mut ());
        serde_json::from_str::<Heavy>(&serde_json::to_string(&tree).unwrap()).unwrap().is_running()
    };
    assert!(
        std::thread::Builder::new().stack_size(400 << 10).spawn(reload).unwrap().join().unwrap()
    );
}

#[test]
fn a_kept_event_a_ref_parameter_and_the_branches_that_have_failed_are_saved() {
    tree! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        tree Sentry(board: &mut Board, ref word: String) {
            Fallback {
                On(let Some(count: u32) = std::mem::take(&mut board.alarm).then_some(7)) {
                    do board.note(format_args!("{word}{count}"))
                },
                Uninterruptible {
                    Utility(on_failure = next) {
                        0.9 => ForceFailure { do board.note("first") },
                        0.5 => run Step::new('a', 3),
                    }
                },
            }
        }
    }
    let (mut sentry, mut board) = (Sentry::new("halt".into()), Board::default());
    assert_eq!(play(&mut sentry, &mut board, 1), "first a |");
    board.alarm = true;
    assert_eq!(play(&mut sentry, &mut board, 1), "a |");
    let mut loaded: Sentry = convert(&sentry).unwrap();
    assert_eq!(loaded, sentry);
    assert_eq!(play(&mut loaded, &mut board, 1), "a a:Success halt7 Success");
}

#[test]
fn the_values_of_a_child_and_an_event_that_is_kept_behind_a_use_are_saved() {
    tree! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        tree Brain(board: &mut Board) { Fallback { use Alarm, Child(0, "bye".to_owned() as String) } }

        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        tree Alarm(board: &mut Board) {
            On(let Some(count: u32) = std::mem::take(&mut board.alarm).then_some(7)) { do board.note(count) }
        }

        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        tree Sentry(board: &mut Board) {
            use Brain {
                |ref word: String| Uninterruptible { Sequence { run Step::new('a', 3), do board.note(word) } }
            }
        }
    }
    let (mut sentry, mut board) = (Sentry::new(), Board::default());
    assert_eq!(play(&mut sentry, &mut board, 1), "a |");
    board.alarm = true;
    assert_eq!(play(&mut sentry, &mut board, 1), "a |");
    let mut loaded: Sentry = convert(&sentry).unwrap();
    assert_eq!(loaded, sentry);
    assert_eq!(play(&mut loaded, &mut board, 1), "a a:Success bye 7 Success");
}
