//! The built-in nodes, and users' controls.

use pleach::xml::XmlNode;
use pleach::xml::nav2::{RecoveryNode, RoundRobin};
use pleach::{Children, Control, Status};

use crate::stage::{Play, Say, World, load_whole};

#[test]
fn a_retry_goes_on_within_the_tick_after_a_child_that_ran() {
    load_whole!(
        "tests/xml/trees/control.xml",
        "a_retry_goes_on_within_the_tick_after_a_child_that_ran"
    );
    assert_eq!(steps(Tree::new(), 3), "a R | a a R | a F");
}

#[test]
fn a_repeat_of_minus_one_never_ends() {
    load_whole!("tests/xml/trees/control.xml", "a_repeat_of_minus_one_never_ends");
    assert_eq!(steps(Tree::new(), 3), "a R | a R | a a R");
}

#[test]
fn a_count_can_be_a_key() {
    load_whole!("tests/xml/trees/control.xml", "a_count_can_be_a_key");
    assert_eq!(steps(Tree::new(), 2), "a R | a S");
}

#[test]
fn an_async_sequence_yields_after_a_child_that_finished_at_once() {
    load_whole!(
        "tests/xml/trees/control.xml",
        "an_async_sequence_yields_after_a_child_that_finished_at_once"
    );
    assert_eq!(steps(Tree::new(), 3), "a R | b R | b c S");
}

#[test]
fn an_async_fallback_does_so_after_a_failure() {
    load_whole!("tests/xml/trees/control.xml", "an_async_fallback_does_so_after_a_failure");
    assert_eq!(steps(Tree::new(), 2), "a R | b S");
}

#[test]
fn a_sequence_with_memory_keeps_its_place_after_a_failure() {
    load_whole!(
        "tests/xml/trees/control.xml",
        "a_sequence_with_memory_keeps_its_place_after_a_failure"
    );
    assert_eq!(steps(Tree::new(), 4), "a R | b F | b S | a R");
}

#[test]
fn a_sequence_of_skipped_children_is_skipped() {
    load_whole!("tests/xml/trees/control.xml", "a_sequence_of_skipped_children_is_skipped");
    assert_eq!(steps(Tree::new(), 1), "a S");
}

#[test]
fn a_sequence_with_one_child_that_ran_succeeds() {
    load_whole!("tests/xml/trees/control.xml", "a_sequence_with_one_child_that_ran_succeeds");
    assert_eq!(steps(Tree::new(), 2), "a R | a S");
}

#[test]
fn a_skipped_root_succeeds() {
    load_whole!("tests/xml/trees/control.xml", "a_skipped_root_succeeds");
    assert_eq!(steps(Tree::new(), 1), "S");
}

#[test]
fn a_reactive_sequence_passes_over_a_skipped_child() {
    load_whole!("tests/xml/trees/control.xml", "a_reactive_sequence_passes_over_a_skipped_child");
    assert_eq!(steps(Tree::new(), 3), "a b R | a b R | a -b F");
}

#[test]
fn a_parallel_fails_at_the_first_failure() {
    load_whole!("tests/xml/trees/control.xml", "a_parallel_fails_at_the_first_failure");
    assert_eq!(steps(Tree::new(), 2), "a b c R | a b -a -c F");
}

#[test]
fn a_parallel_tries_a_skipped_child_again() {
    load_whole!("tests/xml/trees/control.xml", "a_parallel_tries_a_skipped_child_again");
    assert_eq!(steps(Tree::new(), 4), "b R | b R | b R | a S");
}

#[test]
fn parallel_all_waits_for_every_child() {
    load_whole!("tests/xml/trees/control.xml", "parallel_all_waits_for_every_child");
    assert_eq!(steps(Tree::new(), 2), "a b R | b F");
}

#[test]
fn if_then_else_stays_with_its_choice() {
    load_whole!("tests/xml/trees/control.xml", "if_then_else_stays_with_its_choice");
    assert_eq!(steps(Tree::new(), 3), "c a R | a S | c b S");
}

#[test]
fn while_do_else_halts_the_other_branch_first() {
    load_whole!("tests/xml/trees/control.xml", "while_do_else_halts_the_other_branch_first");
    assert_eq!(steps(Tree::new(), 3), "c a R | c R | c -a b R");
}

#[test]
fn try_catch_cleans_up_and_fails() {
    load_whole!("tests/xml/trees/control.xml", "try_catch_cleans_up_and_fails");
    assert_eq!(steps(Tree::new(), 3), "a b c R | c F | a b S");
}

#[test]
fn try_catch_can_clean_up_on_a_halt() {
    load_whole!("tests/xml/trees/control.xml", "try_catch_can_clean_up_on_a_halt");
    assert_eq!(steps(Tree::new(), 2), "c a R | c -a b -b F");
}

#[test]
fn a_switch_follows_a_number() {
    load_whole!("tests/xml/trees/control.xml", "a_switch_follows_a_number");
    assert_eq!(steps(Tree::new(), 3), "c R | -c a R | -a b R");
}

#[test]
fn run_once_is_skipped_afterwards() {
    load_whole!("tests/xml/trees/control.xml", "run_once_is_skipped_afterwards");
    assert_eq!(steps(Tree::new(), 2), "a S | b S");
}

#[test]
fn run_once_can_repeat_its_result() {
    load_whole!("tests/xml/trees/control.xml", "run_once_can_repeat_its_result");
    assert_eq!(steps(Tree::new(), 2), "a F | F");
}

#[test]
fn keep_running_until_failure() {
    load_whole!("tests/xml/trees/control.xml", "keep_running_until_failure");
    assert_eq!(steps(Tree::new(), 3), "a R | a R | a F");
}

