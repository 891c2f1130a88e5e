use std::collections::BTreeSet;

use pleach::Status;
use pleach::observe::Event;

use super::{PLAYS, for_all, for_all_with, same};
use crate::stage::Player;

#[test]
fn compiled_trees_make_the_same_calls_and_give_the_same_results() {
    for_all_with(4 * PLAYS, |trial| {
        let (mut tree, mut world) = trial.compiled();
        let (mut model, mut model_world) = trial.interpreted();
        trial.each_round(|round| {
            let expected = model.play(round, &mut model_world);
            let is_running = expected.status == Some(Status::Running);
            same("the outcome", tree.play(round, &mut world), expected)?;
            same("is_running", tree.is_running(), is_running)?;
            same("holds", tree.as_action().holds(), model.holds())
        })
    });
}

/// Guards against a generator that stops reaching part of the language.
#[test]
#[cfg_attr(not(default_trees), ignore = "other seeds need not have everything")]
fn the_plays_enter_every_kind_and_halt_and_hold_each_that_can_be() {
    let [mut entered, mut halted, mut held] = [const { BTreeSet::new() }; 3];
    for_all(|trial| {
        let (mut model, mut world) = trial.interpreted();
        let nodes = model.nodes();
        let kinds: Vec<_> = nodes.iter().map(|(node, _)| node.kind.name()).collect();
        trial.each_round(|round| {
            model.play(round, &mut world);
            for (id, event) in &model.record.events {
                let seen = match event {
                    Event::Halted { .. } => &mut halted,
                    Event::Held { .. } => &mut held,
                    _ => &mut entered,
                };
                seen.insert(kinds[id.index()]);
            }
            Ok(())
        })
    });

    let (parents, leaves) = (34, 11);
    assert_eq!(entered.len(), parents + leaves, "{entered:?}");
    let never_halted = Vec::from_iter(entered.difference(&halted).copied());
    assert_eq!(never_halted, ["Failure", "If", "Success"]);
    assert_eq!(
        Vec::from_iter(halted.difference(&held).copied()),
        ["Do", "Rule", "Running", "Wait", "Yield"]
    );
}
