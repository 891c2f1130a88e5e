use crate::support::*;

#[test]
fn a_let_is_evaluated_once_and_seen_by_all_later_siblings() {
    tree! {
        tree Root(w: &mut World) {
            Sequence {
                let x: u32 = w.next("12").unwrap_or(0),
                run Act::new("a", "RS"),
                Fallback { Invert { do saw(x) }, do saw(x + 10) },
            }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a", Running)
        .tick("tick a, succeeded a, saw 1, saw 11", Success)
        .tick("start a, tick a", Running)
        .tick("tick a, succeeded a, saw 2, saw 12", Success);
}

#[test]
fn a_let_that_does_not_match_fails() {
    tree! {
        tree Root(w: &mut World) {
            Sequence { let Some(x: u32) = w.next("-3"), do saw(x) }
        }
    }

    Rig::new(Root::new()).tick("", Failure).tick("saw 3", Success);
}

#[test]
fn a_let_shadows_after_its_own_expression_and_only_in_its_scope() {
    tree! {
        tree Root(w: &mut World) {
            Sequence {
                let x: u32 = 1,
                Sequence { let ref x: String = format!("{x}!"), Yield, do saw(x) },
                do saw(x),
            }
        }
    }

    Rig::new(Root::new()).tick("", Running).tick("saw 1!, saw 1", Success);
}

#[test]
fn a_pattern_binds_several_names_of_any_form() {
    tree! {
        tree Root(w: &mut World) {
            Sequence {
                let (Order { id: (id: u32), parcel: (ref parcel: Parcel) }, ref mut count: u8) =
                    (Order { id: 7, parcel: Parcel(2) }, 0),
                Repeat(2) { do *count += 1 },
                do saw(format!("{id} {} {count}", parcel.0)),
            }
        }
    }

    Rig::new(Root::new()).tick("", Running).tick("saw 7 2 2, drop 2", Success);
}

#[test]
fn values_are_dropped_last_first_before_the_next_node_starts() {
    tree! {
        tree Root(w: &mut World) {
            Sequence {
                Sequence {
                    let ref _x: Parcel = Parcel(1),
                    let ref _y: Parcel = Parcel(2),
                    run Act::new("a", "S"),
                },
                run Act::new("b", "S"),
            }
        }
    }

    Rig::new(Root::new()).tick(
        "start a, tick a, succeeded a, drop 2, drop 1, start b, tick b, succeeded b",
        Success,
    );
}

#[test]
fn a_halt_drops_a_value_after_the_actions_below_have_ended() {
    tree! {
        tree Root(w: &mut World) {
            Sequence {
                let ref _x: Parcel = Parcel(1),
                Parallel { run Act::new("a", "R"), run Act::new("b", "R") },
            }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, start b, tick b", Running)
        .halt("halted a, halted b, drop 1")
        .halt("");
}

#[test]
fn a_value_lives_while_a_holder_winds_down() {
    tree! {
        tree Root(w: &mut World) {
            Guard(w.is("TFF")) {
                Sequence { let ref _x: Parcel = Parcel(1), run Act::new("a", "HHR") }
            }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a", Running)
        .tick("wind a", Running)
        .tick("wind a, halted a, drop 1", Failure);
}

#[test]
fn each_round_of_a_loop_has_its_own_bindings() {
    tree! {
        tree Root(w: &mut World) {
            Loop { let Some(ref x: Parcel) = w.next("12-").map(Parcel), do saw(x.0) }
        }
    }

    Rig::new(Root::new())
        .tick("saw 1, drop 1", Running)
        .tick("saw 2, drop 2", Running)
        .tick("", Failure);
}

#[test]
fn a_binding_is_an_actions_context_through_with() {
    tree! {
        tree Root(w: &mut World) {
            Sequence { let ref mut x: Parcel = Parcel(0), run Stamp with x, do saw(x.0) }
        }
    }

    Rig::new(Root::new()).tick("", Running).tick("saw 2, drop 2", Success);
}

#[test]
fn a_value_is_taken_after_success_and_before_end() {
    tree! {
        tree Root(w: &mut World) {
            Sequence { let x: u32 = run Find::new("RS", Some(4)), do saw(x) }
        }
    }

    Rig::new(Root::new())
        .tick("start find, tick find", Running)
        .tick("tick find, take, succeeded find, saw 4", Success);
}

#[test]
fn nothing_is_taken_from_an_action_that_fails() {
    tree! {
        tree Root(w: &mut World) {
            Sequence { let x: u32 = run Find::new("F", Some(4)), do saw(x) }
        }
    }

    Rig::new(Root::new()).tick("start find, tick find, failed find", Failure);
}

#[test]
fn a_leaf_fails_if_its_action_has_nothing_to_give() {
    tree! {
        tree Root(w: &mut World) {
            Sequence { let x: u32 = run Find::new("S", None), do saw(x) }
        }
    }

    Rig::new(Root::new()).tick("start find, tick find, take, succeeded find", Failure);
}

#[test]
fn a_leaf_fails_if_the_value_does_not_match() {
    tree! {
        tree Root(w: &mut World) {
            Sequence {
                let (1, x: u32) = run Find::new("S", Some((2, 3))) as Find<(u8, u32)>,
                do saw(x),
            }
        }
    }

    Rig::new(Root::new()).tick("start find, tick find, take, succeeded find", Failure);
}

#[test]
fn a_typed_match_binding_is_seen_at_any_depth() {
    tree! {
        tree Root(w: &mut World) {
            Match(w.next("5-").map(Parcel)) {
                Some(ref x: Parcel) => Sequence { Yield, Repeat(1) { do saw(x.0) } },
                None => Failure,
            }
        }
    }

    Rig::new(Root::new()).tick("", Running).tick("saw 5, drop 5", Success).tick("", Failure);
}

#[test]
fn bindings_that_are_never_alive_together_share_room() {
    tree! {
        tree Root(w: &mut World) {
            Sequence {
                Sequence { let x: [u8; 1000] = [1; 1000], Yield, do saw(x[0]) },
                Sequence { let y: [i8; 1000] = [2; 1000], Yield, do saw(y[0]) },
            }
        }
    }

    assert!((1000..1100).contains(&size_of::<Root>()), "{}", size_of::<Root>());
    Rig::new(Root::new()).tick("", Running).tick("saw 1", Running).tick("saw 2", Success);
}

#[test]
fn a_clone_has_its_own_values() {
    tree! {
        #[derive(Clone)]
        tree Root(w: &mut World) {
            Sequence { let ref mut x: Parcel = Parcel(0), Yield, do x.0 += 1 }
        }
    }

    let mut tree = Root::new();
    tree.tick(&mut World::default());
    Rig::new(tree.clone()).tick("drop 1", Success);
    Rig::new(tree).halt("drop 0");
}

#[test]
fn a_value_is_coerced_to_the_type_of_its_name() {
    static ROUTE: [u32; 2] = [3, 4];
    tree! {
        tree Coerces(total: &mut u32) {
            Sequence {
                let route: &'static [u32] = &ROUTE,
                let square: fn(u32) -> u32 = |it| it * it,
                do *total = route.iter().copied().map(square).sum(),
            }
        }
    }
    let mut total = 0;
    Coerces::new().tick(&mut total);
    assert_eq!(total, 25);
}

#[test]
fn a_ref_parameter_is_moved_into_the_tree_and_dropped_with_it() {
    tree! {
        #[derive(Clone)]
        tree Root(w: &mut World, ref parcel: Parcel) {
            Sequence { use Near(Parcel(parcel.0 + 1)), use Far(Parcel(7)), do saw(parcel.0) }
        }

        #[derive(Clone)]
        tree Near(w: &mut World, ref parcel: Parcel) { Sequence { Yield, do saw(parcel.0) } }
    }
    tree! {
        #[derive(Clone)]
        tree Far(w: &mut World, ref parcel: Parcel) { use Show with parcel }

        #[derive(Clone)]
        tree Show(parcel: &mut &Parcel) { do saw(parcel.0) }
    }

    Rig::new(Root::new(Parcel(1)))
        .tick("", Running)
        .halt("drop 2")
        .tick("", Running)
        .tick("saw 2, drop 2, saw 7, drop 7, saw 1", Success);
    assert_eq!(calls(), "drop 1");
}
