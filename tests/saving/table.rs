//! What each kind of edit does to a saved tree.

use pleach::Status;
use pleach::nodes::RoundRobin;
use pleach::save::OrIdle;

use crate::world::{Board, Step, convert, play, trees};

trees! { board:
    Fetch { Sequence { "scan": run Step::new('s', 2), "pick": run Step::new('p', 1) } }
    Swapped { Sequence { "pick": run Step::new('p', 1), "scan": run Step::new('s', 2) } }
    Grown { Sequence { "wake": Wait(9s), "scan": run Step::new('t', 9), do board.note("new"), "pick": run Step::new('p', 1) } }
    Blind { Sequence { "pick": run Step::new('p', 1) } }
    Twice { Sequence { "scan": run Step::new('x', 2), "scan": run Step::new('y', 2), "pick": run Step::new('p', 1) } }
    Limited { Sequence { Timeout(1s) { "scan": run Step::new('s', 2) }, "pick": run Step::new('p', 1) } }

    Greets { Sequence { Once { do board.note("hello") }, run Step::new('a', 1) } }
    GreetsLater { Sequence { Once { do board.note("new") }, run Step::new('a', 1), Once { do board.note("hello") } } }

    Binds { Sequence { let (near: u32, far: u32) = (1, 2), Yield, do board.note(near * 10 + far) } }
    Rebinds { Sequence { let (far: u32, near: u32) = (4, 3), Yield, do board.note(near * 10 + far) } }
    Lacks { Sequence { let (near: u32, wide: u32) = (1, 2), Yield, do board.note(near * 10 + wide) } }

    Resumes { Resumable { Sequence { run Step::new('a', 1), run Step::new('b', 3) } } }
    ResumesLater { Resumable { Sequence { run Step::new('z', 1), run Step::new('a', 1), run Step::new('b', 3) } } }

    Trades { Match(true) { true => Sequence { Wait(2s), do board.note("buy") }, false => Sequence { Wait(3s), do board.note("sell") } } }
    TradesSooner { Match(true) { true => Sequence { Wait(1s), do board.note("buy") }, false => Sequence { Wait(2s), do board.note("sell") } } }
    TradesOpposite { Match(true) { false => Sequence { Wait(2s), do board.note("buy") }, true => Sequence { Wait(3s), do board.note("sell") } } }

    Turns { @RoundRobin { run Step::new('a', 2), run Step::new('b', 2), run Step::new('c', 2) } }
    TurnsSwapped { @RoundRobin { run Step::new('a', 2), run Step::new('c', 2), run Step::new('b', 2) } }
    TurnsLonger { @RoundRobin { run Step::new('a', 2), run Step::new('b', 2), run Step::new('c', 2), Success } }
    TurnsLater { @RoundRobin { run Step::new('x', 2), run Step::new('y', 2), run Step::new('a', 2), run Step::new('b', 2) } }
}

/// Saves `tree` after one tick, and loads it as a `T`.
fn edited<T>(mut tree: impl pleach::Action<Board> + serde::Serialize) -> Result<T, String>
where
    T: serde::de::DeserializeOwned + PartialEq + std::fmt::Debug,
{
    play(&mut tree, &mut Board::default(), 1);
    convert(&tree)
}

fn story(tree: Result<impl pleach::Action<Board>, String>, ticks: usize) -> String {
    play(&mut tree.unwrap(), &mut Board::default(), ticks)
}

#[test]
fn nodes_come_and_go_around_the_running_one() {
    assert_eq!(story(edited::<Grown>(Fetch::new()), 1), "s s:Success new p p:Success Success");
}

#[test]
fn a_step_that_has_crossed_the_running_one_is_refused() {
    let error = edited::<Swapped>(Fetch::new()).unwrap_err();
    assert!(
        error.starts_with(
            "`pick` was still to come, but now comes before `scan`, which was running"
        ),
        "{error}"
    );
    let error = edited::<Fetch>(Swapped::new()).unwrap_err();
    assert!(error.starts_with("`pick` was done, but now comes after `scan`"), "{error}");
}

#[test]
fn a_running_node_that_cannot_go_on_is_named() {
    for (error, expected) in [
        (edited::<Blind>(Fetch::new()).unwrap_err(), "is gone"),
        (edited::<Twice>(Fetch::new()).unwrap_err(), "cannot be told from others like it"),
        (edited::<Limited>(Fetch::new()).unwrap_err(), "nothing was saved for `Timeout(1s)`"),
    ] {
        assert!(error.starts_with(&format!("`scan` was running, but {expected}")), "{error}");
    }
}

#[test]
fn a_leaf_that_reads_like_one_of_another_arm_does_not_go_on_there() {
    assert!(edited::<TradesSooner>(Trades::new()).unwrap().is_running());
    assert!(edited::<TradesOpposite>(Trades::new()).unwrap().is_running());
}

#[test]
fn the_children_of_a_running_own_node_keep_their_positions() {
    let error = edited::<TurnsSwapped>(Turns::new()).unwrap_err();
    assert!(error.starts_with("`@RoundRobin` was running, but knows its children by"), "{error}");
    assert_eq!(story(edited::<TurnsLonger>(Turns::new()), 1), "a a:Success Success");
}

#[test]
fn an_idle_own_node_forgets_positions_that_have_changed() {
    let mut tree = Turns::new();
    play(&mut tree, &mut Board::default(), 2);
    assert_eq!(story(convert::<TurnsLonger>(&tree), 1), "b |");
    assert_eq!(story(convert::<TurnsLater>(&tree), 1), "x |");
}

#[test]
fn memory_follows_its_node() {
    assert_eq!(story(edited::<GreetsLater>(Greets::new()), 1), "new a a:Success Success");
}

#[test]
fn bindings_are_matched_by_name() {
    assert_eq!(story(edited::<Rebinds>(Binds::new()), 1), "12 Success");
    assert!(edited::<Lacks>(Binds::new()).unwrap_err().contains("nothing was saved for"));
}

#[test]
fn a_place_that_is_kept_follows_its_leaf() {
    let (mut tree, mut board) = (Resumes::new(), Board::default());
    tree.tick(&mut board);
    tree.halt(&mut board);
    assert_eq!(story(convert::<ResumesLater>(&tree), 1), "b |");
}

#[test]
fn a_refused_tree_costs_the_file_nothing_else() {
    let mut tree = Fetch::new();
    assert_eq!(tree.tick(&mut Board::default()), Status::Running);
    let (gold, refused, fine, name): (u32, OrIdle<Blind>, OrIdle<Fetch>, String) =
        convert(&(7_u32, &tree, &tree, "Ada")).unwrap();
    assert_eq!((gold, name.as_str(), fine), (7, "Ada", OrIdle::new(tree)));
    assert_eq!(refused.refusal().unwrap().as_str(), "`scan` was running, but is gone");
    assert!(!refused.is_running());
}
