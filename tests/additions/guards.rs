use crate::support::*;

#[test]
fn each_check_that_matches_renews_the_binding() {
    tree! {
        tree Root(w: &mut World) {
            Guard(let Some(x: u32) = w.at("12-")) { Forever { do saw(x) } }
        }
    }

    Rig::new(Root::new()).tick("saw 1", Running).tick("saw 2", Running).tick("", Failure);
}

#[test]
fn renewing_drops_the_old_value_and_leaves_the_child_running() {
    tree! {
        tree Root(w: &mut World) {
            Guard(let Some(ref _x: Parcel) = w.at("12-").map(Parcel)) { run Act::new("a", "R") }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a", Running)
        .tick("drop 1, tick a", Running)
        .tick("halted a, drop 2", Failure);
}

#[test]
fn a_guard_that_does_not_watch_binds_once() {
    tree! {
        tree Root(w: &mut World) {
            Guard(let Some(x: u32) = w.at("12-"), abort = none) { Forever { do saw(x) } }
        }
    }

    Rig::new(Root::new()).tick("saw 1", Running).tick("saw 1", Running).tick("saw 1", Running);
}

#[test]
fn a_holder_sees_the_last_binding() {
    tree! {
        tree Root(w: &mut World) {
            Guard(let Some(x: u32) = w.at("12--")) { run Brake(4) with { x } }
        }
    }

    Rig::new(Root::new())
        .tick("brake 1", Running)
        .tick("brake 2", Running)
        .tick("brake 2", Running)
        .tick("brake 2", Failure);
}

#[test]
fn a_different_value_restarts_the_child() {
    tree! {
        tree Root(w: &mut World) {
            Guard(let Some(x: u32) = w.at("112-"), on_change = restart) {
                Sequence { do saw(x), run Act::new("a", "R") }
            }
        }
    }

    Rig::new(Root::new())
        .tick("saw 1, start a, tick a", Running)
        .tick("tick a", Running)
        .tick("halted a, saw 2, start a, tick a", Running)
        .tick("halted a", Failure);
}

#[test]
fn after_a_holder_a_restart_evaluates_again() {
    tree! {
        tree Root(w: &mut World) {
            Guard(let Some(x: u32) = w.at("1231"), on_change = restart) {
                Sequence { do saw(x), run Act::new("a", "HHHR") }
            }
        }
    }

    Rig::new(Root::new())
        .tick("saw 1, start a, tick a", Running)
        .tick("wind a", Running)
        .tick("wind a", Running)
        .tick("wind a, halted a, saw 1, start a, tick a", Running);
}

#[test]
fn a_guard_that_fires_binds_what_it_matched() {
    tree! {
        tree Root(w: &mut World) {
            Fallback {
                Guard(let Some(x: u32) = w.at("-7"), abort = lower) { do saw(x) },
                run Act::new("a", "R"),
            }
        }
    }

    Rig::new(Root::new()).tick("start a, tick a", Running).tick("halted a, saw 7", Success);
}

#[test]
fn a_lower_guard_hears_a_noise_in_the_tick_after_its_child_has_taken_one_and_failed() {
    tree! {
        tree Root(noise: &mut Option<u32>) {
            Fallback {
                Guard(noise.is_some(), abort = lower) { do noise.take() > Some(5) },
                Running,
            }
        }
    }

    let mut root = Root::new();
    let statuses = [None, Some(1), Some(9)].map(|mut noise| root.tick(&mut noise));
    assert_eq!(statuses, [Running, Running, Success]);
}
