use pleach::Wake;

use crate::support::*;

#[test]
fn priority_interrupts_and_then_enters() {
    tree! {
        tree Root(w: &mut World) {
            Priority { w.is("FTTF") => run Act::new("a", "R"), _ => run Act::new("b", "R") }
        }
    }

    Rig::new(Root::new())
        .tick("start b, tick b", Running)
        .tick("halted b, start a, tick a", Running)
        .tick("tick a", Running)
        .tick("halted a, start b, tick b", Running);
}

#[test]
fn priority_stops_at_the_first_true_condition() {
    tree! {
        tree Root(w: &mut World) {
            Priority {
                told(1, w.is("TF")) => run Act::new("a", "R"),
                told(2, true) => run Act::new("b", "R"),
            }
        }
    }

    Rig::new(Root::new())
        .tick("saw 1, start a, tick a", Running)
        .tick("saw 1, saw 2, halted a, start b, tick b", Running);
}

#[test]
fn priority_with_no_true_condition_interrupts_and_fails() {
    tree! {
        tree Root(w: &mut World) {
            Priority { w.is("TFF") => run Act::new("a", "R") }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a", Running)
        .tick("halted a", Failure)
        .tick("", Failure);
}

#[test]
fn priority_gives_its_branchs_failure_and_goes_by_level() {
    tree! {
        tree Root(w: &mut World) {
            Priority { w.is("T") => run Act::new("a", "F"), _ => run Act::new("b", "R") }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, failed a", Failure)
        .tick("start a, tick a, failed a", Failure);
}

#[test]
fn after_a_holder_priority_may_enter_the_same_branch_afresh() {
    tree! {
        tree Root(w: &mut World) {
            Priority { w.is("FTF") => run Act::new("a", "R"), _ => run Act::new("b", "HHR") }
        }
    }

    Rig::new(Root::new())
        .tick("start b, tick b", Running)
        .tick("wind b", Running)
        .tick("wind b, halted b, start b, tick b", Running);
}

#[test]
fn priority_polls_unless_it_says_when_to_wake() {
    tree! {
        tree Root(w: &mut World) {
            Sequence {
                Priority { w.is("T") => Wait(100ms) },
                Priority(wake = Wake::ON_CHANGE) {
                    w.is("F") => run Act::new("a", "R"),
                    _ => Running,
                },
            }
        }
    }

    Rig::new(Root::new())
        .tick("", Running)
        .wakes(Wake::POLL)
        .tick("", Running)
        .wakes(Wake::ON_CHANGE);
}

#[test]
fn a_watching_match_renews_in_an_arm_and_interrupts_between_arms() {
    tree! {
        tree Root(w: &mut World) {
            Match(w.at("12-3"), abort = self) {
                Some(x: u32) => Parallel { run Act::new("a", "R"), Forever { do saw(x) } },
                None => run Act::new("b", "R"),
            }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, saw 1", Running)
        .tick("tick a, saw 2", Running)
        .tick("halted a, start b, tick b", Running)
        .tick("halted b, start a, tick a, saw 3", Running);
}

#[test]
fn utility_runs_the_first_of_the_highest() {
    tree! {
        tree Root(w: &mut World) {
            Utility {
                0.5 => run Act::new("a", "R"),
                2.0 => run Act::new("b", "S"),
                2.0 => run Act::new("c", "R"),
            }
        }
    }

    Rig::new(Root::new()).tick("start b, tick b, succeeded b", Success);
}

#[test]
fn a_score_that_is_not_above_zero_rules_its_branch_out() {
    tree! {
        tree Root(w: &mut World) {
            Utility {
                0.0 => run Act::new("a", "R"),
                -1.0 => run Act::new("b", "R"),
                f32::NAN => run Act::new("c", "R"),
                w.score("10") => run Act::new("d", "R"),
            }
        }
    }

    Rig::new(Root::new()).tick("start d, tick d", Running).tick("halted d", Failure);
}

#[test]
fn an_equal_score_does_not_take_over() {
    tree! {
        tree Root(w: &mut World) {
            Utility { w.score("123") => run Act::new("a", "R"), 2.0 => run Act::new("b", "R") }
        }
    }

    Rig::new(Root::new())
        .tick("start b, tick b", Running)
        .tick("tick b", Running)
        .tick("halted b, start a, tick a", Running);
}

#[test]
fn another_branch_must_lead_by_more_than_the_margin() {
    tree! {
        tree Root(w: &mut World) {
            Utility(margin = 2.0) {
                3.0 => run Act::new("a", "R"),
                w.score("156") => run Act::new("b", "R"),
            }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a", Running)
        .tick("tick a", Running)
        .tick("halted a, start b, tick b", Running);
}

#[test]
fn the_margin_does_not_save_a_branch_that_is_ruled_out() {
    tree! {
        tree Root(w: &mut World) {
            Utility(margin = 9.0) {
                w.score("20") => run Act::new("a", "R"),
                1.0 => run Act::new("b", "R"),
            }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a", Running)
        .tick("halted a, start b, tick b", Running);
}

#[test]
fn after_a_holder_utility_scores_again() {
    tree! {
        tree Root(w: &mut World) {
            Utility {
                2.0 => run Act::new("a", "HHR"),
                w.score("131") => run Act::new("b", "R"),
                w.score("113") => run Act::new("c", "R"),
            }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a", Running)
        .tick("wind a", Running)
        .tick("wind a, halted a, start c, tick c", Running);
}

#[test]
fn utility_that_does_not_watch_scores_only_on_entry() {
    tree! {
        tree Root(w: &mut World) {
            Utility(abort = none) {
                w.score("20") => run Act::new("a", "R"),
                1.0 => run Act::new("b", "R"),
            }
        }
    }

    Rig::new(Root::new()).tick("start a, tick a", Running).tick("tick a", Running);
}

#[test]
fn weights_are_evaluated_on_entry() {
    tree! {
        tree Root(w: &mut World) {
            Random {
                w.at("100").unwrap_or(0) => run Act::new("a", "RS"),
                w.at("011").unwrap_or(0) => run Act::new("b", "S"),
            }
        }
    }

    Rig::new(Root::new())
        .tick("draw, start a, tick a", Running)
        .tick("tick a, succeeded a", Success)
        .tick("draw, start b, tick b, succeeded b", Success);
}

#[test]
fn a_total_weight_of_zero_fails_and_draws_nothing() {
    tree! {
        tree Root(w: &mut World) {
            Random { w.step() => run Act::new("a", "S"), w.step() => run Act::new("b", "S") }
        }
    }

    Rig::new(Root::new()).tick("", Failure);
}

#[test]
fn weights_may_add_up_to_more_than_a_u32() {
    tree! {
        tree Root(w: &mut World) {
            Random {
                u32::MAX - w.step() => run Act::new("a", "S"),
                u32::MAX => run Act::new("b", "S"),
                u32::MAX => run Act::new("c", "S"),
            }
        }
    }

    Rig::new(Root::new()).tick("draw, start b, tick b, succeeded b", Success);
}

#[test]
fn a_utility_passes_over_a_branch_that_cools_down_and_wakes_when_that_is_over() {
    tree! {
        tree Root(w: &mut World) {
            Forever {
                Utility(wake = pleach::Wake::NEVER) { 0.9 => use Throw, 0.6 => Running }
            }
        }
    }
    tree! {
        tree Throw(w: &mut World) { Cooldown(300ms) { do saw("grenade") } }
    }

    Rig::new(Root::new())
        .tick("saw grenade", Running)
        .tick("", Running)
        .wakes(pleach::Wake::at(std::time::Duration::from_millis(300)))
        .tick("", Running)
        .tick("saw grenade", Running);
}

#[test]
fn on_failure_next_tries_each_branch_once_in_a_run_in_the_order_of_their_scores() {
    tree! {
        tree Root(w: &mut World) {
            Utility(on_failure = next) {
                0.2 => run Act::new("c", "F"),
                0.9 => run Act::new("a", "FS"),
                0.5 => run Act::new("b", "RF"),
            }
        }
    }

    Rig::new(Root::new())
        .tick("start a, tick a, failed a, start b, tick b", Running)
        .tick("tick b, failed b, start c, tick c, failed c", Failure)
        .tick("start a, tick a, succeeded a", Success);
}
