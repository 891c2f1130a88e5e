//! The values and times that a compiled tree reports.

use std::time::Duration;

use pleach::observe::{Description, Recorder, Trace};
use pleach::{Action, Blackboard, Status, Tree, tree};

#[derive(Clone, Copy)]
struct Mute;

type Board = Blackboard<u32>;

/// The ticks are a second apart, and the data counts them from 1.
fn record(mut tree: impl Tree<Board>, ticks: u32) -> Trace {
    let (mut board, mut recorder) = (Board::new(0), Recorder::new());
    for _ in 0..ticks {
        board.data += 1;
        tree.tick_observed(&mut board, &mut recorder);
        board.advance(Duration::from_secs(1));
    }
    recorder.trace()
}

fn value<'a>(trace: &'a Trace, tick: u64, label: &str, name: &str) -> Option<&'a str> {
    trace.tick(tick).unwrap().value(trace.find(label).unwrap(), name)
}

#[test]
fn parameters_that_can_be_printed_are_at_the_root_of_their_tree() {
    tree! {
        tree Outer(board: &mut Board, name: &'static str, mute: Mute) {
            "outer": Sequence { use Inner(Some(board.data), mute) }
        }
        tree Inner(board: &mut Board, limit: Option<u32>, _mute: Mute) { "inner": Running }
    }
    let trace = record(Outer::new("left", Mute), 2);
    for tick in [1, 2] {
        assert_eq!(value(&trace, tick, "outer", "name"), Some("left"));
        assert_eq!(value(&trace, tick, "inner", "limit"), Some("Some(1)"));
        assert_eq!(trace.tick(tick).unwrap().values().count(), 2);
    }
}

#[test]
fn bindings_are_at_the_node_that_binds_them() {
    tree! {
        tree Bind(board: &mut Board) {
            Sequence {
                "let": let (ref list: Vec<u32>, _mute: Mute) = (vec![5, 6], Mute),
                "guard": Guard(let count: u32 = board.data) {
                    "for": For(item: u32 in list.iter().copied()) {
                        Match(item + count) { sum: u32 => "arm": do sum > 0 }
                    }
                },
            }
        }
    }
    let trace = record(Bind::new(), 2);
    assert_eq!(value(&trace, 1, "let", "list"), Some("[5, 6]"));
    for (tick, expected) in [(1, ["1", "5", "6"]), (2, ["2", "6", "8"])] {
        let names = [("guard", "count"), ("for", "item"), ("arm", "sum")];
        assert_eq!(names.map(|(label, name)| value(&trace, tick, label, name)), expected.map(Some));
    }
}

#[test]
fn every_branch_of_a_utility_has_its_score_in_every_tick() {
    tree! {
        tree Choose(board: &mut Board) {
            Utility { 1.5 => "steady": Running, board.data as f32 => "rising": Running }
        }
    }
    let trace = record(Choose::new(), 3);
    let scores = |label| [1, 2, 3].map(|tick| value(&trace, tick, label, "score"));
    assert_eq!(scores("steady"), [Some("1.5"); 3]);
    assert_eq!(scores("rising"), ["1", "2", "3"].map(Some));
}

#[test]
fn ticks_have_the_time_if_the_context_is_a_clock_even_with_no_timed_node() {
    tree! {
        tree Timed(board: &mut Board) { "idle": Running }
        tree Untimed(count: &mut u32) { Running }
    }
    let trace = record(Timed::new(), 3);
    let seconds = [0, 1, 2].map(|it| Some(Duration::from_secs(it)));
    assert!(trace.ticks().iter().map(|tick| tick.time()).eq(seconds));
    assert_eq!(trace.durations_at(3), [seconds[2]]);

    let mut recorder = Recorder::new();
    Untimed::new().tick_observed(&mut 0, &mut recorder);
    assert_eq!(recorder.trace().ticks()[0].time(), None);
}

#[test]
fn the_terminal_has_room_for_many_values_and_cuts_only_long_ones() {
    struct Follow;

    impl Action<Board> for Follow {
        fn tick(&mut self, board: &mut Board) -> Status {
            if board.data < 2 { Status::Running } else { Status::Failure }
        }

        fn describe(&self, description: &mut Description<'_>) {
            description.value("controller", "FollowPath");
            description.value("path", format_args!("{:?}", [(1.5, 2.5); 500]));
            description.value("error_code", 105);
        }
    }

    tree! {
        tree Drive(board: &mut Board) { "drive": Forever { "follow": run Follow } }
    }
    let trace = record(Drive::new(), 4);
    assert_eq!(
        trace.tree_at(3).width(60).color(false).to_string().split_once("└─").unwrap().1,
        " □ follow ✗ failure  controller = FollowPath
              path = [(1.5, 2.5), (1.5, 2.5), (1.5, 2.5),
                (1.5, 2.5), (1.5, 2.5), (1.5, 2.5), (1.5,
                2.5), (1.5, 2.5), (1.5, 2.5), (1.5, 2.5),
                (1.5, 2.5), (1.5, 2.5), (1.5, 2.5), (1.5,
                2.5), (1.5, 2.5), (1.5, 2.5), (1.5, 2…
              error_code = 105
"
    );
    let timeline = trace.timeline().width(400).to_string();
    let told = Vec::from_iter(timeline.lines().filter(|line| line.contains(" failed with ")));
    assert!(
        matches!(told[..], [it] if it.starts_with("tick 2: ") && it.ends_with("…, error_code = 105 (last in tick 4)"))
    );
}

#[test]
fn a_timeline_tells_each_error_code_or_how_many_it_leaves_out() {
    struct Refused(u32);

    impl Action<Board> for Refused {
        fn tick(&mut self, _: &mut Board) -> Status {
            Status::Failure
        }

        fn describe(&self, description: &mut Description<'_>) {
            description.value("code", self.0);
        }
    }

    tree! {
        tree Ask(board: &mut Board) { Forever { "ask": run Refused(board.data) } }
    }
    let timeline = record(Ask::new(), 9).timeline().width(400).to_string();
    let told = Vec::from_iter(timeline.lines().filter_map(|it| Some(it.split_once(" with ")?.1)));
    assert_eq!(told[3..], ["code = 4", "4 other sets of values (last in tick 8)", "code = 9"]);
}
