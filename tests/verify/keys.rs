//! Trees from XML: the keys that a model follows, and Nav2's nodes.

#![cfg(feature = "xml")]

use std::net::Ipv4Addr;
use std::time::Duration;

use pleach::verify::{Assumption, Rule};
use pleach::xml::nav2::{
    PersistentSequence, PipelineSequence, RateController, RecoveryNode, RoundRobin, SingleTrigger,
};
use pleach::xml::{XmlNode, xml_tree};
use pleach::{Action, Status};

use crate::robot::{Robot, sentence};

#[derive(XmlNode)]
struct Job;

#[derive(XmlNode)]
struct Plan {
    #[input]
    goal: u32,
    #[output]
    path: Option<u32>,
}

#[derive(XmlNode)]
struct Follow {
    #[input]
    path: u32,
}

#[derive(XmlNode)]
struct Call {
    #[input(default = "nowhere")]
    host: Ipv4Addr,
}

impl Action<Robot> for Call {
    fn tick(&mut self, _: &mut Robot) -> Status {
        self.host.is_loopback().into()
    }
}

impl Action<Robot> for Job {
    fn tick(&mut self, _: &mut Robot) -> Status {
        Status::Success
    }
}

impl Action<Robot> for Plan {
    fn tick(&mut self, _: &mut Robot) -> Status {
        self.path = Some(self.goal);
        Status::Success
    }
}

impl Action<Robot> for Follow {
    fn tick(&mut self, robot: &mut Robot) -> Status {
        (robot.count == self.path).into()
    }
}

xml_tree! {
    #[derive(Model)]
    tree Disarmed(_r: &mut Robot) from "tests/verify/keys.xml" { main = "disarmed" }

    #[derive(Model)]
    tree Planned(_r: &mut Robot) from "tests/verify/keys.xml" { main = "planned", keys { goal: u32 } }

    #[derive(Model)]
    tree Hopeful(_r: &mut Robot) from "tests/verify/keys.xml" { main = "hopeful", keys { goal: u32 } }

    #[derive(Model)]
    tree Navigate(_r: &mut Robot) from "tests/verify/keys.xml" { main = "navigate" }

    #[derive(Model)]
    tree Persist(_r: &mut Robot) from "tests/verify/keys.xml" { main = "persist" }

    #[derive(Model)]
    tree Calling(_r: &mut Robot) from "tests/verify/keys.xml" { main = "calling" }
}

#[test]
fn a_node_whose_port_cannot_read_its_literal_is_never_entered() {
    let model = Calling::model();
    model.assert(Rule::followed_by("first", "read"));
    for name in ["misspelt", "defaulted"] {
        let said = sentence(&model, Rule::followed_by("first", name));
        assert!(said.ends_with("one of its ports cannot read its literal"), "{said}");
    }
    let mut robot = Robot { ok: true, count: 0, goal: None, time: Duration::ZERO };
    assert_eq!([model.rehearse().tick(), Calling::new().tick(&mut robot)], [Status::Failure; 2]);
}

#[test]
fn a_node_behind_a_key_that_is_false_is_unreachable() {
    let model = Disarmed::model();
    for node in ["fire", "aim", "roam", "idle", "honk"] {
        assert_eq!(sentence(&model, Rule::reachable(node)), format!("no run enters `{node}`"));
    }
    model.assert(Rule::reachable("dock")).assert(Rule::keys_are_set());
    let mut run = model.rehearse();
    run.tick();
    assert_eq!(run.started()[1..], ["wait", "dock"]);
    model.assume(Assumption::program_sets("armed")).assert(Rule::reachable("fire"));
}

#[test]
fn keys_are_set_follows_the_outputs_of_nodes_that_succeed() {
    assert_eq!(
        Planned::model().check(Rule::keys_are_set()).to_string(),
        "holds, if the program sets `goal`, if `plan` writes `path` whenever it succeeds"
    );
    assert_eq!(
        sentence(&Hopeful::model(), Rule::keys_are_set()),
        "tick 1: `follow` reads the key `path`, which may be unset"
    );
    Hopeful::model().assume(Assumption::program_sets("path")).assert(Rule::keys_are_set());
}

#[test]
fn a_leaf_that_fails_for_an_unset_key_was_not_entered() {
    // A node may succeed without writing its output.
    assert!(
        sentence(&Planned::model(), Rule::followed_by("plan", "Follow")).ends_with("`keys_fit`")
    );
    Planned::model()
        .assume(Assumption::keys_fit("Follow"))
        .assert(Rule::followed_by("plan", "Follow"));
    assert!(
        sentence(&Hopeful::model(), Rule::followed_by("tried", "follow")).starts_with("tick 1")
    );
}

#[test]
fn the_nodes_of_nav2_are_exact() {
    let model = Navigate::model();
    model.assert(Rule::only_after("drive", "plan")).assert(Rule::never_together("drive", "spin"));
    model.assert(Rule::at_most(3, "drive")).assert(Rule::can_finish());
    assert!(!model.check(Rule::at_most(2, "drive")).holds());

    let mut run = model.rehearse();
    run.script("drive", [Status::Running]).tick();
    run.advance(Duration::from_millis(500)).tick();
    assert_eq!(run.ran(), ["drive"]);
    run.advance(Duration::from_millis(500)).tick();
    assert_eq!(run.ran(), ["plan", "drive"]);

    Persist::model().assert(Rule::at_most(0, "first")).assert(Rule::only_after("third", "second"));
}
