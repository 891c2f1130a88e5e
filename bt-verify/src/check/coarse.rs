//! A part that the rule cannot see, known only by its posture.
//!
//! A table counts the ticks that its part still needs, so lanes side by side multiply. Few rules hang
//! on that. Here all rows with one posture are one, which may make the moves of any and can surely make
//! those of all. So a search that finds nothing has proved the rule, and one that finds something has
//! shown nothing.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::monitor::Effect;
use super::table::{Bound, Move, Row};

/// The first row of each posture stands for the others, which are left without moves. `None` if the
/// rule sees the part, or if nothing would be gained.
pub fn coarsen(rows: &[Row]) -> Option<Vec<Row>> {
    let mut firsts = FxHashMap::default();
    let stand_ins =
        Vec::from_iter((0..).zip(rows).map(|(id, row)| *firsts.entry(row.posture).or_insert(id)));
    let is_seen = rows.iter().flat_map(|row| &row.moves).any(|it| it.label.effect != Effect::NONE);
    if is_seen || firsts.len() == rows.len() {
        return None;
    }

    let mut joined = vec![IndexSet::<Move, FxBuildHasher>::default(); rows.len()];
    for (id, (row, &stand_in)) in (0..).zip(rows.iter().zip(&stand_ins)) {
        let to_stand_in = |it: &Move| Move { to: stand_ins[it.to as usize], ..*it };
        let (moves, joined) = (row.moves.iter().map(to_stand_in), &mut joined[stand_in as usize]);
        let own = FxHashSet::from_iter(moves.clone());
        joined.retain(|it| it.label.bound == Bound::Upper || own.contains(it));
        joined.extend(moves.filter(|it| it.label.bound == Bound::Upper || stand_in == id));
    }
    let rows = rows.iter().zip(joined).map(|(row, moves)| {
        let mut moves = Vec::from_iter(moves);
        moves.sort_unstable();
        Row { posture: row.posture, moves }
    });
    Some(rows.collect())
}
