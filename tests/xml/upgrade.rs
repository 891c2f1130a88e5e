//! What 985bb81 saved after three ticks. There `count` was text, and `total` was real.

use pleach::xml::nav2::{PipelineSequence, RateController, RecoveryNode, RoundRobin};

use crate::stage::{Play, Say, World, convert};

pleach::xml::xml_tree! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    tree Tree(world: &mut World) from "tests/xml/trees/upgrade.xml" { keys { big: u64 } }
}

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
        // The save does not say which stages are kept, so the planner's rest ends early, once.
        assert_eq!(
            steps.join(" | "),
            "plan check follow R | check follow wait plan check follow R | check follow R | check follow done S"
        );
    }
}

#[test]
fn a_number_of_more_than_64_bits_stays_exact() {
    let mut tree = Tree::new();
    tree.keys.total.set(i128::MAX - 1);
    assert_eq!(convert::<Tree>(&tree).unwrap().keys.total.get(), Some(&(i128::MAX - 1)));
}
