//! What a model makes of scripts and ports, held against the real tree.

#![cfg(feature = "xml")]

use pleach::nodes::Recovery;
use pleach::observe::Recorder;
use pleach::verify::{Assumption, Model, Rule};
use pleach::xml::nav2::{PersistentSequence, RecoveryNode, SingleTrigger};
use pleach::xml::{XmlEnum, XmlNode, xml_tree};
use pleach::{Action, Status, Tree, tree};

use crate::robot::sentence;

#[derive(XmlNode)]
struct Fire;

#[derive(XmlNode)]
struct Small {
    #[input]
    n: u8,
}

#[derive(XmlNode)]
struct Take {
    #[inout]
    n: Option<u8>,
}

#[derive(XmlEnum, Clone, Copy, Debug, PartialEq)]
enum Mode {
    Roam,
    Dock,
}

impl Action<()> for Fire {
    fn tick(&mut self, (): &mut ()) -> Status {
        Status::Success
    }
}

impl Action<()> for Small {
    fn tick(&mut self, (): &mut ()) -> Status {
        (self.n > 0).into()
    }
}

impl Action<()> for Take {
    fn tick(&mut self, (): &mut ()) -> Status {
        self.n.take().is_some().into()
    }
}

xml_tree! {
    #[derive(Model)]
    tree BothSides(_cx: &mut ()) from "tests/verify/scripts.xml" { main = "both_sides" }

    #[derive(Model)]
    tree Latch(_cx: &mut (), done: bool) from "tests/verify/scripts.xml" { main = "latch" }

    #[derive(Model)]
    tree Taken(_cx: &mut ()) from "tests/verify/scripts.xml" { main = "taken" }

    #[derive(Model)]
    tree Narrow(_cx: &mut ()) from "tests/verify/scripts.xml" { main = "narrow", keys { small: u8 } }

    #[derive(Model)]
    tree Texts(_cx: &mut ()) from "tests/verify/scripts.xml" {
        main = "texts", keys { a: String, b: String, mode: Mode }
    }

    #[derive(Model)]
    tree Counts(_cx: &mut ()) from "tests/verify/scripts.xml" { main = "counts" }

    #[derive(Model)]
    tree Nav2(_cx: &mut ()) from "tests/verify/scripts.xml" { main = "nav2" }

    #[derive(Model)]
    tree Conditions(_cx: &mut ()) from "tests/verify/scripts.xml" { main = "conditions", keys { ok: bool } }
}

tree! {
    #[derive(Model)]
    tree Relatched(_cx: &mut ()) { @Recovery(2) { use Latch(false), Success } }
}

/// The real run is one of the model's, replays on it, and is what a rehearsal does unless it `differs`.
#[track_caller]
fn compare(mut tree: impl Tree<()>, model: &Model, differs: bool) {
    let (mut recorder, mut run) = (Recorder::new(), model.rehearse());
    for _ in 0..4 {
        tree.tick_observed(&mut (), &mut recorder);
        run.tick();
    }
    let (real, rehearsed) = (recorder.trace(), run.trace());
    assert_eq!(model.first_impossible_tick(&real), Ok(None));
    assert_eq!(model.replay(&real).divergence(), None);
    let agrees = real.ticks().iter().zip(rehearsed.ticks()).all(|(a, b)| a.events() == b.events());
    assert_eq!(agrees, !differs, "{}{}", real.timeline(), rehearsed.timeline());
}

#[test]
fn both_sides_of_an_or_are_evaluated() {
    let model = BothSides::model();
    compare(BothSides::new(), &model, false);
    assert!(sentence(&model, Rule::keys_are_set()).contains("the key `late`"));
    model.assert(Rule::reachable("fire"));
}

#[test]
fn a_parameter_is_set_again_on_each_entry() {
    let model = Relatched::model().assume(Assumption::instant("fire"));
    let model = model.assume(Assumption::never_fails("fire"));
    compare(Relatched::new(), &model, false);
    assert!(sentence(&model, Rule::at_most(2, "fire")).starts_with("tick 1"));
}

#[test]
fn an_inout_may_leave_its_key_unset() {
    let model = Taken::model();
    compare(Taken::new(), &model, true);
    assert!(sentence(&model, Rule::keys_are_set()).contains("`take` has it as an inout"));
    assert!(!model.check(Rule::followed_by("take", "fire")).holds());
    model.assume(Assumption::keys_fit("fire")).assert(Rule::keys_are_set());
}

#[test]
fn a_constant_fails_the_key_or_the_port_that_it_does_not_fit() {
    let model = Narrow::model();
    compare(Narrow::new(), &model, false);
    model.assert(Rule::reachable("fire"));
    assert!(sentence(&model, Rule::followed_by("fire", "large")).contains("without starting"));
    model.assert(Rule::followed_by("Script code=\"fine := 200; big := 300\"", "small"));
}

#[test]
fn a_value_is_compared_as_the_type_of_its_key() {
    compare(Texts::new(), &Texts::model(), false);
    Texts::model()
        .assert(Rule::reachable("fire"))
        .assert(Rule::followed_by("ScriptCondition", "fire"));
}

#[test]
fn a_count_in_a_key_is_exact_if_it_is_a_constant() {
    let model = Counts::model();
    compare(Counts::new(), &model, false);
    for leaf in ["fire", "task"] {
        model.assert(Rule::at_most(3, leaf));
        assert!(!model.check(Rule::at_most(2, leaf)).holds());
    }
}

#[test]
fn the_nodes_of_nav2_exchange_their_ports_and_pass_on_skips() {
    let model = Nav2::model();
    compare(Nav2::new(), &model, false);
    model.assert(Rule::only_after("task", "fire")).assert(Rule::at_most(1, "task"));
}

#[test]
fn a_precondition_counts_while_it_is_true() {
    let model = Conditions::model().assume(Assumption::instant("Sequence"));
    model.assert(Rule::only_while("within", "pre"));
    assert!(sentence(&model, Rule::only_while("after", "pre")).starts_with("tick 1"));
    Conditions::model().assert(Rule::only_while("fire", "_while=\"ok\""));
}
