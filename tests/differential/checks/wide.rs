//! The other checks mean little for a wide tree unless plays get to its far end.

use std::collections::BTreeSet;

use pleach::observe::Event;

use super::{PLAYS, for_all_with};
use crate::stage::Player;
use crate::trees::WIDE_SEEDS;

const NONE: [usize; 0] = [];

#[test]
fn the_plays_stop_and_start_children_all_along_the_wide_trees() {
    // Each tree's seed, with the places of the nodes in it.
    let [mut halted, mut halters] = [const { BTreeSet::new() }; 2];
    for_all_with(4 * PLAYS, |trial| {
        if !WIDE_SEEDS.contains(&trial.seed) {
            return Ok(());
        }
        let (mut model, mut world) = trial.interpreted();
        trial.each_round(|round| {
            model.play(round, &mut world);
            for &(id, event) in &model.record.events {
                if let Event::Halted { by } = event {
                    halted.insert((trial.seed, id.index()));
                    halters.extend(by.map(|by| (trial.seed, by.index())));
                }
            }
            Ok(())
        })
    });

    let [fallback, reactive] = WIDE_SEEDS;
    let quiet_stretches = |seen: &BTreeSet<_>, seed, nodes| {
        let is_quiet = |&at: &usize| seen.range((seed, at)..(seed, at + 32)).next().is_none();
        Vec::from_iter((0..nodes).step_by(32).filter(is_quiet))
    };
    assert_eq!(quiet_stretches(&halted, fallback, 318), NONE);
    assert_eq!(quiet_stretches(&halters, fallback, 208), NONE);
    assert_eq!(quiet_stretches(&halted, reactive, 128), NONE);
}
