//! What scripts compute.

use pleach::Status;

use crate::stage::{Play, Say, World, load, steps};

const LIMIT: u8 = 3;

#[test]
fn division_is_real_and_products_bind_tighter() {
    load!("tests/xml/trees/scripts.xml", "division_is_real_and_products_bind_tighter");
    assert_eq!(steps(Tree::new(), 1), "S");
}

#[test]
fn comparisons_chain() {
    load!("tests/xml/trees/scripts.xml", "comparisons_chain");
    assert_eq!(steps(Tree::new(), 1), "S");
}

#[test]
fn bits_and_truths() {
    load!("tests/xml/trees/scripts.xml", "bits_and_truths");
    assert_eq!(steps(Tree::new(), 1), "S");
}

#[test]
fn text_is_joined() {
    load!("tests/xml/trees/scripts.xml", "text_is_joined");
    assert_eq!(steps(Tree::new(), 1), "a2-3.000000! S");
}

#[test]
fn an_assignment_has_a_value() {
    load!("tests/xml/trees/scripts.xml", "an_assignment_has_a_value");
    assert_eq!(steps(Tree::new(), 1), "xy S");
}

#[test]
fn a_key_that_is_not_set_fails_the_script() {
    load!("tests/xml/trees/scripts.xml", "a_key_that_is_not_set_fails_the_script");
    assert_eq!(steps(Tree::new(), 1), "b c S");
}

#[test]
fn a_key_can_be_unset() {
    load!("tests/xml/trees/scripts.xml", "a_key_can_be_unset");
    assert_eq!(steps(Tree::new(), 1), "F");
}

#[test]
fn a_value_that_does_not_fit_fails_the_node_and_leaves_the_key() {
    load!("tests/xml/trees/scripts.xml", "arithmetic", keys { small: u8, factor: f32, big: i64 });
    let run = |small, factor, big| {
        let mut tree = Tree::new();
        tree.keys.small.set(small);
        tree.keys.factor.set(factor);
        tree.keys.big.set(big);
        let status = tree.tick(&mut World::default());
        (status, tree.keys.small.take().unwrap(), tree.keys.big.take().unwrap())
    };
    assert_eq!(run(100, 2.5, -3), (Status::Success, 250, -27));
    assert_eq!(run(100, 3.0, 2), (Status::Failure, 100, 2));
    assert_eq!(run(1, 0.5, 2), (Status::Failure, 1, 2));
    assert_eq!(run(1, f32::NAN, 2), (Status::Failure, 1, 2));
    assert_eq!(run(1, 2.0, i64::MAX), (Status::Failure, 2, i64::MAX));
}

#[test]
fn a_script_gives_a_key_its_type() {
    load!("tests/xml/trees/scripts.xml", "types");
    let mut tree = Tree::new();
    tree.tick(&mut World::default());
    let keys = tree.keys;
    assert_eq!((keys.whole.get(), keys.real.get()), (Some(&1_i64), Some(&2_f64)));
    assert_eq!((keys.truth.get(), keys.limit.get()), (Some(&true), Some(&3_i64)));
    assert_eq!(keys.text.get(), Some(&String::from("a")));
}

#[test]
fn constants_and_keys_can_be_of_the_users_types() {
    #[derive(Clone, Debug, PartialEq)]
    enum Light {
        Red,
        Green,
    }
    const RED: Light = Light::Red;
    const GREEN: Light = Light::Green;

    load!("tests/xml/trees/scripts.xml", "constants", keys { light: Light, count: u32 });
    let mut tree = Tree::new();
    tree.keys.light.set(RED);
    tree.keys.count.set(2);
    assert_eq!(tree.tick(&mut World::default()), Status::Success);
    assert_eq!((tree.keys.before.take(), tree.keys.light.take()), (Some(RED), Some(GREEN)));
}
