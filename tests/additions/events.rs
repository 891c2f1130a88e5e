use pleach::Wake;

use crate::support::*;

#[test]
fn outside_a_fallback_it_takes_only_on_entry() {
    tree! {
        tree Root(w: &mut World) {
            On(let Some(event: u32) = w.next("1-2")) { Sequence { Yield, do saw(event) } }
        }
    }

    Rig::new(Root::new())
        .tick("", Running)
        .tick("saw 1", Success)
        .tick("", Failure)
        .tick("", Running)
        .tick("saw 2", Success);
}

#[test]
fn each_event_interrupts_a_later_sibling_and_none_is_taken_while_the_child_runs() {
    tree! {
        tree Root(w: &mut World) {
            Fallback {
                On(let Some(event: u32) = w.next("--12")) {
                    Sequence { do saw(event), Yield, if event == 2 }
                },
                run Act::new("patrol", "R"),
            }
        }
    }

    Rig::new(Root::new())
        .tick("start patrol, tick patrol", Running)
        .tick("tick patrol", Running)
        .tick("halted patrol, saw 1", Running)
        .tick("start patrol, tick patrol", Running)
        .tick("halted patrol, saw 2", Running)
        .tick("", Success);
}

tree! {
    tree Leaping(w: &mut World, alarms: &'static str) {
        Fallback {
            On(let true = w.is(alarms)) { do saw("alarm") },
            On(let Some(ref parcel: Parcel) = w.next("-12").map(Parcel)) { do saw(parcel.0) },
            run Act::new("leap", "HHHR"),
        }
    }
}

#[test]
fn the_event_is_kept_while_a_holder_winds_down() {
    Rig::new(Leaping::new("F"))
        .tick("start leap, tick leap", Running)
        .tick("wind leap", Running)
        .tick("wind leap", Running)
        .tick("wind leap, halted leap, saw 1, drop 1", Success);
}

#[test]
fn a_kept_event_outlasts_an_earlier_sibling_that_takes_over() {
    Rig::new(Leaping::new("FFTFF"))
        .tick("start leap, tick leap", Running)
        .tick("wind leap", Running)
        .tick("wind leap", Running)
        .tick("wind leap, halted leap, saw alarm", Success)
        .tick("saw 1, drop 1", Success);
}

#[test]
fn a_halt_drops_a_kept_event() {
    Rig::new(Leaping::new("F"))
        .tick("start leap, tick leap", Running)
        .tick("wind leap", Running)
        .halt("halted leap, drop 1")
        .tick("saw 2, drop 2", Success);
}

#[test]
fn it_sleeps_only_once_it_has_found_no_event() {
    tree! {
        tree Root(w: &mut World) {
            Fallback {
                On(let Some(_) = w.next("12-"), wake = Wake::ON_CHANGE) { Failure },
                Running,
            }
        }
    }

    Rig::new(Root::new())
        .tick("", Running)
        .wakes(Wake::POLL.or(Wake::ON_CHANGE))
        .tick("", Running)
        .wakes(Wake::POLL.or(Wake::ON_CHANGE))
        .tick("", Running)
        .wakes(Wake::ON_CHANGE);
}
