//! Sleeping and holding, through each of the nodes.

use std::time::Duration;

use pleach::Status::{Failure, Running};
use pleach::nodes::{Pipeline, Recovery, RoundRobin, ShuffledFallback, ShuffledSequence, Throttle};
use pleach::{Action, Blackboard, Status, Wake, tree};

type Board = Blackboard<u32>;

const ALARM: Wake = Wake::at(Duration::from_secs(9));

/// Holds until it has been wound down twice, which the board counts.
struct Brake(u32);

impl Action<Board> for Brake {
    fn tick(&mut self, _: &mut Board) -> Status {
        Running
    }

    fn holds(&self) -> bool {
        self.0 < 2
    }

    fn wind_down(&mut self, board: &mut Board) -> Status {
        self.0 += 1;
        board.data += 1;
        Running
    }

    fn wake(&self) -> Wake {
        ALARM
    }
}

tree! {
    tree Task(board: &mut Board) { @Recovery(1) { run Brake(0), Success } }
    tree Recovering(board: &mut Board) { @Recovery(1) { Failure, run Brake(0) } }
    tree Turn(board: &mut Board) { @RoundRobin { Failure, run Brake(0), Success } }
    tree FirstStage(board: &mut Board) { @Pipeline { run Brake(0), Success } }
    tree Throttled(board: &mut Board) { @Throttle(1s) { run Brake(0) } }
    tree All(board: &mut Board) { @ShuffledSequence { Success, run Brake(0), Success } }
    tree Any(board: &mut Board) { @ShuffledFallback { Failure, run Brake(0), Failure } }

    tree LaterStage(board: &mut Board) { @Pipeline { if board.now().is_zero(), run Brake(0) } }
}

#[test]
fn each_node_sleeps_with_its_child_and_waits_while_it_holds() {
    let trees: [&mut dyn Action<Board>; 7] = [
        &mut Task::new(),
        &mut Recovering::new(),
        &mut Turn::new(),
        &mut FirstStage::new(),
        &mut Throttled::new(),
        &mut All::new(),
        &mut Any::new(),
    ];
    for (index, tree) in trees.into_iter().enumerate() {
        let board = &mut Board::new(0);
        assert_eq!(
            (tree.tick(board), tree.wake(), tree.holds()),
            (Running, ALARM, true),
            "{index}"
        );
        let stop = [tree.wind_down(board), tree.wind_down(board)];
        assert_eq!((stop, board.data), ([Running, Failure], 2), "{index}");
    }
}

#[test]
fn a_pipeline_is_polled_while_a_stage_starts_again() {
    let (mut tree, board) = (LaterStage::new(), &mut Board::new(0));
    assert_eq!((tree.tick(board), tree.wake()), (Running, Wake::POLL));
    assert_eq!((tree.wind_down(board), tree.wake()), (Running, ALARM));
}

#[test]
fn a_failed_pipeline_waits_for_a_stage_that_holds() {
    let (mut tree, board) = (LaterStage::new(), &mut Board::new(0));
    tree.tick(board);
    board.advance(Duration::from_secs(1));
    assert_eq!(([tree.tick(board), tree.tick(board)], board.data), ([Running, Failure], 2));
}