#[test]
fn a_timeout_halts_its_child_without_another_tick() {
    load_whole!("tests/xml/trees/control.xml", "a_timeout_halts_its_child_without_another_tick");
    assert_eq!(steps(Tree::new(), 3), "a R | a R | -a F");
}

#[test]
fn a_timeout_of_zero_never_passes() {
    load_whole!("tests/xml/trees/control.xml", "a_timeout_of_zero_never_passes");
    assert_eq!(steps(Tree::new(), 3), "a R | a R | a S");
}

#[test]
fn a_timeout_waits_for_a_child_that_holds() {
    load_whole!("tests/xml/trees/control.xml", "a_timeout_waits_for_a_child_that_holds");
    assert_eq!(steps(Tree::new(), 3), "a R | a R | a -a F");
}

#[test]
fn a_delay_and_a_sleep_take_their_time() {
    load_whole!("tests/xml/trees/control.xml", "a_delay_and_a_sleep_take_their_time");
    assert_eq!(steps(Tree::new(), 4), "R | R | a R | b S");
}

#[test]
fn a_precondition_is_checked_only_on_entry() {
    load_whole!("tests/xml/trees/control.xml", "a_precondition_is_checked_only_on_entry");
    assert_eq!(steps(Tree::new(), 3), "a R | a S | F");
}

#[test]
fn a_loop_takes_an_item_a_tick() {
    load_whole!("tests/xml/trees/control.xml", "a_loop_takes_an_item_a_tick");
    assert_eq!(steps(Tree::new(), 4), "1 R | 2 R | F | 1 R");
}

#[test]
fn an_update_is_seen_once() {
    load_whole!("tests/xml/trees/control.xml", "an_update_is_seen_once");
    assert_eq!(steps(Tree::new(), 2), "a S | F");
}

#[test]
fn wait_value_update_runs_until_there_is_one() {
    load_whole!("tests/xml/trees/control.xml", "wait_value_update_runs_until_there_is_one");
    assert_eq!(steps(Tree::new(), 3), "b R | b R | a S");
}

#[test]
fn while_halts_its_node_and_skips_it() {
    load_whole!("tests/xml/trees/control.xml", "while_halts_its_node_and_skips_it");
    assert_eq!(steps(Tree::new(), 2), "a b R | -a halted S");
}

#[test]
fn while_waits_for_a_node_that_holds() {
    load_whole!("tests/xml/trees/control.xml", "while_waits_for_a_node_that_holds");
    assert_eq!(steps(Tree::new(), 3), "a b R | a R | a -a S");
}

#[test]
fn a_result_that_an_attribute_forces_has_its_scripts() {
    load_whole!("tests/xml/trees/control.xml", "a_result_that_an_attribute_forces_has_its_scripts");
    assert_eq!(steps(Tree::new(), 1), "onetwo S");
}

#[test]
fn a_skip_crosses_a_subtree() {
    load_whole!("tests/xml/trees/control.xml", "a_skip_crosses_a_subtree");
    assert_eq!(steps(Tree::new(), 1), "a S");
}

#[derive(XmlNode, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
struct Census {
    #[input]
    label: String,
    #[output]
    count: Option<u32>,
    runs: u32,
}

impl Control<World> for Census {
    fn tick(&mut self, world: &mut World, children: &mut impl Children<World>) -> Status {
        for child in 0..children.len() {
            assert_eq!(children.tick(child, world), Status::Success);
            if children.was_skipped(child) {
                world.log.push(format!("{}{child}", self.label));
            }
        }
        self.runs += 1;
        self.count = Some(self.runs);
        Status::Success
    }
}

#[test]
fn a_control_has_ports_is_kept_and_can_ask_which_children_were_skipped() {
    load_whole!("tests/xml/trees/control.xml", "own_control");
    let (mut world, mut tree) = (World::default(), Tree::new());
    assert_eq!(world.step(&mut tree), "skipped0 a skipped2 S");
    world.step(&mut tree);
    assert_eq!(tree.keys.count.get(), Some(&2));
}

#[test]
fn nav2s_nodes_take_their_ports() {
    load_whole!("tests/xml/trees/control.xml", "recovery");
    assert_eq!(steps(Tree::new(), 1), "a b a c a b a F");
}

#[derive(XmlNode)]
struct Relay {
    #[output]
    to: Option<i32>,
    #[input]
    from: Option<i32>,
    #[inout]
    count: Option<i32>,
}

impl Control<World> for Relay {
    fn tick(&mut self, world: &mut World, child: &mut impl Children<World>) -> Status {
        (self.to, self.count) = (Some(4), Some(2));
        child.exchange(self);
        let status = child.tick(0, world);
        child.exchange(self);
        world.log.push(format!("{:?} {:?}", self.from, self.count));
        status
    }

    fn end(&mut self, _: &mut World, _: pleach::End) {
        self.to = Some(0);
    }
}

#[test]
fn a_control_exchanges_values_with_its_child_and_they_are_recorded() {
    crate::stage::load!("tests/xml/trees/control.xml", "exchange");
    let (mut world, mut recorder) = (World::default(), pleach::observe::Recorder::default());
    assert_eq!(Tree::new().tick_observed(&mut world, &mut recorder), Status::Success);
    assert_eq!(world.take(), "Some(5) Some(20)");

    let trace = recorder.trace();
    let orders = trace.tick(1).unwrap().values().filter(|it| it.1 == "{order}");
    assert_eq!(Vec::from_iter(orders.map(|it| it.2)), ["4", "0"]);
}
