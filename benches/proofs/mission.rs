//! A mission of over 1,000 nodes, in one tree: three lanes side by side, each of ten stations.

use std::time::Duration;

use pleach::{Action, Clock, Status, tree};

pub struct Plant {
    ok: bool,
    mode: u8,
}

impl Clock for Plant {
    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

struct Work;

impl Action<Plant> for Work {
    fn tick(&mut self, _: &mut Plant) -> Status {
        Status::Success
    }
}

macro_rules! mission {
    ($($lane:literal: [$($station:literal)*])*) => {
        tree! {
            #[derive(Model)]
            pub tree Mission(plant: &mut Plant) {
                Sequence {
                    "start": run Work,
                    "power": Guard(plant.ok) {
                        Parallel {
                            $($lane: Sequence {
                                $($station: Sequence {
                                    "arrive": Fallback { if plant.ok, Retry(3) { Timeout(30s) { "drive": run Work } } },
                                    "door": Guard(plant.ok) { Sequence { "enter": run Work, Wait(1s), run Work } },
                                    Finally { Repeat(2) { "load": run Work }, "stow": run Work },
                                    Fallback { Cooldown(5s) { "scan": run Work }, do plant.mode = 0 },
                                    Priority { plant.ok => run Work, _ => Sequence { do plant.mode = 1, run Work } },
                                    Retry(100) { Sequence { "grasp": run Work, "holding?": if plant.ok } },
                                    Match(plant.mode) { 0 => run Work, _ => Yield },
                                    Race { "release": run Work, Sequence { Wait(2s), Failure } },
                                },)*
                            },)*
                        }
                    },
                    "report": run Work,
                }
            }
        }
    };
}

mission! {
    "a": ["a0" "a1" "a2" "a3" "a4" "a5" "a6" "a7" "a8" "a9"]
    "b": ["b0" "b1" "b2" "b3" "b4" "b5" "b6" "b7" "b8" "b9"]
    "c": ["c0" "c1" "c2" "c3" "c4" "c5" "c6" "c7" "c8" "c9"]
}
