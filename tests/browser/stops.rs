//! Three nodes that interrupt a holder from tick 10, each for a cause of its own.

use std::time::Duration;

use pleach::observe::{Cause, Event, Observer, Recorder, Step, Trace};
use pleach::shape::{NodeId, Shape};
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

/// Gives each of the three nodes' causes as it first stops a child.
struct Explained(Recorder, Vec<(NodeId, Cause)>);

impl Observer for Explained {
    fn begin(&mut self, shape: &'static Shape, step: Step) {
        self.0.begin(shape, step);
    }

    fn event(&mut self, node: NodeId, event: Event) {
        if let Event::Halted { by: Some(by) } | Event::Held { by: Some(by) } = event {
            for (_, cause) in self.1.extract_if(.., |(node, _)| *node == by) {
                self.0.cause(by, cause);
            }
        }
        self.0.event(node, event);
    }
}

pub fn run() -> Trace {
    let id = |label| Stops::SHAPE.nodes().find(|node| node.label() == label).unwrap().id();
    let causes = vec![
        (id("both"), Cause::Returned(id("sensor ok"), Status::Failure)),
        (id("hurry"), Cause::Timeout),
        (id("careful"), Cause::Condition),
    ];
    let (mut stops, mut ticks) = (Stops::new(), Ticks::new(1));
    let mut observer = Explained(Recorder::new(), causes);
    while stops.tick_observed(&mut ticks, &mut observer) == Status::Running {
        ticks.data += 1;
        ticks.advance(Duration::from_secs(1));
    }
    observer.0.trace()
}
