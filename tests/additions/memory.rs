use pleach::nodes::RoundRobin;

use crate::support::*;

#[test]
fn a_sequence_with_memory_begins_where_it_failed_until_it_succeeds() {
    tree! {
        tree Root(w: &mut World) {
            SequenceWithMemory { run Act::new("a", "S"), run Act::new("b", "FS") }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, succeeded a, start b, tick b, failed b", Failure)
        .tick("start b, tick b, succeeded b", Success)
        .tick("start a, tick a, succeeded a, start b, tick b, failed b", Failure);
}

#[test]
fn a_sequence_with_memory_enters_a_halted_child_from_its_beginning() {
    tree! {
        tree Root(w: &mut World) {
            SequenceWithMemory {
                run Act::new("a", "S"),
                Sequence { run Act::new("b", "S"), run Act::new("c", "R") },
            }
        }
    }

    Rig::new(Root::new())
        .tick(
            "start a, tick a, succeeded a, start b, tick b, succeeded b, start c, tick c",
            Running,
        )
        .halt("halted c")
        .tick("start b, tick b, succeeded b, start c, tick c", Running);
}

#[test]
fn a_sequence_with_memory_keeps_its_bindings() {
    tree! {
        tree Root(w: &mut World) {
            SequenceWithMemory {
                let Some(ref x: Parcel) = w.next("12").map(Parcel),
                run Act::new("a", "FRS"),
                do saw(x.0),
            }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, failed a", Failure)
        .tick("start a, tick a", Running)
        .halt("halted a")
        .tick("start a, tick a, succeeded a, saw 1, drop 1", Success);
}

#[test]
fn forget_clears_a_once_only_if_its_condition_is_true() {
    tree! {
        tree Root(w: &mut World) {
            Forget(w.is("FFT")) { Once { run Act::new("a", "S") } }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, succeeded a", Success)
        .tick("", Success)
        .tick("start a, tick a, succeeded a", Success);
}

#[test]
fn forget_asks_only_on_entry() {
    tree! {
        tree Root(w: &mut World) {
            Forget(told(1, true)) { run Act::new("a", "RS") }
        }
    }

    Rig::new(Root::new())
        .tick("saw 1, start a, tick a", Running)
        .tick("tick a, succeeded a", Success);
}

#[test]
fn forget_without_a_condition_clears_a_cooldown_through_a_subtree() {
    tree! {
        tree Root(w: &mut World) {
            Forget { use Resting }
        }

        tree Resting(w: &mut World) { Cooldown(9s) { run Act::new("a", "S") } }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, succeeded a", Success)
        .tick("start a, tick a, succeeded a", Success);
}

#[test]
fn forget_clears_a_kept_place_and_drops_its_values() {
    tree! {
        tree Root(w: &mut World) {
            Forget {
                Resumable {
                    Sequence {
                        let ref _x: Parcel = Parcel(w.step()),
                        run Act::new("a", "S"),
                        run Act::new("b", "R"),
                    }
                }
            }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, succeeded a, start b, tick b", Running)
        .halt("halted b")
        .tick("drop 0, start a, tick a, succeeded a, start b, tick b", Running);
}

#[test]
fn forget_clears_a_sequence_with_memory() {
    tree! {
        tree Root(w: &mut World) {
            Forget { SequenceWithMemory { run Act::new("a", "S"), run Act::new("b", "F") } }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, succeeded a, start b, tick b, failed b", Failure)
        .tick("start a, tick a, succeeded a, start b, tick b, failed b", Failure);
}

#[test]
fn forget_builds_a_users_node_again() {
    tree! {
        tree Root(w: &mut World) {
            Forget(w.is("FFT")) {
                @RoundRobin {
                    run Act::new("a", "S"),
                    run Act::new("b", "S"),
                    run Act::new("c", "S"),
                }
            }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, succeeded a", Success)
        .tick("start b, tick b, succeeded b", Success)
        .tick("start a, tick a, succeeded a", Success);
}

#[test]
fn forget_leaves_its_siblings_alone() {
    tree! {
        tree Root(w: &mut World) {
            Sequence { Once { run Act::new("a", "S") }, Forget { Once { run Act::new("b", "S") } } }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, succeeded a, start b, tick b, succeeded b", Success)
        .tick("start b, tick b, succeeded b", Success);
}
