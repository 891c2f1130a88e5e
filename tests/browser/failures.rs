//! Failures of many kinds, with what `LastFailure` makes of each.

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use pleach::observe::{LastFailure, Recorder, Trace};
use pleach::{Action, Blackboard, Children, Control, Status, tree};

/// Its data is the number of the case, or of the try.
type Board = Blackboard<u32>;

const CASES: u32 = 7;
const ESSAY: &str = "the gripper closed on nothing at shelf 14, although the camera had seen the \
                     mug there only 200 ms before";

fn fail(reason: &'static str) -> Result<(), &'static str> {
    Err(reason)
}

/// Runs for so many ticks, holding meanwhile, and then succeeds.
struct Busy(u32);

impl Action<Board> for Busy {
    fn tick(&mut self, _: &mut Board) -> Status {
        self.0 = self.0.saturating_sub(1);
        if self.0 == 0 { Status::Success } else { Status::Running }
    }

    fn holds(&self) -> bool {
        self.0 > 0
    }

    fn wind_down(&mut self, board: &mut Board) -> Status {
        self.tick(board)
    }
}

/// Ticks its child three times in one tick.
struct Insist;

impl Insist {
    fn new() -> Self {
        Self
    }
}

impl Control<Board> for Insist {
    fn tick(&mut self, board: &mut Board, children: &mut impl Children<Board>) -> Status {
        for _ in 0..3 {
            children.tick(0, board);
            board.data += 1;
        }
        Status::Running
    }
}

tree! {
    tree Cases(board: &mut Board) {
        "cases": Match(board.data) {
            0 => Sequence {
                Fallback { "recovered": do fail("no matter"), "spare": Success },
                "quiet": Failure,
            },
            1 => Fallback { "first": do fail("one"), "second": do fail("two") },
            2 => Invert { Sequence { ForceSuccess { "minor": do fail("no matter") }, "alarm?": Success } },
            3 => Finally { "main": do fail("spilt"), "clean up": run Busy(3) },
            4 => Parallel { "carry": run Busy(4), Sequence { Yield, "watch": do fail("blocked") } },
            5 => "hurry": Timeout(1s) { "dawdle": Running },
            _ => Sequence { "grasp": do fail(ESSAY) },
        }
    }

    tree Twice(board: &mut Board) {
        "crane": Sequence {
            "insist": @Insist {
                "knock": do match board.data {
                    0 => Err("no bell"),
                    1 => Err("no answer"),
                    2 => Ok(Status::Running),
                    _ => panic::resume_unwind(Box::new(())),
                }
            }
        }
    }
}

/// The number of a tick in which the root fails, with the node and the reason.
type Cause = (usize, &'static str, Option<String>);

pub fn run() -> (Trace, Vec<Cause>) {
    let (mut board, mut recorder, mut last) = (Board::new(0), Recorder::new(), LastFailure::new());
    let (mut cases, mut causes) = (Cases::new(), Vec::new());
    for tick in 1.. {
        let status = cases.tick_observed(&mut board, &mut (&mut recorder, &mut last));
        board.advance(Duration::from_secs(1));
        if let Some(failure) = last.get().filter(|_| status == Status::Failure) {
            causes.push((tick, failure.node().label(), failure.reason().map(Into::into)));
            board.data += 1;
        }
        if board.data == CASES {
            break;
        }
    }
    (recorder.trace(), causes)
}

/// One leaf fails twice and then runs, all in the first tick. In the second it panics.
pub fn crash() -> Trace {
    let (mut tree, mut board, mut recorder) = (Twice::new(), Board::new(0), Recorder::new());
    tree.tick_observed(&mut board, &mut recorder);
    let tick = AssertUnwindSafe(|| tree.tick_observed(&mut board, &mut recorder));
    assert!(panic::catch_unwind(tick).is_err());
    recorder.trace()
}
