use std::time::Duration;

use pleach::Wake;

use crate::support::*;

#[test]
fn the_cleanup_follows_in_the_same_tick_and_mains_result_counts() {
    tree! {
        tree Root(w: &mut World) {
            Finally { run Act::new("main", "SF"), run Act::new("tidy", "FRS") }
        }
    }

    Rig::new(Root::new())
        .tick("start main, tick main, succeeded main, start tidy, tick tidy, failed tidy", Success)
        .tick("start main, tick main, failed main, start tidy, tick tidy", Running)
        .tick("tick tidy, succeeded tidy", Failure);
}

#[test]
fn an_interruption_stops_main_and_waits_for_the_whole_cleanup() {
    tree! {
        tree Root(w: &mut World) {
            Guard(w.is("TFTT")) {
                Finally {
                    run Act::new("main", "R"),
                    Sequence { run Act::new("a", "RS"), run Act::new("b", "RS") },
                }
            }
        }
    }

    Rig::new(Root::new())
        .tick("start main, tick main", Running)
        .tick("halted main, start a, tick a", Running)
        .tick("tick a, succeeded a, start b, tick b", Running)
        .tick("tick b, succeeded b", Failure);
}

#[test]
fn the_cleanup_starts_in_the_tick_in_which_a_holder_is_gone() {
    tree! {
        tree Root(w: &mut World) {
            Finally { run Act::new("main", "HHR"), run Act::new("tidy", "S") }
        }
    }

    Rig::new(Root::new())
        .tick("start main, tick main", Running)
        .wind_down("wind main", Running)
        .wind_down("wind main, halted main, start tidy, tick tidy, succeeded tidy", Failure);
}

#[test]
fn a_running_cleanup_is_not_interrupted_and_nothing_starts_after_it() {
    tree! {
        tree Root(w: &mut World) {
            Guard(w.is("TFF")) {
                Sequence {
                    Finally { run Act::new("main", "S"), run Act::new("tidy", "RRS") },
                    run Act::new("next", "R"),
                }
            }
        }
    }

    Rig::new(Root::new())
        .tick("start main, tick main, succeeded main, start tidy, tick tidy", Running)
        .tick("tick tidy", Running)
        .tick("tick tidy, succeeded tidy", Failure);
}

#[test]
fn a_cleanup_is_ticked_once_in_the_tick_of_its_interruption() {
    tree! {
        tree Root(w: &mut World) {
            Race {
                Finally { run Act::new("main", "S"), run Act::new("tidy", "RRS") },
                run Act::new("rival", "RS"),
            }
        }
    }

    Rig::new(Root::new())
        .tick(
            "start main, tick main, succeeded main, start tidy, tick tidy, start rival, tick rival",
            Running,
        )
        .tick("tick tidy, tick rival, succeeded rival", Running)
        .tick("tick tidy, succeeded tidy", Success);
}

#[test]
fn a_hard_stop_gives_the_cleanup_one_tick() {
    tree! {
        tree Root(w: &mut World) {
            Finally { run Act::new("main", "H"), run Act::new("tidy", "SR") }
        }
    }

    Rig::new(Root::new())
        .tick("start main, tick main", Running)
        .halt("halted main, start tidy, tick tidy, succeeded tidy")
        .tick("start main, tick main", Running)
        .halt("halted main, start tidy, tick tidy, halted tidy");
}

#[test]
fn a_hard_stop_gives_no_second_tick() {
    tree! {
        tree Root(w: &mut World) {
            ReactiveSequence {
                if w.is("TF"),
                Finally { run Act::new("main", "S"), run Act::new("tidy", "R") },
            }
        }
    }

    Rig::new(Root::new())
        .tick("start main, tick main, succeeded main, start tidy, tick tidy", Running)
        .tick("halted tidy", Failure);
}

#[test]
fn an_inner_cleanup_comes_before_an_outer() {
    tree! {
        tree Root(w: &mut World) {
            Finally {
                Finally { run Act::new("main", "R"), run Act::new("inner", "RS") },
                run Act::new("outer", "S"),
            }
        }
    }

    Rig::new(Root::new())
        .tick("start main, tick main", Running)
        .wind_down("halted main, start inner, tick inner", Running)
        .wind_down(
            "tick inner, succeeded inner, start outer, tick outer, succeeded outer",
            Failure,
        );
}

#[test]
fn a_cleanup_sees_the_bindings_around_it() {
    tree! {
        tree Root(w: &mut World) {
            Sequence {
                let ref x: Parcel = Parcel(3),
                Finally { run Act::new("main", "R"), do saw(x.0) },
            }
        }
    }

    Rig::new(Root::new()).tick("start main, tick main", Running).halt("halted main, saw 3, drop 3");
}

#[test]
fn an_interrupted_cleanup_says_when_to_wake() {
    tree! {
        tree Root(w: &mut World) {
            Finally { Running, Wait(300ms) }
        }
    }

    Rig::new(Root::new())
        .tick("", Running)
        .wakes(Wake::NEVER)
        .wind_down("", Running)
        .wakes(Wake::at(Duration::from_millis(400)));
}

#[test]
fn in_a_resumable_the_cleanup_runs_now_and_after_the_resumed_main() {
    tree! {
        tree Root(w: &mut World) {
            Resumable {
                Finally {
                    Sequence { run Act::new("a", "S"), run Act::new("b", "RS") },
                    run Act::new("tidy", "S"),
                }
            }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, succeeded a, start b, tick b", Running)
        .wind_down("halted b, start tidy, tick tidy, succeeded tidy", Failure)
        .tick("start b, tick b, succeeded b, start tidy, tick tidy, succeeded tidy", Success);
}
