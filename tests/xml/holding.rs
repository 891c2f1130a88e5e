//! Halts that wait, and `Finally`.

use std::time::Duration;

use crate::stage::{Play, World, load, load_whole};

#[test]
fn a_reactive_node_gives_its_result_once_the_holder_is_gone() {
    load_whole!("tests/xml/trees/holding.xml", "decided");
    assert_eq!(steps(Tree::new(), 3), "a h R | a h R | h S");
}

#[test]
fn so_does_one_whose_earlier_children_cannot_run() {
    load_whole!("tests/xml/trees/holding.xml", "checked");
    assert_eq!(steps(Tree::new(), 4), "h R | h R | h -h F | h R");
}

#[test]
fn a_child_that_has_begun_goes_on_once_the_holder_is_gone() {
    load_whole!("tests/xml/trees/holding.xml", "displaced");
    assert_eq!(steps(Tree::new(), 4), "a h R | a h R | h -h R | a F");

    let (mut world, mut tree) = (World::default(), Tree::new());
    (0..2).for_each(|_| drop(world.step(&mut tree)));
    tree.halt(&mut world);
    assert_eq!(world.take(), "-a -h");
}

#[test]
fn finally_fails_with_either_child_and_is_skipped_with_the_first() {
    load!("tests/xml/trees/holding.xml", "finally");
    let mut tree = Tree::new();
    tree.keys.n.set(0.0);
    assert_eq!(crate::stage::steps(tree, 4), "a c S | a c F | a c F | S");
}

#[test]
fn a_halt_gives_the_clean_up_one_tick_and_waits_if_it_holds() {
    load_whole!("tests/xml/trees/holding.xml", "one_tick");
    assert_eq!(steps(Tree::new(), 5), "a R | -a c -c F | a R | -a c R | c -c F");
}

#[test]
fn a_halt_timeout_limits_the_clean_up_and_wakes_the_tree() {
    load_whole!("tests/xml/trees/holding.xml", "grace");
    assert_eq!(steps(Tree::new(), 5), "a R | -a c R | R | F | a R");

    let (mut world, mut tree) = (World::default(), Tree::new());
    (0..2).for_each(|_| drop(world.step(&mut tree)));
    assert_eq!(tree.wake().deadline(), Some(Duration::from_millis(250)));
}

#[test]
fn a_halt_waits_for_the_try_and_then_for_the_catch() {
    load_whole!("tests/xml/trees/holding.xml", "catch");
    assert_eq!(
        steps(Tree::new(), 10),
        "g a R | g -a c R | c R | c -c F | g a b R | g b R | g b R | b -b c -c F | g a R | g -a c R"
    );

    let (mut world, mut tree) = (World::default(), Tree::new());
    world.step(&mut tree);
    tree.halt(&mut world);
    assert_eq!(world.take(), "-a c -c");
}

#[test]
fn a_switch_goes_on_with_what_it_had_chosen() {
    load_whole!("tests/xml/trees/holding.xml", "switch");
    assert_eq!(steps(Tree::new(), 5), "h R | h R | h R | h -h a R | -a b R");
}

#[test]
fn so_does_while_do_else() {
    load_whole!("tests/xml/trees/holding.xml", "while_do_else");
    assert_eq!(steps(Tree::new(), 4), "c h R | c h R | h -h b R | c -b h R");
}

#[test]
fn a_switch_that_never_runs_has_nothing_to_wait_for() {
    load!("tests/xml/trees/holding.xml", "instant_switch");
    assert_eq!(crate::stage::steps(Tree::new(), 1), "a S");
}
