//! Using that one row of a table *simulates* another: it can match each of its moves, for ever.

use std::mem;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::budget::Budget;
use super::table::{Bound, Label, Move, Row};
use crate::limits::Limit;
use crate::stage::StateId;

/// The most rows, times their moves, that are worth comparing in pairs.
const MOST_COMPARED: usize = 1 << 24;

/// Leaves out each move that has the label of one to a stronger row. That keeps every series of
/// labels, but not every state: a lane that could dawdle or hurry now only hurries.
pub fn prune(rows: &mut [Row], budget: &Budget) -> Result<(), Limit> {
    if let Some(simulation) = Simulation::of(rows, Bound::Upper, budget)? {
        simulation.prune(rows);
    }
    Ok(())
}

/// Has a weakest row stand in for each that simulates it, with the upper moves of them all. If the
/// tree can finish from there by lower moves, it can from each state that the row stands for.
pub fn weaken(rows: &mut [Row], budget: &Budget) -> Result<(), Limit> {
    let Some(simulation) = Simulation::of(rows, Bound::Lower, budget)? else { return Ok(()) };
    simulation.prune(rows);

    let is_upper = |it: &Move| it.label.bound == Bound::Upper;
    let reached = Vec::from_iter(
        (0..).zip(&*rows).filter(|(_, row)| row.moves.iter().any(is_upper)).map(|it| it.0),
    );
    let is_weakest = |&row: &StateId| {
        reached.iter().all(|&other| !simulation.covers(row, other) || simulation.covers(other, row))
    };
    let weakest = Vec::from_iter(reached.iter().copied().filter(is_weakest));
    let stand_in = |row: StateId| {
        let weaker = weakest.iter().copied().find(|&weak| simulation.covers(row, weak));
        // Forgetting leads to the first row, which so has to stay.
        weaker.filter(|_| row > 0).unwrap_or(row)
    };
    let stand_ins = Vec::from_iter((0..rows.len() as StateId).map(stand_in));

    let mut gathered = vec![Vec::new(); rows.len()];
    for (row, &stand_in) in rows.iter_mut().zip(&stand_ins) {
        let moves = row.moves.extract_if(.., |it| is_upper(it));
        gathered[stand_in as usize]
            .extend(moves.map(|it| Move { to: stand_ins[it.to as usize], ..it }));
    }
    for (row, moves) in rows.iter_mut().zip(gathered) {
        row.moves.extend(moves);
        row.moves.sort_unstable();
        row.moves.dedup();
    }
    Ok(())
}

struct Simulation {
    /// The moves that it goes by.
    bound: Bound,
    count: usize,
    /// For each row, whether each other simulates it.
    pairs: Vec<bool>,
}

impl Simulation {
    /// `None` where it would cost more than it can save.
    fn of(rows: &[Row], bound: Bound, budget: &Budget) -> Result<Option<Self>, Limit> {
        let (count, moves) = (rows.len(), rows.iter().map(|row| row.moves.len()).sum::<usize>());
        if count.saturating_mul(moves) > MOST_COMPARED {
            return Ok(None);
        }
        let mut by_label = IndexMap::<Label, Vec<(usize, StateId)>, FxBuildHasher>::default();
        let mut makers = IndexMap::<Move, Vec<usize>, FxBuildHasher>::default();
        for (from, row) in rows.iter().enumerate() {
            for &it in row.moves.iter().filter(|it| it.label.bound == bound) {
                by_label.entry(it.label).or_default().push((from, it.to));
                makers.entry(it).or_default().push(from);
            }
        }

        let alike =
            rows.iter().flat_map(|one| rows.iter().map(|other| one.posture == other.posture));
        let mut simulation = Self { bound, count, pairs: alike.collect() };
        let mut has_changed = true;
        while mem::take(&mut has_changed) {
            budget.check()?;
            for (wanted, makers) in makers.iter().rev() {
                let mut can_match = vec![false; count];
                for &(from, to) in &by_label[&wanted.label] {
                    can_match[from] |= simulation.covers(to, wanted.to);
                }
                for &maker in makers {
                    for (covers, can_match) in
                        simulation.pairs[maker * count..].iter_mut().zip(&can_match)
                    {
                        has_changed |= *covers && !can_match;
                        *covers &= can_match;
                    }
                }
            }
        }
        Ok(Some(simulation))
    }

    fn covers(&self, stronger: StateId, weaker: StateId) -> bool {
        self.pairs[weaker as usize * self.count + stronger as usize]
    }

    fn prune(&self, rows: &mut [Row]) {
        // Of two that simulate each other, the first stays.
        let outranks =
            |one, other| self.covers(one, other) && (one < other || !self.covers(other, one));
        for row in rows {
            let all = row.moves.clone();
            let is_needed =
                |it: &Move| !all.iter().any(|by| by.label == it.label && outranks(by.to, it.to));
            row.moves.retain(|it| it.label.bound != self.bound || is_needed(it));
        }
    }
}
