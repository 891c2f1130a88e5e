use crate::support::*;

#[test]
fn a_halt_ends_the_action_and_the_next_entry_starts_it_afresh() {
    tree! {
        tree Root(w: &mut World) {
            Resumable { Sequence { run Act::new("a", "S"), run Act::new("b", "RS") } }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, succeeded a, start b, tick b", Running)
        .halt("halted b")
        .tick("start b, tick b, succeeded b", Success)
        .tick("start a, tick a, succeeded a, start b, tick b", Running);
}

#[test]
fn an_interruption_by_a_node_keeps_the_place() {
    tree! {
        tree Root(w: &mut World) {
            Priority {
                w.is("FTF") => run Act::new("dock", "R"),
                _ => Resumable { Sequence { run Act::new("a", "S"), run Act::new("b", "R") } },
            }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, succeeded a, start b, tick b", Running)
        .tick("halted b, start dock, tick dock", Running)
        .tick("halted dock, start b, tick b", Running);
}

#[test]
fn a_failure_keeps_nothing() {
    tree! {
        tree Root(w: &mut World) {
            Resumable { Sequence { run Act::new("a", "S"), run Act::new("b", "F") } }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, succeeded a, start b, tick b, failed b", Failure)
        .tick("start a, tick a, succeeded a, start b, tick b, failed b", Failure);
}

#[test]
fn counts_are_kept() {
    tree! {
        tree Root(w: &mut World) {
            Resumable { Retry(2) { run Act::new("a", "FRF") } }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, failed a", Running)
        .tick("start a, tick a", Running)
        .halt("halted a")
        .tick("start a, tick a, failed a", Failure);
}

#[test]
fn bindings_and_the_index_of_a_for_are_kept() {
    tree! {
        tree Root(w: &mut World) {
            Resumable {
                Sequence {
                    let Some(ref x: Parcel) = w.next("12").map(Parcel),
                    For(y: u32 in [3, 4]) {
                        Sequence { run Act::new("a", "SRS"), do saw(10 * x.0 + y) }
                    },
                }
            }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, succeeded a, saw 13", Running)
        .tick("start a, tick a", Running)
        .halt("halted a")
        .tick("start a, tick a, succeeded a, saw 14", Running)
        .tick("drop 1", Success);
}

#[test]
fn the_finished_children_of_a_parallel_stay_finished() {
    tree! {
        tree Root(w: &mut World) {
            Resumable { Parallel { run Act::new("a", "S"), run Act::new("b", "RS") } }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, succeeded a, start b, tick b", Running)
        .halt("halted b")
        .tick("start b, tick b, succeeded b", Success);
}

#[test]
fn a_guard_is_checked_before_its_leaf_starts_again() {
    tree! {
        tree Root(w: &mut World) {
            Resumable {
                Guard(w.is("TTFT")) { Sequence { run Act::new("a", "S"), run Act::new("b", "R") } }
            }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, succeeded a, start b, tick b", Running)
        .halt("halted b")
        .tick("", Failure)
        .tick("start a, tick a, succeeded a, start b, tick b", Running);
}

#[test]
fn a_guard_that_does_not_watch_is_not_checked_again() {
    tree! {
        tree Root(w: &mut World) {
            Resumable { Guard(w.is("TFF"), abort = none) { run Act::new("a", "R") } }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a", Running)
        .halt("halted a")
        .tick("start a, tick a", Running);
}

#[test]
fn times_start_again() {
    tree! {
        tree Root(w: &mut World) {
            Resumable { Timeout(200ms) { run Act::new("a", "R") } }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a", Running)
        .halt("halted a")
        .tick("start a, tick a", Running)
        .tick("tick a", Running)
        .tick("tick a, halted a", Failure);
}

#[test]
fn a_holder_that_finished_while_winding_down_counts_as_finished() {
    tree! {
        tree Root(w: &mut World) {
            Resumable { Sequence { run Act::new("a", "HS"), run Act::new("b", "R") } }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a", Running)
        .wind_down("wind a, succeeded a", Failure)
        .tick("start b, tick b", Running);
}

#[test]
fn a_holder_that_only_let_go_starts_again() {
    tree! {
        tree Root(w: &mut World) {
            Resumable { Sequence { run Act::new("a", "HR"), run Act::new("b", "R") } }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a", Running)
        .wind_down("wind a, halted a", Failure)
        .tick("start a, tick a", Running);
}

#[test]
fn what_a_holder_produced_while_winding_down_is_kept() {
    tree! {
        tree Root(w: &mut World) {
            Resumable { Sequence { let x: u32 = run Find::new("HS", Some(4)), do saw(x) } }
        }
    }

    Rig::new(Root::new())
        .tick("start find, tick find", Running)
        .wind_down("wind find, take, succeeded find", Failure)
        .tick("saw 4", Success);
}

#[test]
fn a_subtree_goes_on_where_it_was() {
    tree! {
        tree Root(w: &mut World) {
            Resumable { Sequence { run Act::new("a", "S"), use Plain } }
        }

        tree Plain(w: &mut World) { Sequence { run Act::new("b", "S"), run Act::new("c", "R") } }
    }

    Rig::new(Root::new())
        .tick(
            "start a, tick a, succeeded a, start b, tick b, succeeded b, start c, tick c",
            Running,
        )
        .halt("halted c")
        .tick("start c, tick c", Running);
}

#[test]
fn the_place_is_kept_through_subtrees_from_elsewhere_with_their_parameters_and_counts() {
    tree! { tree Steps(w: &mut World, name: &'static str) { Repeat(2) { Sequence { Child, run Act::new(name, "RRS") } } } }
    tree! { tree Outer(w: &mut World) { use Steps("b") { Sequence { run Act::new("a", "S"), run Act::new("x", "RRS") } } } }
    tree! { tree Root(w: &mut World) { Resumable { use Outer } } }

    Rig::new(Root::new())
        .tick("start a, tick a, succeeded a, start x, tick x", Running)
        .halt("halted x")
        .tick("start x, tick x", Running)
        .tick("tick x, succeeded x, start b, tick b", Running)
        .halt("halted b")
        .tick("start b, tick b", Running)
        .tick("tick b, succeeded b", Running)
        .tick("start a, tick a, succeeded a, start x, tick x", Running)
        .tick("tick x", Running)
        .tick("tick x, succeeded x, start b, tick b", Running)
        .halt("halted b")
        .tick("start b, tick b", Running)
        .tick("tick b, succeeded b", Success);
}

#[test]
fn a_tree_that_is_run_starts_afresh() {
    tree! {
        tree Root(w: &mut World) { Resumable { run Plain::new() } }
        tree Plain(w: &mut World) { Sequence { run Act::new("b", "S"), run Act::new("c", "R") } }
    }

    Rig::new(Root::new())
        .tick("start b, tick b, succeeded b, start c, tick c", Running)
        .halt("halted c")
        .tick("start b, tick b, succeeded b, start c, tick c", Running);
}

#[test]
fn a_subtree_with_its_own_resumable_resumes() {
    tree! {
        tree Root(w: &mut World) {
            use Resuming
        }

        tree Resuming(w: &mut World) {
            Resumable { Sequence { run Act::new("b", "S"), run Act::new("c", "R") } }
        }
    }

    Rig::new(Root::new())
        .tick("start b, tick b, succeeded b, start c, tick c", Running)
        .halt("halted c")
        .tick("start c, tick c", Running);
}

#[test]
fn a_handed_child_goes_on_where_it_was() {
    tree! {
        tree Root(w: &mut World) {
            use Resuming { Sequence { run Act::new("b", "S"), run Act::new("c", "R") } }
        }

        tree Resuming(w: &mut World) { Resumable { Sequence { run Act::new("a", "S"), Child } } }
    }

    Rig::new(Root::new())
        .tick(
            "start a, tick a, succeeded a, start b, tick b, succeeded b, start c, tick c",
            Running,
        )
        .halt("halted c")
        .tick("start c, tick c", Running);
}

#[test]
fn the_place_is_kept_though_a_binding_outside_has_changed() {
    tree! {
        tree Root(w: &mut World) {
            Sequence {
                let Some(x: u32) = w.next("12"),
                Resumable { Sequence { do saw(x), run Act::new("a", "RS"), do saw(x) } },
            }
        }
    }

    Rig::new(Root::new())
        .tick("saw 1, start a, tick a", Running)
        .halt("halted a")
        .tick("start a, tick a, succeeded a, saw 2", Success);
}

#[test]
fn an_arm_is_kept_though_a_name_of_its_pattern_begins_like_a_function() {
    tree! { tree Root(w: &mut World) { Resumable { use Choose } } }
    tree! {
        tree Choose(w: &mut World) {
            Match(w.is("TF").then_some(1)) {
                Some(newest) if newest > 0 => run Act::new("a", "R"),
                _ => run Act::new("b", "R"),
            }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a", Running)
        .halt("halted a")
        .tick("start a, tick a", Running);
}

#[test]
fn a_child_that_starts_over_gives_up_the_places_of_its_subtrees() {
    tree! {
        #[derive(Debug, PartialEq)]
        tree Root(afresh: &mut bool) { use Either { Sequence { if !*afresh, use Outer } } }
    }
    tree! {
        #[derive(Debug, PartialEq)]
        tree Either(afresh: &mut bool) { Priority { *afresh => Child, _ => Resumable { Child } } }
    }
    tree! { #[derive(Debug, PartialEq)] tree Outer(afresh: &mut bool) { use Inner } }
    tree! { #[derive(Debug, PartialEq)] tree Inner(afresh: &mut bool) { Sequence { Yield, Running } } }

    let [early, late] = [1, 2].map(|ticks| {
        let mut root = Root::new();
        (0..ticks).for_each(|_| assert_eq!(root.tick(&mut false), Running));
        assert_eq!(root.tick(&mut true), Failure);
        root
    });
    assert_eq!(early, late);
}

#[test]
fn inlining_changes_no_name_and_needs_no_parameter_of_an_idle_tree() {
    struct Step;

    impl<C> pleach::Action<C> for Step {
        fn tick(&mut self, _: &mut C) -> pleach::Status {
            Success
        }
    }

    type Clocks = [std::time::Duration; 2];

    tree! {
        tree Top<Step: Copy>(clocks: &mut Clocks, _unused: Step) { use Middle(1) }
        tree Middle(clocks: &mut Clocks, index: usize) { use Pass { use Rest with clocks[index] } }
        tree Pass(clocks: &mut Clocks) { Sequence { use Inner, Child } }
        tree Inner(clocks: &mut Clocks) { run Step }
        tree Bare(clocks: &mut Clocks) { Child }
        tree Resting(clocks: &mut Clocks, index: usize) { use Bare { use Rest with clocks[index] } }
        tree Rest(clock: &mut std::time::Duration) { Cooldown(2s) { Success } }
    }

    let mut clocks = Clocks::default();
    assert_eq!(Top::new(0).tick(&mut clocks), Success);
    let mut resting = Resting::new(1);
    assert_eq!([(); 2].map(|()| resting.tick(&mut clocks)), [Success, Failure]);
}
