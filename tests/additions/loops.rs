use pleach::Wake;

use crate::support::*;

#[test]
fn while_let_is_evaluated_only_before_each_start() {
    tree! {
        tree Root(w: &mut World) {
            While(let Some(ref x: Parcel) = w.next("12-").map(Parcel)) {
                Sequence { run Act::new("a", "RS"), do saw(x.0) }
            }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a", Running)
        .tick("tick a, succeeded a, saw 1, drop 1", Running)
        .tick("start a, tick a", Running)
        .tick("tick a, succeeded a, saw 2, drop 2", Running)
        .tick("", Success);
}

#[test]
fn while_let_fails_with_its_child() {
    tree! {
        tree Root(w: &mut World) {
            While(let Some(ref _x: Parcel) = w.next("1").map(Parcel)) { run Act::new("a", "F") }
        }
    }

    Rig::new(Root::new()).tick("start a, tick a, failed a, drop 1", Failure);
}

#[test]
fn for_takes_one_item_a_tick_and_starts_over() {
    tree! {
        tree Root(w: &mut World) {
            For(x: u32 in [4, 5]) { do saw(x) }
        }
    }

    Rig::new(Root::new())
        .tick("saw 4", Running)
        .wakes(Wake::POLL)
        .tick("saw 5", Running)
        .tick("", Success)
        .tick("saw 4", Running);
}

#[test]
fn for_evaluates_its_expression_again_in_each_round() {
    tree! {
        tree Root(w: &mut World) {
            For(x: u32 in (0..3).map(|index| 10 * w.step() + index)) { do saw(x) }
        }
    }

    Rig::new(Root::new())
        .tick("saw 0", Running)
        .tick("saw 11", Running)
        .tick("saw 22", Running)
        .tick("", Success);
}

#[test]
fn for_keeps_its_item_while_the_child_runs() {
    tree! {
        tree Root(w: &mut World) {
            For(x: u32 in [w.step()]) { Sequence { Yield, do saw(x) } }
        }
    }

    Rig::new(Root::new()).tick("", Running).tick("saw 0", Running).tick("", Success);
}

#[test]
fn for_over_nothing_succeeds() {
    tree! {
        tree Root(w: &mut World) {
            For(x: u32 in 0..0) { do saw(x) }
        }
    }

    Rig::new(Root::new()).tick("", Success);
}

#[test]
fn for_fails_with_its_child_and_forgets_its_index() {
    tree! {
        tree Root(w: &mut World) {
            For(x: u32 in 1..4) { Sequence { do saw(x), if x < 2 } }
        }
    }

    Rig::new(Root::new())
        .tick("saw 1", Running)
        .tick("saw 2", Failure)
        .tick("saw 1", Running)
        .halt("")
        .tick("saw 1", Running);
}

#[test]
fn for_borrows_a_binding_and_destructures() {
    tree! {
        tree Root(w: &mut World) {
            Sequence {
                let ref route: Vec<(u8, u8)> = vec![(1, 2), (3, 4)],
                For((x: u8, y: u8) in route.iter().copied()) { do saw(x * y) },
            }
        }
    }

    Rig::new(Root::new()).tick("saw 2", Running).tick("saw 12", Running).tick("", Success);
}

#[test]
fn yield_runs_for_one_tick() {
    tree! {
        tree Root(w: &mut World) {
            Sequence { do saw(1), Yield, do saw(2) }
        }
    }

    Rig::new(Root::new())
        .tick("saw 1", Running)
        .wakes(Wake::POLL)
        .tick("saw 2", Success)
        .tick("saw 1", Running)
        .halt("")
        .tick("saw 1", Running);
}

#[test]
fn a_service_reads_its_interval_each_time() {
    tree! {
        tree Root(w: &mut World) { Service(saw(w.step()), every = (1 + w.step()) * 100ms) { Running } }
    }

    let mut rig = Rig::new(Root::new());
    rig.tick("saw 0", Running).tick("saw 1", Running).tick("", Running).tick("saw 3", Running);
}
