//! Moments at which a tree needs a tick that none of its nodes has asked for.

use pleach::{Action, Status, Wake};

use crate::rig::*;

/// Holds, and has nothing to do until it is told to stop.
struct Cruise;

impl Action<World> for Cruise {
    fn tick(&mut self, _: &mut World) -> Status {
        Running
    }

    fn holds(&self) -> bool {
        true
    }

    fn wake(&self) -> Wake {
        Wake::NEVER
    }
}

#[test]
fn a_holder_that_was_ticked_and_then_interrupted_is_woken_to_wind_down() {
    tree! {
        tree Root(w: &mut World) { Race { run Cruise, Success } }
    }

    Rig::new(Root::new()).tick("", Running).wakes(Wake::POLL).tick("", Running).wakes(Wake::NEVER);
}

#[test]
fn a_guard_looks_once_more_as_its_child_fails_and_can_then_sleep() {
    tree! {
        tree Root(w: &mut World) {
            Fallback {
                Guard(w.is("TFF"), abort = lower, wake = Wake::ON_CHANGE) {
                    run Act::new("attack", "RF")
                },
                Running,
            }
        }
    }

    Rig::new(Root::new())
        .tick("start attack, tick attack", Running)
        .tick("tick attack, failed attack", Running)
        .wakes(Wake::ON_CHANGE)
        .tick("", Running)
        .wakes(Wake::ON_CHANGE)
        .tick("start attack, tick attack", Running);
}
