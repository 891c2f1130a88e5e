//! `OrRestart` gives up one branch, and keeps the rest.

use std::fmt::Debug;

use pleach::save::{OrRestart, RefusalKind};
use pleach::{Action, Status, tree};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::world::{Board, Step, convert, patches, play, trees};

/// Saves `old` after one tick, in the midst of a file.
fn restarted<T>(mut old: impl Action<Board> + Serialize) -> OrRestart<T>
where
    OrRestart<T>: DeserializeOwned + PartialEq + Debug,
{
    play(&mut old, &mut Board::default(), 1);
    let (tree, gold) = convert::<(OrRestart<T>, u32)>(&(old, 250_u32)).unwrap();
    assert_eq!(gold, 250);
    tree
}

#[test]
fn what_is_outside_the_branch_goes_on() {
    trees! { b:
        Old {
            Sequence {
                Once { do b.note("hello") },
                do b.note("claim"),
                Finally { "fight": Sequence { do b.note("aim"), "shoot": Running }, do b.note("release") },
            }
        }
        New {
            Sequence {
                Once { do b.note("hello") },
                do b.note("claim"),
                Finally { "fight": Sequence { do b.note("aim"), "throw": Success }, do b.note("release") },
            }
        }
    }
    let mut new = restarted::<New>(Old::new());
    assert_eq!((new.branch().unwrap().label(), new.branch_count()), ("throw", 1));
    assert_eq!(new.refusal().unwrap().as_str(), "`shoot` was running, but is gone");
    let story = play(&mut new.tree, &mut Board::default(), 2);
    assert_eq!(story, "release Success claim aim release Success");
    assert!(restarted::<Old>(Old::new()).branch().is_none());
}

/// Holds, and cannot be saved.
struct Brake(u32);

pleach::save_afresh!(Brake);

impl Action<Board> for Brake {
    fn start(&mut self, board: &mut Board) {
        board.note(format_args!("start{}", self.0));
    }

    fn tick(&mut self, board: &mut Board) -> Status {
        board.hum()
    }

    fn holds(&self) -> bool {
        true
    }
}

trees! { b:
    Lends { Sequence { do b.note("pay"), "think": Yield, Child } }
    LendsAtOnce { Sequence { do b.note("pay"), Child } }
}

patches! { b:
    a_sequence_goes_on_after_the_steps_that_were_done {
        { Sequence { do b.note("pay"), Wait(2s), do b.note("ship") } } "t"
        { Sequence { do b.note("pay"), do b.note("ship") } } "t" => Gone "ship Success"
    }
    a_sequence_whose_last_step_is_gone_has_succeeded {
        { Sequence { do b.note("pay"), Wait(2s) } } "t"
        { Sequence { do b.note("pay") } } "t" => Gone "Success"
    }
    a_step_that_has_lost_its_parent_starts_again_alone {
        { Sequence { do b.note("pay"), Retry(2) { run Step::new('a', 2) } } } "t"
        { Sequence { do b.note("pay"), run Step::new('a', 2) } } "t" => Gone "a |"
    }
    a_kept_place_loses_only_its_step {
        { Resumable { Sequence { do b.note("pay"), Wait(2s), do b.note("ship") } } } "th"
        { Resumable { Sequence { do b.note("pay"), do b.note("ship") } } } "t" => Gone "ship Success"
    }
    a_count_under_a_resumable_starts_again_alone {
        { Resumable { Sequence { do b.note("pay"), "go": Yield } } } "t"
        { Resumable { Sequence { do b.note("pay"), Repeat(2) { "go": Yield } } } } "htttt"
        => MissingState "| | | Success"
    }
    a_subtree_that_is_handed_children_loses_only_its_step {
        { use Lends { do b.note("ship") } } "t"
        { use LendsAtOnce { do b.note("ship") } } "t" => Gone "ship Success"
    }
    a_new_timeout_keeps_the_clean_up_below_it {
        { Finally { Running, do b.note("close") } } "t"
        { Timeout(200ms) { Finally { Running, do b.note("close") } } } "ttt" => "| | close Failure"
    }
    so_does_a_count_that_is_taken_away {
        { Retry(2) { Finally { do b.hum(), do b.note("close") } } } "t"
        { Finally { do b.hum(), do b.note("close") } } "w" => "close"
    }
    an_action_that_its_arm_builds_is_started_before_it_is_stopped {
        { Match(Some(7)) { Some(n) => run Brake(n), None => do b.hum() } } "t"
        { Match(Some(7)) { Some(n) => run Brake(n), None => do b.hum() } } "w" => "start7 hum"
    }
}

