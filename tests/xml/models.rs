//! Rules and rehearsals. `checked_steps` shows that each built-in node's runs are its model's.

use std::time::Duration;

use pleach::verify::{Assumption, Rule};
use pleach::xml::xml_tree;
use pleach::{Status, tree};

use crate::stage::{Play, Say, World};

xml_tree! {
    #[cfg_attr(test, derive(Model))]
    tree Fetch(world: &mut World) from "tests/xml/trees/models.xml" { keys { is_loaded: bool } }
}

tree! {
    #[derive(Model)]
    tree Shift(world: &mut World) { Sequence { use Fetch, "rest": Success } }
}

const SKIP: &str = "_skipIf=\"is_loaded\"";

#[test]
fn a_skip_is_no_success() {
    let model = Fetch::model();
    model.assert(Rule::only_after("release", "carry")).assert(Rule::can_finish());
    for skipped in ["holding?", "attempts", "greeting"] {
        assert!(!model.check(Rule::only_after("release", skipped)).holds(), "{skipped}");
    }
    model.assume(Assumption::always(SKIP, true)).assert(Rule::only_after("release", "holding?"));
}

#[test]
fn a_script_may_fail_unless_its_keys_are_taken_to_fit() {
    Fetch::model().assert(Rule::reachable("complain"));
    let model = Fetch::model().assume(Assumption::keys_fit("all"));
    assert!(!model.check(Rule::reachable("complain")).holds());
}

#[test]
fn a_model_reaches_through_a_use() {
    Shift::model().assert(Rule::only_after("rest", "release"));
}

#[test]
fn a_rehearsal_counts_attempts_and_keeps_time() {
    let mut run = Fetch::model().rehearse();
    run.script("holding?", [false]);
    assert_eq!((1..).find(|_| run.tick() == Status::Failure), Some(20));

    run.script(SKIP, [false]).script("carry", [Status::Running]);
    run.duration("limit", Duration::from_secs(3)).tick();
    assert_eq!(run.started(), ["reset", "hello", "carry"]);
    assert_eq!(run.advance(Duration::from_secs(2)).tick(), Status::Running);
    assert_eq!(run.advance(Duration::from_secs(1)).tick(), Status::Failure);
    assert_eq!(run.halted(), ["carry"]);
}
