//! A `Resumable` reaches through `use` and `Child` in a model too.

use pleach::verify::{Model, Rule};
use pleach::{Status, tree};

use crate::robot::{Robot, Work, sentence};

tree! {
    #[derive(Model)]
    tree Steps(_r: &mut Robot) { Sequence { "first": run Work, "second": run Work } }

    #[derive(Model)]
    tree Keeping(_r: &mut Robot) { Resumable { Child } }

    #[derive(Model)]
    tree Passing(_r: &mut Robot) { Sequence { Success, Child } }

    #[derive(Model)]
    tree Used(r: &mut Robot) { "safe?": Guard(r.ok) { Resumable { use Steps } } }

    #[derive(Model)]
    tree Handed(r: &mut Robot) { "safe?": Guard(r.ok) { use Keeping { use Steps } } }

    #[derive(Model)]
    tree HandedOn(r: &mut Robot) { "safe?": Guard(r.ok) { Resumable { use Passing { use Steps } } } }

    #[derive(Model)]
    tree Unkept(r: &mut Robot) { "safe?": Guard(r.ok) { use Passing { use Steps } } }
}

/// The leaves that start when the tree is entered again, after it was stopped at the second step.
fn restarted(model: &Model) -> Vec<&'static str> {
    let mut run = model.rehearse();
    run.script("second", [Status::Running]).script("safe?", [true, false, true]);
    assert_eq!([run.tick(), run.tick()], [Status::Running, Status::Failure]);
    run.tick();
    run.started()
}

#[test]
fn a_place_in_a_subtree_or_a_handed_child_is_kept() {
    let rule = Rule::only_after("second", "first");
    for model in [Used::model(), Handed::model(), HandedOn::model()] {
        assert_eq!(restarted(&model), ["second"]);
        assert!(sentence(&model, rule.clone()).ends_with("`first` has not succeeded in this run"));
        model.assert(Rule::never_together("first", "second")).assert(Rule::can_finish());
    }
    assert_eq!(restarted(&Unkept::model()), ["Success", "first", "second"]);
    Unkept::model().assert(rule);
}
