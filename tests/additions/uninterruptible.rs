use std::time::Duration;

use pleach::Wake;

use crate::support::*;

#[test]
fn an_interrupter_waits_while_the_child_goes_on_with_ordinary_ticks() {
    tree! {
        tree Root(w: &mut World) {
            Guard(w.is("TFTT")) {
                Sequence {
                    Uninterruptible {
                        Sequence { run Act::new("a", "RHS"), if w.is("T"), run Act::new("b", "RS") }
                    },
                    run Act::new("never", "S"),
                }
            }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a", Running)
        .tick("tick a", Running)
        .tick("tick a, succeeded a, start b, tick b", Running)
        .tick("tick b, succeeded b", Failure);
}

#[test]
fn the_child_gets_one_tick_in_the_tick_that_interrupts_it() {
    tree! {
        tree Root(w: &mut World) { Race { Uninterruptible { run Act::new("a", "RF") }, Success } }
    }

    Rig::new(Root::new()).tick("start a, tick a", Running).tick("tick a, failed a", Success);
}

#[test]
fn a_hard_stop_halts_it() {
    tree! {
        tree Root(w: &mut World) {
            ReactiveSequence { if w.is("TFT"), Uninterruptible { run Act::new("a", "R") } }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a", Running)
        .tick("halted a", Failure)
        .tick("start a, tick a", Running)
        .halt("halted a");
}

#[test]
fn it_sleeps_with_its_child_while_it_is_interrupted() {
    tree! {
        tree Root(w: &mut World) { Guard(w.is("TF")) { Uninterruptible { Wait(200ms) } } }
    }

    Rig::new(Root::new())
        .tick("", Running)
        .tick("", Running)
        .wakes(Wake::at(Duration::from_millis(200)))
        .tick("", Failure);
}

#[test]
fn a_resumable_goes_on_after_one_that_has_finished_meanwhile() {
    tree! {
        tree Root(w: &mut World) {
            Resumable { Sequence { Uninterruptible { run Act::new("a", "RS") }, do saw("next") } }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a", Running)
        .wind_down("tick a, succeeded a", Failure)
        .tick("saw next", Success);
}
