use pleach::tree;
use pleach::verify::{Assumption, Model, Rule};

use crate::robot::{Mystery, Robot, Work};

tree! {
    #[derive(Model)]
    tree Errand(r: &mut Robot) {
        Sequence {
            "both": Parallel { "beep": run Work, "drive": run Work },
            Fallback { "limit": Timeout(1s) { "dock": run Work }, "give up": Success },
            Fallback { "guard": Guard(r.ok) { Success }, "alarm": Success },
            "own": @Mystery { "first": run Work, "second": run Work },
        }
    }

    #[derive(Model)]
    tree Braking(_r: &mut Robot) {
        "race": Race { "drive": run Work, "stop": Sequence { Yield, "signal": Success } }
    }
}

/// The rule holds with all the assumptions, and not without any one of them.
#[track_caller]
fn assert_needs(model: &Model, rule: Rule, assumptions: &[Assumption]) {
    for left_out in 0..=assumptions.len() {
        let kept = assumptions.iter().enumerate().filter(|(index, _)| *index != left_out);
        let verdict =
            kept.fold(model.clone(), |model, (_, it)| model.assume(it.clone())).check(rule.clone());
        assert_eq!(verdict.holds(), left_out == assumptions.len(), "{left_out}: {verdict}");
    }
}

#[test]
fn each_assumption_rules_its_runs_out() {
    let model = Errand::model();
    assert_needs(&model, Rule::never_together("beep", "drive"), &[Assumption::instant("beep")]);
    assert_needs(&model, Rule::never_together("beep", "drive"), &[Assumption::instant("both")]);
    let in_time = [Assumption::never_expires("limit"), Assumption::never_fails("dock")];
    assert_needs(&model, Rule::only_after("guard", "dock"), &in_time);
    assert_needs(&model, Rule::only_after("own", "give up"), &[Assumption::never_succeeds("dock")]);
    assert_needs(&model, Rule::only_after("own", "alarm"), &[Assumption::always("guard", false)]);
    assert_needs(
        &model,
        Rule::never_together("first", "second"),
        &[Assumption::one_at_a_time("own")],
    );
    assert_needs(&model, Rule::only_after("second", "first"), &[Assumption::like_sequence("own")]);
    let falls_back = [Assumption::like_fallback("own"), Assumption::never_succeeds("first")];
    assert_needs(&model, Rule::followed_by("guard", "second"), &falls_back);
}

#[test]
fn a_run_with_a_holder_is_none_of_a_model_in_which_nothing_holds() {
    let mut run = Braking::model().rehearse();
    run.script("drive", [pleach::Status::Running]).hold("drive", true);
    run.tick();
    run.tick();
    assert!(run.is_running("drive"));
    assert_eq!(Braking::model().first_impossible_tick(&run.trace()), Ok(None));
    let prompt = Braking::model().assume(Assumption::never_holds("race"));
    assert_eq!(prompt.first_impossible_tick(&run.trace()), Ok(Some(2)));
}

#[test]
#[should_panic(expected = "this can be assumed of a `Timeout`, and \"dock\" is not")]
fn an_assumption_must_fit_its_node() {
    let _ = Errand::model().assume(Assumption::never_expires("dock"));
}

#[test]
#[should_panic(expected = "the assumptions leave \"guard\" no answer")]
fn assumptions_that_contradict_prove_nothing() {
    let _ = Errand::model()
        .assume(Assumption::always("guard", true))
        .assume(Assumption::always("guard", false));
}
