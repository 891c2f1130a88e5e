//! A tree with more rows than a window, and the cases that jumps, marks and notes can get wrong.

use pleach::observe::{Recorder, Trace};
use pleach::{Children, Control, Status, tree};

#[derive(Default)]
struct Plant {
    tick: u32,
    flips: u32,
}

struct Thrice;

impl Thrice {
    fn new() -> Self {
        Self
    }
}

impl Control<Plant> for Thrice {
    fn tick(&mut self, plant: &mut Plant, children: &mut impl Children<Plant>) -> Status {
        plant.flips = 0;
        for _ in 0..3 {
            children.tick(0, plant);
        }
        Status::Running
    }
}

tree! {
    tree Works(plant: &mut Plant) {
        Parallel {
            ForceSuccess { "calibrated?": if plant.tick > 1 },
            Forever { "valve stuck?": if plant.tick != 3 },
            Forever { "valve": do plant.tick != 7 && plant.tick != 40 },
            @Thrice { "flicker": do { plant.flips += 1; plant.flips != 2 || plant.tick != 2 } },
            use Line, use Line, use Line, use Line, use Line, use Line,
            "chimney": Running,
        }
    }

    tree Line(_plant: &mut Plant) {
        Sequence { Retry(2) { Fallback { Invert { Sequence { "move to the conveyor": do Status::Running } } } } }
    }
}

pub fn run() -> Trace {
    let (mut works, mut plant, mut recorder) = (Works::new(), Plant::default(), Recorder::new());
    for tick in 1..=200 {
        plant.tick = tick;
        works.tick_observed(&mut plant, &mut recorder);
        recorder.annotate("alarm", if (20..23).contains(&tick) { "overheated" } else { "" });
        if tick % 5 == 0 {
            recorder.annotate("shift", tick / 50);
        }
        recorder.annotate("twice", "before");
        recorder.annotate("twice", "after");
        recorder.annotate("log", "a line\n".repeat(30));
    }
    recorder.trace()
}
