//! What 985bb81 saved.

use pleach::Action;
use pleach::xml::nav2::{PipelineSequence, RateController, RecoveryNode, RoundRobin};
use serde::de::DeserializeOwned;

use crate::stage::{Play, Say, World, convert};

pleach::xml::xml_tree! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    tree Tree(world: &mut World) from "tests/xml/trees/upgrade.xml" { keys { big: u64 } }
}

/// The saves are from after three ticks. There `count` was text, and `total` was real.
#[test]
fn its_keys_convert_and_the_nodes_of_nav2_go_on() {
    let trees: [Tree; 3] = [
        serde_json::from_str(include_str!("saves/985bb81.json")).unwrap(),
        ron::from_str(include_str!("saves/985bb81.ron")).unwrap(),
        postcard::from_bytes(include_bytes!("saves/985bb81.postcard")).unwrap(),
    ];
    for mut tree in trees {
        assert_eq!((tree.keys.count.get(), tree.keys.total.get()), (Some(&9), Some(&42)));
        let mut world = World::default();
        let steps = [(); 4].map(|()| world.step(&mut tree));
        assert_eq!(
            steps.join(" | "),
            "check follow R | check follow wait plan check follow R | check follow R | check follow done S"
        );
    }
}

#[test]
fn a_number_of_more_than_64_bits_stays_exact() {
    let mut tree = Tree::new();
    tree.keys.total.set(i128::MAX - 1);
    assert_eq!(convert::<Tree>(&tree).unwrap().keys.total.get(), Some(&(i128::MAX - 1)));
}

/// `saves` has a line for each tick of a run. Each must go on as that run does here.
fn go_on_alike<T: Action<World> + DeserializeOwned>(new: fn() -> T, saves: &str) {
    for (ticks, save) in (1..).zip(saves.lines()) {
        let [(mut tree, mut world), (_, mut other)] = [(); 2].map(|()| {
            let (mut tree, mut world) = (new(), World::default());
            (0..ticks).for_each(|_| drop(world.step(&mut tree)));
            (tree, world)
        });
        let mut loaded: T = serde_json::from_str(save).unwrap();
        for _ in 0..12 {
            assert_eq!(other.step(&mut loaded), world.step(&mut tree), "after {ticks} ticks");
        }
    }
}

pleach::xml::xml_tree! {
    #[derive(Deserialize)]
    tree Parallels(world: &mut World) from "tests/xml/trees/upgrade_nodes.xml" { main = "parallel" }

    #[derive(Deserialize)]
    tree Reactive(world: &mut World) from "tests/xml/trees/upgrade_nodes.xml" { main = "reactive" }

    #[derive(Deserialize)]
    tree Branches(world: &mut World) from "tests/xml/trees/upgrade_nodes.xml" { main = "branches" }
}

#[test]
fn nodes_that_now_keep_other_things_go_on_from_any_tick() {
    go_on_alike(Parallels::new, include_str!("saves/985bb81_parallel.jsonl"));
    go_on_alike(Reactive::new, include_str!("saves/985bb81_reactive.jsonl"));
    go_on_alike(Branches::new, include_str!("saves/985bb81_branches.jsonl"));
}
