//! Saving across edits of the files. `checked_steps` saves each built-in node in an unchanged tree.

use pleach::save::OrIdle;
use pleach::xml::{XmlNode, xml_tree};
use pleach::{Action, Status, save_afresh, tree};
use serde::{Deserialize, Serialize};

use crate::stage::{Play, Say, World, convert};

xml_tree! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    pub tree Before(world: &mut World) from "tests/xml/trees/edits.xml" { main = "before" }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    pub tree After(world: &mut World) from "tests/xml/trees/edits.xml" { main = "after" }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    tree Retuned(world: &mut World) from "tests/xml/trees/edits.xml" { main = "retuned" }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    tree Tuned(world: &mut World) from "tests/xml/trees/edits.xml" { main = "tuned" }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    tree K(world: &mut World) from "tests/xml/trees/edits.xml" { main = "kept" }
}

tree! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    tree UsesBefore(world: &mut World) { "errand": use Before }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    tree UsesAfter(world: &mut World) { Sequence { Success, "errand": use After } }
}

fn stepped<T: Action<World>>(mut tree: T, count: usize) -> (T, World) {
    let mut world = World::default();
    (0..count).for_each(|_| drop(world.step(&mut tree)));
    (tree, world)
}

#[test]
fn a_subtrees_keys_follow_its_use() {
    let (before, mut world) = stepped(Before::new(), 1);
    let mut after: After = convert(&before).unwrap();
    assert_eq!((after.keys.site.get().unwrap().as_str(), after.keys.added.get()), ("mill", None));
    assert_eq!(world.step(&mut after), "knock bye ann new R");
}

#[test]
fn so_they_do_below_a_use_in_a_tree() {
    let (before, mut world) = stepped(UsesBefore::new(), 1);
    let mut after: UsesAfter = convert(&before).unwrap();
    let steps = [(); 5].map(|()| world.step(&mut after));
    assert_eq!(steps, ["knock bye ann new R", "a R", "b d c R", "d mill S", "knock R"]);
}

#[test]
fn an_idle_subtree_takes_its_new_constant_however_long_the_element() {
    let (tuned, mut world) = stepped(Tuned::new(), 1);
    assert_eq!(world.step(&mut convert::<Retuned>(&tuned).unwrap()), "slow S");
}

#[test]
fn a_pause_between_children_follows_the_next() {
    let (before, mut world) = stepped(Before::new(), 2);
    assert_eq!(world.step(&mut convert::<After>(&before).unwrap()), "b d c R");
}

#[test]
fn a_parallel_that_counts_by_position_is_refused_with_other_children() {
    let (before, _) = stepped(Before::new(), 3);
    let after: OrIdle<After> = convert(&before).unwrap();
    assert_eq!(after.refusal().unwrap().as_str(), "`both` was running, but has other children");
}

#[derive(XmlNode, Debug, PartialEq, Serialize, Deserialize)]
#[xml(keep)]
struct Count {
    runs: u32,
}

impl Action<World> for Count {
    fn tick(&mut self, world: &mut World) -> Status {
        self.runs += 1;
        world.log.push(self.runs.to_string());
        Status::Success
    }
}

#[derive(XmlNode, Debug, PartialEq)]
struct Call {
    #[input]
    number: u32,
}

save_afresh!(Call);

impl Action<World> for Call {
    fn start(&mut self, world: &mut World) {
        world.log.push(format!("dial {}", self.number));
    }

    fn tick(&mut self, _: &mut World) -> Status {
        Status::Running
    }
}

#[test]
fn a_kept_leaf_is_saved_and_one_that_cannot_be_is_entered_afresh() {
    let mut tree = K::new();
    tree.keys.number.set(7);
    let (tree, mut world) = stepped(tree, 1);
    let mut tree: K = convert(&tree).unwrap();
    assert_eq!(world.step(&mut tree), "dial 7 R");
    tree.halt(&mut world);
    assert_eq!(world.step(&mut tree), "2 dial 7 R");
}
