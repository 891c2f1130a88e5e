//! What `only_while` takes for a tick and for a condition, and names that stand for several nodes.

use pleach::tree;
use pleach::verify::{Assumption, Rule};

use crate::robot::{Robot, Work, sentence};

tree! {
    #[derive(Model)]
    tree Stubborn(_r: &mut Robot) { Uninterruptible { run Work } }

    #[derive(Model)]
    tree Guarded(r: &mut Robot) {
        "safe": Guard(r.ok) {
            Sequence {
                "used": use Stubborn,
                "started": run Stubborn::new(),
                "plain": Sequence { run Work, use Go },
                "tidied": Finally { Running, run Work },
            }
        }
    }

    #[derive(Model)]
    tree Clear(r: &mut Robot) { While(r.ok) { Yield } }

    #[derive(Model)]
    tree Safely(r: &mut Robot) { Guard(r.ok) { Child } }

    #[derive(Model)]
    tree Lapsing(r: &mut Robot) {
        "all": Sequence {
            "clear": use Clear,
            "first": do (),
            "once": Guard(r.ok, abort = none) { Yield },
            "second": do (),
            "safely": use Safely { "third": run Work },
            "event": On(let Some(_goal: u32) = r.goal) { "fourth": do () },
        }
    }

    #[derive(Model)]
    tree Stopping(r: &mut Robot) {
        Priority { r.ok => "stand": run Work, _ => "drive": run Work }
    }

    #[derive(Model)]
    tree Go(r: &mut Robot) { "clear?": Guard(r.ok) { "drive": run Work } }

    #[derive(Model)]
    tree Heedless(_r: &mut Robot) {
        ReactiveSequence { ForceSuccess { "check": use Sure }, "weld": run Work }
    }

    #[derive(Model)]
    tree Sure(r: &mut Robot) { "open": Guard(r.goal.is_none()) { if r.ok } }

    #[derive(Model)]
    tree Trips(_r: &mut Robot) {
        Sequence { use Go, "lift": run Work, Parallel { use Go, use Go, "beep": run Work } }
    }
}

#[test]
fn a_node_is_ticked_while_any_within_it_is() {
    let model = Guarded::model();
    for node in ["used", "started", "tidied"] {
        assert!(sentence(&model, Rule::only_while(node, "safe")).contains("was ticked"), "{node}");
    }
    model.assert(Rule::only_while("plain", "safe"));
}

#[test]
fn seen_from_outside_a_subtree_must_succeed() {
    let model = Heedless::model().assume(Assumption::always("open", true));
    model.assert(Rule::only_while("weld", "open"));
    assert!(sentence(&model, Rule::only_while("weld", "check")).starts_with("tick 1"));
}

#[test]
fn a_node_with_a_condition_counts_only_while_that_is_true() {
    let model = Lapsing::model();
    model.assert(Rule::only_while("third", "safely"));
    let model = model.assume(Assumption::instant("all"));
    model.assert(Rule::only_while("fourth", "event"));
    assert!(sentence(&model, Rule::only_while("first", "clear")).starts_with("tick 1"));
    assert!(sentence(&model, Rule::only_while("second", "once")).starts_with("tick 2"));
}

#[test]
fn the_condition_of_an_arm_has_a_name_and_so_has_its_opposite() {
    let model = Stopping::model();
    model.assert(Rule::only_while("stand", "r.ok")).assert(Rule::only_while("drive", "!r.ok"));
    assert!(sentence(&model, Rule::only_while("drive", "r.ok")).starts_with("tick 1"));
    assert!(sentence(&model, Rule::only_while("stand", "!r.ok")).starts_with("tick 1"));
}

#[test]
fn the_name_of_a_subtree_stands_for_all_its_uses() {
    let model = Trips::model();
    model.assert(Rule::never_together("lift", "Go/drive"));
    assert!(!model.check(Rule::never_together("beep", "Go/drive")).holds());
    assert!(!model.check(Rule::never_together("Go/drive", "Go/drive")).holds());
    model.assert(Rule::at_most(3, "Go/drive"));
    assert!(!model.check(Rule::at_most(2, "Go/drive")).holds());
    model.assume(Assumption::instant("Go/drive")).assert(Rule::never_together("beep", "Go/drive"));
}
