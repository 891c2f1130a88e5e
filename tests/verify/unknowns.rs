//! What the model cannot see may do anything, and what it can see does not.

use pleach::tree;
use pleach::verify::Rule;

use crate::robot::{Mystery, Robot, Work, sentence};

tree! {
    #[derive(Model)]
    tree Steered(r: &mut Robot) {
        Sequence {
            "armed?": if r.ok,
            "own": @Mystery {
                Sequence { "aim": run Work, "fire": run Work },
                "reload": run Work,
                "watch": run Work,
            },
        }
    }

    #[derive(Model)]
    tree Counted(r: &mut Robot) {
        Sequence {
            Repeat(r.count) { "computed": run Work },
            Repeat(1_000_000) { "many": run Work },
            For(_item: u32 in 0..r.count) { "each": run Work },
            "end": run Work,
        }
    }

    #[derive(Model)]
    tree Exact(_r: &mut Robot) {
        Sequence { Repeat(8) { "round": run Work }, "end": run Work, "never": Running }
    }

    /// The second lane gets to its end only if the first takes twelve rounds.
    #[derive(Model)]
    tree Long(r: &mut Robot) {
        Race {
            Repeat(r.count) { Success },
            Sequence { Repeat(8) { Success }, Repeat(5) { Success }, "far": Running },
        }
    }

    #[derive(Model)]
    tree Timed(_r: &mut Robot) {
        Fallback {
            "limit": Timeout(1s) { Running },
            Sequence { Cooldown(1s) { "shoot": run Work }, Wait(1s), "later": run Work },
            "cooling": run Work,
        }
    }

    #[derive(Model)]
    tree Choices(r: &mut Robot) {
        Fallback {
            "sure": Sequence {
                let _count: u32 = r.count,
                Utility { r.count as f32 => Success, 0.1 => "idle": Success },
                Random { r.count => Success, 1 => "rare": Success },
                Match(r.goal) { Some(0) => Success, Some(_) => "other": Success, None => Success },
                Priority { r.ok => Success, _ => "last": Success },
            },
            "impossible": run Work,
        }
    }

    #[derive(Model)]
    tree Doubts(r: &mut Robot) {
        Sequence {
            Fallback { Sequence { let Some(_goal: u32) = r.goal }, "no match": Success },
            Fallback { Utility { r.count as f32 => Success }, "no score": Success },
            Fallback { Random { r.count => Success }, "no weight": Success },
            Fallback { Priority { r.ok => Success }, "no condition": Success },
        }
    }

    #[derive(Model)]
    tree Restarting(r: &mut Robot) {
        Guard(let Some(_goal: u32) = r.goal, on_change = restart) {
            Sequence { "plan": Success, "drive": Running }
        }
    }
}

#[test]
fn an_own_node_may_tick_its_children_in_any_order_and_at_once() {
    let model = Steered::model();
    model.assert(Rule::only_after("fire", "aim")).assert(Rule::only_after("reload", "armed?"));
    model.assert(Rule::never_together("aim", "fire")).assert(Rule::can_finish());
    assert!(sentence(&model, Rule::only_after("watch", "reload")).starts_with("tick 1"));
    assert!(sentence(&model, Rule::never_together("reload", "watch")).starts_with("tick 1"));
    assert!(sentence(&model, Rule::followed_by("armed?", "aim")).starts_with("tick 1"));
}

#[test]
fn a_computed_count_may_be_zero_and_a_large_one_costs_no_states() {
    let model = Counted::model();
    assert!(sentence(&model, Rule::only_after("end", "computed")).starts_with("tick 1"));
    assert!(sentence(&model, Rule::only_after("end", "each")).starts_with("tick 1"));
    let verdict = model.check(Rule::only_after("end", "many"));
    assert!(verdict.holds() && verdict.effort().states < 100, "{verdict:?}");
}

#[test]
fn a_small_count_is_exact_and_a_computed_one_has_no_end() {
    assert!(sentence(&Exact::model(), Rule::only_after("end", "never")).starts_with("tick 8:"));
    Long::model().assert(Rule::reachable("far"));
}

#[test]
fn any_deadline_may_have_passed_but_a_cooldown_begins_ready() {
    let model = Timed::model();
    model.assert(Rule::reachable("later")).assert(Rule::can_finish());
    let sure = model.assume(pleach::verify::Assumption::never_fails("shoot"));
    assert!(sentence(&sure, Rule::only_after("cooling", "shoot")).starts_with("tick 2"));
}

#[test]
fn any_arm_may_be_chosen_and_none_only_where_that_can_be() {
    let model = Choices::model();
    for arm in ["idle", "rare", "other", "last"] {
        model.assert(Rule::reachable(arm));
    }
    assert!(!model.check(Rule::reachable("impossible")).holds());
    for failure in ["no match", "no score", "no weight", "no condition"] {
        Doubts::model().assert(Rule::reachable(failure));
    }
}

#[test]
fn a_value_may_change_in_any_tick() {
    let mut run = Restarting::model().rehearse();
    run.tick();
    run.tick();
    assert!(run.started().is_empty());
    run.change("Guard(let Some(_goal: u32) = r.goal, on_change = restart)").tick();
    assert_eq!((run.halted(), run.started()), (vec!["drive"], vec!["plan", "drive"]));
    assert_eq!(Restarting::model().first_impossible_tick(&run.trace()), Ok(None));
}
