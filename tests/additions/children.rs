use std::time::Duration;

use pleach::Wake;

use crate::support::*;

#[test]
fn children_are_counted_from_zero() {
    tree! {
        tree Root(w: &mut World) {
            use Backwards { run Act::new("a", "S"), run Act::new("b", "S") }
        }

        tree Backwards(w: &mut World) { Sequence { Child(1), Child } }
    }

    Rig::new(Root::new())
        .tick("start b, tick b, succeeded b, start a, tick a, succeeded a", Success);
}

#[test]
fn a_wrapper_retries_and_halts_its_child() {
    tree! {
        tree Root(w: &mut World) {
            use Carefully { run Act::new("a", "R") }
        }

        tree Carefully(w: &mut World) { Retry(2) { Timeout(100ms) { Child } } }
    }

    Rig::new(Root::new())
        .tick("start a, tick a", Running)
        .tick("tick a, halted a", Running)
        .tick("start a, tick a", Running)
        .tick("tick a, halted a", Failure);
}

#[test]
fn a_child_sees_the_bindings_of_the_place_where_it_is_written() {
    tree! {
        tree Root(w: &mut World) {
            Sequence { let ref mut x: u32 = 1, use Twice(7) { do *x += 1 }, do saw(x) }
        }

        tree Twice(w: &mut World, x: u32) { Repeat(2) { Sequence { Child, do saw(x) } } }
    }

    Rig::new(Root::new()).tick("saw 7", Running).tick("saw 7, saw 3", Success);
}

#[test]
fn a_child_that_occurs_twice_has_one_memory() {
    tree! {
        tree Root(w: &mut World) {
            use Twice { Once { run Act::new("a", "S") } }
        }

        tree Twice(w: &mut World) { Sequence { Child, Child } }
    }

    Rig::new(Root::new()).tick("start a, tick a, succeeded a", Success).tick("", Success);
}

#[test]
fn a_child_is_halted_in_one_place_before_it_starts_in_the_other() {
    tree! {
        tree Root(w: &mut World) {
            use Either { run Act::new("a", "R") }
        }

        tree Either(w: &mut World) { Priority { w.is("TF") => Child, _ => Invert { Child } } }
    }

    Rig::new(Root::new())
        .tick("start a, tick a", Running)
        .tick("halted a, start a, tick a", Running);
}

#[test]
fn a_child_can_be_handed_on() {
    tree! {
        tree Root(w: &mut World) {
            use Outer { run Act::new("a", "R") }
        }

        tree Outer(w: &mut World) { use Both { Child, run Act::new("b", "R") } }

        tree Both(w: &mut World) { Parallel { Child(1), Child(0) } }
    }

    Rig::new(Root::new())
        .tick("start b, tick b, start a, tick a", Running)
        .halt("halted b, halted a");
}

#[test]
fn a_wrapper_waits_for_a_child_that_holds() {
    tree! {
        tree Root(w: &mut World) {
            use Watch { run Act::new("a", "HHS") }
        }

        tree Watch(w: &mut World) { Guard(w.is("TFF")) { Child } }
    }

    Rig::new(Root::new())
        .tick("start a, tick a", Running)
        .tick("wind a", Running)
        .tick("wind a, succeeded a", Failure);
}

#[test]
fn a_childs_need_is_the_trees() {
    tree! {
        tree Root(w: &mut World) {
            use Same { Wait(300ms) }
        }

        tree Same(w: &mut World) { Child }
    }

    Rig::new(Root::new()).tick("", Running).wakes(Wake::at(Duration::from_millis(300)));
}

#[test]
fn a_wrapper_can_forget_what_its_child_remembers() {
    tree! {
        tree Root(w: &mut World) {
            use Afresh { Once { run Act::new("a", "S") } }
        }

        tree Afresh(w: &mut World) { Forget { Child } }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, succeeded a", Success)
        .tick("start a, tick a, succeeded a", Success);
}

#[test]
fn a_child_can_be_a_cleanup() {
    tree! {
        tree Root(w: &mut World) {
            use Bracket { run Act::new("main", "R"), run Act::new("tidy", "RS") }
        }

        tree Bracket(w: &mut World) { Finally { Child(0), Child(1) } }
    }

    Rig::new(Root::new())
        .tick("start main, tick main", Running)
        .wind_down("halted main, start tidy, tick tidy", Running)
        .wind_down("tick tidy, succeeded tidy", Failure);
}

#[test]
fn a_child_keeps_the_values_that_it_is_handed_until_it_ends() {
    tree! {
        tree Brain(w: &mut World) {
            For(target: u32 in 1..) {
                Sequence { Child(0, target), Child(1, Parcel(10 * target) as Parcel, w.step() as u32) }
            }
        }

        tree Relay(w: &mut World) {
            use Brain { |target: u32| Child(0, target), |ref parcel: Parcel, step: u32| Sequence { Yield, do saw(parcel.0 + step) } }
        }

        tree Root(w: &mut World) { use Relay { |target: u32| do saw(target) } }

        tree Heedless(w: &mut World) { use Relay { do saw("none") } }
    }

    Rig::new(Root::new())
        .tick("saw 1", Running)
        .tick("saw 10, drop 10", Running)
        .tick("saw 2", Running)
        .halt("drop 20");
    Rig::new(Heedless::new()).tick("saw none", Running);
}

#[test]
fn a_guard_sleeps_until_a_cooldown_behind_a_child_is_over() {
    tree! {
        tree Brain(w: &mut World) {
            Forever { Fallback { Guard(true, abort = lower, wake = pleach::Wake::NEVER) { Child }, Running } }
        }

        tree Inlined(w: &mut World) { use Brain { Cooldown(60s) { Success } } }
    }
    tree! {
        tree Itself(w: &mut World) { Child }

        tree Apart(w: &mut World) { use Brain { use Itself { Cooldown(60s) { Success } } } }
    }

    let end = pleach::Wake::at(std::time::Duration::from_secs(60));
    Rig::new(Inlined::new()).tick("", Running).tick("", Running).wakes(end);
    Rig::new(Apart::new()).tick("", Running).tick("", Running).wakes(end);
}
