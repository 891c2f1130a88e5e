use pleach::verify::Rule;
use pleach::{Status, tree};

use crate::robot::{Robot, Work};

tree! {
    #[derive(Model)]
    tree Twice(_r: &mut Robot) {
        Sequence { "left": use Grasp, "right": use Grasp, "in/out": run Work, run Work }
    }

    #[derive(Model)]
    tree Grasp(r: &mut Robot) {
        Sequence { "close": run Work, "holding?": if r.ok }
    }
}

#[test]
fn an_ancestor_tells_two_nodes_of_one_label_apart() {
    let model = Twice::model();
    model.assert(Rule::only_after("right/close", "left/holding?"));
    assert!(!model.check(Rule::only_after("left/close", "right/Sequence/holding?")).holds());

    let mut run = model.rehearse();
    run.script("right/close", [Status::Running]).tick();
    assert_eq!((run.is_running("left/close"), run.is_running("right/close")), (false, true));
}

#[test]
fn a_label_may_have_a_slash_and_source_serves_for_none() {
    Twice::model().assert(Rule::only_after("run Work", "in/out"));
    Twice::model().assert(Rule::reachable("Sequence/in/out"));
}

#[test]
#[should_panic(expected = "`Twice` has no node called \"holdnig\". The nearest are \"holding?\", ")]
fn an_unknown_name_lists_the_nearest() {
    let _ = Twice::model().check(Rule::reachable("holdnig"));
}

#[test]
#[should_panic(
    expected = "`Twice` has 2 nodes called \"close\". Name one as \"outer/inner\":\n  \"left/close\", at "
)]
fn a_name_that_fits_twice_lists_the_fixes() {
    Twice::model().rehearse().script("close", [Status::Failure]);
}

#[test]
#[should_panic(expected = "\"left/holding?\" cannot be scripted so: its kind is `If`")]
fn a_condition_cannot_be_scripted_to_run() {
    Twice::model().rehearse().script("left/holding?", [Status::Running]);
}
