//! Nav2's nodes.

use pleach::xml::XmlNode;
use pleach::xml::nav2::{
    self, NonblockingSequence, PersistentSequence, PipelineSequence, RateController, RecoveryNode,
    SingleTrigger,
};
use pleach::{Children, Control, Status};

use crate::stage::{Play, Say, World, convert, load, steps};

#[test]
fn a_rate_controller_rests_only_as_a_kept_stage() {
    pleach::xml::xml_tree! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        tree Tree(world: &mut World) from "tests/xml/trees/nav2.xml" { main = "rate" }
    }
    let mut tree = Tree::new();
    tree.keys.stop.set(false);
    tree.keys.goals.set(0.0);
    let mut world = World::default();
    let steps = [(); 5].map(|()| {
        tree = convert(&tree).unwrap();
        world.step(&mut tree)
    });
    // A kept stage is not asked its `_skipIf`, and a new goal gets a new plan at once.
    assert_eq!(
        steps.join(" | "),
        "plan follow R | follow R | follow R | plan follow S | plan follow R"
    );
}

#[test]
fn a_round_robin_fails_after_its_last_child_unless_it_wraps() {
    {
        load!("tests/xml/trees/nav2.xml", "round", nodes { RoundRobin => nav2::RoundRobin });
        assert_eq!(steps(Tree::new(), 3), "b S | c F | b S");
    }
    use nav2::jazzy::RoundRobin;
    load!("tests/xml/trees/nav2.xml", "wraps");
    assert_eq!(steps(Tree::new(), 3), "b S | c S | b S");
}

#[test]
fn a_persistent_sequence_goes_on_from_its_key_and_a_kept_trigger_fails() {
    load!("tests/xml/trees/nav2.xml", "others");
    let (mut world, mut tree) = (World::default(), Tree::new());
    tree.keys.at.set(0);
    assert_eq!(world.step(&mut tree), "a b c R");
    tree.halt(&mut world);
    assert_eq!([world.step(&mut tree), world.step(&mut tree)], ["-b b c R", "b -b F"]);
    assert_eq!(tree.keys.at.get(), Some(&0));
}

#[derive(XmlNode)]
struct Forward {
    #[xml(skipped)]
    is_skipped: bool,
}

impl Control<World> for Forward {
    fn tick(&mut self, world: &mut World, child: &mut impl Children<World>) -> Status {
        let status = child.tick(0, world);
        self.is_skipped = child.was_skipped(0);
        status
    }
}

#[test]
fn a_skip_is_no_success_and_a_child_sees_its_position() {
    load!("tests/xml/trees/nav2.xml", "skips");
    let mut tree = Tree::new();
    tree.keys.at.set(0);
    assert_eq!(steps(tree, 1), "0 1 S");
}
