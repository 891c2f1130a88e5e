//! A verdict says what its trace does not show.

use pleach::nodes::Recovery;
use pleach::tree;
use pleach::verify::{Assumption, Model, Rule, Verdict};

use crate::robot::{Mystery, Robot, Work, sentence};

tree! {
    #[derive(Model)]
    tree Claiming(_r: &mut Robot) {
        Sequence {
            "claim": run Work,
            Finally { run Work, "tidy": Sequence { "park": run Work, "release": run Work } },
        }
    }

    #[derive(Model)]
    tree Picking(_r: &mut Robot) {
        Sequence { "pick": @Recovery(4) { "lift": run Work, Success }, "vote": @Mystery { "look": run Work } }
    }
}

#[test]
fn a_clean_up_that_may_be_cut_short_is_named() {
    let rule = || Rule::always_followed_by("claim", "release");
    let said = |instant: &[&str], model: &Model| {
        let instant = instant.iter().map(|&name| Assumption::instant(name));
        sentence(&instant.fold(model.clone(), Model::assume), rule())
    };
    let model = Claiming::model().assume(Assumption::never_fails("park"));
    let late = said(&["tidy"], &model);
    assert!(late.starts_with("the wind-down in tick 2") && late.contains("`claim` held"), "{late}");

    let model = model.assume(Assumption::never_holds("claim"));
    assert!(
        said(&["release"], &model).ends_with("The clean-up `tidy` was halted before it got there")
    );
    assert_eq!(
        said(&["park"], &model),
        "the halt after tick 1: `claim` had succeeded, and `release` was halted before it had \
         finished. If that never takes more than a tick, assume `instant`"
    );
    assert_eq!(model.assume(Assumption::instant("tidy")).check(rule()).to_string(), "holds");
}

#[test]
fn the_node_that_is_behind_a_counterexample_is_named() {
    let model = Picking::model();
    let said = sentence(&model, Rule::at_most(4, "lift"));
    assert!(said.ends_with("`@Recovery(4)` entered it 5 times in this tick"), "{said}");
    assert!(sentence(&model, Rule::at_most(1, "look")).contains("`vote` is taken to do anything"));
}

#[test]
fn a_rule_that_says_nothing_says_why() {
    let model = Claiming::model().assume(Assumption::never_succeeds("claim"));
    assert_eq!(
        model.check(Rule::followed_by("claim", "release")).to_string(),
        "vacuous: no run enters `release`, and `claim` never succeeds"
    );
    assert!(matches!(model.check(Rule::keys_are_set()), Verdict::Vacuous { .. }));
}