#[test]
fn each_lane_restarts_by_itself() {
    trees! { b:
        Old { Parallel { do b.note("pay"), "a": run Step::new('a', 2), "b": run Step::new('b', 2), "c": Wait(9s) } }
        New {
            Parallel { do b.note("pay"), Timeout(1s) { "a": run Step::new('a', 1) }, "b": run Step::new('b', 2), "c": do b.note("c") }
        }
    }
    let mut new = restarted::<New>(Old::new());
    let branches = Vec::from_iter(new.branches().map(|it| it.label()));
    assert_eq!(
        (branches, new.branch_count(), new.wake()),
        (vec!["c", "Timeout(1s)"], 2, pleach::Wake::POLL)
    );
    assert_eq!(play(&mut new.tree, &mut Board::default(), 1), "a a:Success b b:Success c Success");
}

/// Has a `Step` with other fields.
mod patched {
    use pleach::{Action, Status};

    use crate::world::{Board, trees};

    #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    pub struct Step {
        name: [u8; 2],
        speed: u32,
    }

    impl Action<Board> for Step {
        fn tick(&mut self, board: &mut Board) -> Status {
            board.note(self.speed);
            Status::Success
        }
    }

    trees! { b:
        New { Sequence { do b.note("pay"), Retry(2) { "go": run Step { name: [0; 2], speed: 7 } } } }
    }
}

#[test]
fn an_action_whose_fields_do_not_load_starts_again_alone() {
    trees! { b:
        Old { Sequence { do b.note("pay"), Retry(2) { "go": run Step::new('a', 9) } } }
    }
    let mut new = restarted::<patched::New>(Old::new());
    assert_eq!(
        (new.branch().unwrap().label(), new.refusal().unwrap().kind()),
        ("go", RefusalKind::Value)
    );
    assert_eq!(play(&mut new.tree, &mut Board::default(), 1), "7 Success");
}

#[test]
fn parameters_are_kept_when_the_root_restarts() {
    tree! {
        #[derive(Serialize)]
        tree Old(_b: &mut Board, _speed: u32) { Running }

        #[derive(Debug, PartialEq, Deserialize)]
        tree New(b: &mut Board, _speed: u32) { do b.note(_speed) }
    }
    let mut new = restarted::<New>(Old::new(7));
    assert_eq!(play(&mut new.tree, &mut Board::default(), 1), "7 Success");
}

#[test]
fn a_save_from_a_later_release_gives_a_new_tree() {
    trees! { _b: Waits { Wait(1s) } }
    let new: OrRestart<Waits> =
        serde_json::from_str(r#"{"format_version":99,"state":[1]}"#).unwrap();
    assert_eq!((new.refusal().unwrap().kind(), new.tree), (RefusalKind::Version, Waits::new()));
}

#[test]
fn a_child_that_now_takes_a_value_is_handed_it_afresh() {
    trees! { b:
        Brain { Child(0, 7 as u32) }
        Old { Sequence { do b.note("pay"), "fight": use Brain { "shoot": Running } } }
        New {
            Sequence {
                do b.note("pay"),
                "fight": use Brain { |target: u32| Guard(target == 7) { "shoot": Running } },
            }
        }
    }
    let mut new = restarted::<New>(Old::new());
    assert_eq!(new.refusal().unwrap().kind(), RefusalKind::MissingState);
    assert_eq!(play(&mut new.tree, &mut Board::default(), 1), "|");
    assert!(convert::<New>(&new.tree).is_ok());
}
