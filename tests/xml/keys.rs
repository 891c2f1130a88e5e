//! Which key a name stands for, and who sets it.

use std::collections::VecDeque;

use pleach::xml::xml_tree;

use crate::stage::{Say, World, convert, load_whole, steps};

#[test]
fn each_use_of_a_subtree_has_its_own_keys_but_for_those_that_are_remapped() {
    load_whole!("tests/xml/trees/keys.xml", "scopes", keys { whole: u8, real: f32, unused: char });
    let (mut world, mut tree) = (World::default(), Tree::new());
    tree.keys.whole.set(10);
    tree.keys.real.set(0.5);
    assert_eq!(world.step(&mut tree), "a1 c1 b1 b1 S");
    let mut tree: Tree = convert(&tree).unwrap();
    assert_eq!(world.step(&mut tree), "a2 c2 b2 b2 S");
    assert_eq!((tree.keys.whole.get(), tree.keys.real.get()), (Some(&16), Some(&6.5)));
    assert_eq!((tree.keys.last_label.take().unwrap(), tree.keys.unused.get()), ("b".into(), None));
}

#[test]
fn a_parameter_sets_its_key_on_each_entry_and_mapped_leaves_see_it() {
    xml_tree! {
        tree Go(world: &mut World, goal: u32) from "tests/xml/trees/keys.xml" {
            main = "parameters",
            nodes { IsFar => if goal > 5 && world.log.len() == 1 },
        }
    }
    assert_eq!(steps(Go::new(7), 2), "7 S | 7 S");
    assert_eq!(steps(Go::new(3), 1), "3 F");
}

#[test]
fn a_loop_leaves_a_vec_whole() {
    load_whole!("tests/xml/trees/keys.xml", "queues");
    let mut tree = Tree::new();
    tree.keys.queue.set(vec![0.5]);
    assert_eq!(steps(tree, 3), "0.500000 R | S | 0.500000 R");
}

#[test]
fn a_loop_uses_up_a_deque() {
    load_whole!("tests/xml/trees/keys.xml", "queues", keys { queue: VecDeque<u8> });
    let mut tree = Tree::new();
    tree.keys.queue.set([2].into());
    assert_eq!(steps(tree, 3), "2.000000 R | S | S");
}

#[test]
fn a_constant_takes_the_type_of_its_reader() {
    load_whole!("tests/xml/trees/keys.xml", "constants");
    let mut tree = Tree::new();
    assert_eq!(World::default().step(&mut tree), "R");
    assert_eq!((tree.keys.pause.get(), tree.keys.copy.get()), (Some(&100_u32), Some(&100_u32)));
}
