//! Three nodes that interrupt a holder from tick 10, each for a cause of its own.

use std::time::Duration;

use pleach::observe::{Recorder, Trace};
use pleach::{Action, Blackboard, Status, tree};

type Ticks = Blackboard<u32>;

/// Holds for so many ticks of winding down, and gives this status in the last.
struct Hop(u32, Status);

impl Action<Ticks> for Hop {
    fn tick(&mut self, _: &mut Ticks) -> Status {
        Status::Running
    }

    fn holds(&self) -> bool {
        self.0 > 0
    }

    fn wind_down(&mut self, _: &mut Ticks) -> Status {
        self.0 -= 1;
        if self.0 == 0 { self.1 } else { Status::Running }
    }
}

tree! {
    tree Stops(ticks: &mut Ticks) {
        Parallel {
            ForceSuccess {
                "both": Parallel {
                    "sensor ok": do if ticks.data < 10 { Status::Running } else { Status::Failure },
                    "cross": Sequence { "hop": run Hop(1, Status::Success), Running },
                }
            },
            ForceSuccess { "hurry": Timeout(9s) { "glide": run Hop(3, Status::Running) } },
            ForceSuccess {
                "careful": Guard(ticks.data < 10, abort = self) {
                    "climb": Sequence { "leap": run Hop(2, Status::Success), Running },
                }
            },
        }
    }
}

pub fn run() -> Trace {
    let (mut stops, mut ticks, mut recorder) = (Stops::new(), Ticks::new(1), Recorder::new());
    while stops.tick_observed(&mut ticks, &mut recorder) == Status::Running {
        ticks.data += 1;
        ticks.advance(Duration::from_secs(1));
    }
    recorder.trace()
}
