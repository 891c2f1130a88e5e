//! Joining the states of a part that cannot be told apart.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::budget::Budget;
use super::table::{Move, Row};
use crate::limits::Limit;
use crate::stage::StateId;

/// Joins the states that are bisimilar: each can match every move of the other, for ever. Gives a row
/// for each class, and the class of each state.
pub fn minimize(states: &[Row], budget: &Budget) -> Result<(Vec<Row>, Vec<StateId>), Limit> {
    let (mut classes, mut count) = numbered(states.iter().map(|state| state.posture));
    loop {
        budget.check()?;
        let signatures = states.iter().zip(&classes).map(|(state, &class)| {
            let mut moves = Vec::from_iter(between(&classes, state));
            moves.sort_unstable();
            moves.dedup();
            (class, moves)
        });
        let (finer, finer_count) = numbered(signatures);
        if finer_count == count {
            break;
        }
        (classes, count) = (finer, finer_count);
    }

    let mut rows = Vec::new();
    for (state, &class) in states.iter().zip(&classes) {
        if class as usize == rows.len() {
            let moves = IndexSet::<_, FxBuildHasher>::from_iter(between(&classes, state));
            rows.push(Row { posture: state.posture, moves: moves.into_iter().collect() });
        }
    }
    Ok((rows, classes))
}

fn between(classes: &[StateId], state: &Row) -> impl Iterator<Item = Move> {
    state.moves.iter().map(|it| Move { to: classes[it.to as usize], ..*it })
}

/// Gives equal keys the same number, counting up from 0, and says how many there are.
fn numbered<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> (Vec<StateId>, usize) {
    let mut known = IndexSet::with_hasher(FxBuildHasher);
    (keys.map(|key| known.insert_full(key).0 as StateId).collect(), known.len())
}
