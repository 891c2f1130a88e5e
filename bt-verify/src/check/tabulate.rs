//! Exploring each part alone, the innermost first.

use std::ops::ControlFlow;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::bisimulation::minimize;
use super::explorer::Explorer;
use super::simulation::{prune, weaken};
use super::table::{Bound, Detail, Move, REQUESTS, Row, Table, bytes_of, fits};
use crate::limits::Limit;
use crate::link::PartId;
use crate::stage::StateId;

/// The root is left to the search itself, which may stop early, and a part that is handed children
/// means nothing without them. Nor does one that touches keys which live outside it.
pub fn tabulate(explorer: &Explorer<'_>) -> Result<(), Limit> {
    let setting = explorer.setting;
    // For each part, the outermost node within which its keys live. `None` is outside them all.
    let mut homes = vec![None; setting.layout.parts.len()];
    for (id, part) in setting.layout.parts.iter().enumerate().rev() {
        let mut remembers = setting.trace_memories(id);
        let own = part.nodes().filter_map(|node| setting.plan.touching.get(&node));
        let own = own.map(|home| home.filter(|_| setting.tabulates_pipelines));
        let below = part.links.iter().flatten().map(|&link| homes[link]);
        homes[id] = own.chain(below).fold(Some(part.first), Option::min);
        if setting.reduces && id > 0 && !part.takes_children() && homes[id] == Some(part.first) {
            let table = table_of(explorer, id)?;
            remembers = table.remembers();
            setting.tables[id].get_or_init(|| table);
        }
        setting.remembers[id].set(remembers);
    }
    Ok(())
}

fn table_of(explorer: &Explorer<'_>, part: PartId) -> Result<Table, Limit> {
    let (budget, detail) = (explorer.setting.budget, explorer.setting.detail);
    let bounds: &[_] =
        if detail == Detail::Bounds { &[Bound::Upper, Bound::Lower] } else { &[Bound::Upper] };
    let mut states = Vec::<Row>::new();
    for &bound in bounds {
        explorer.bound.set(bound);
        let mut next = 0;
        while next < explorer.stage.states_of(part) {
            let posture = explorer.stage.posture(part, next as StateId);
            let moves = moves_from(explorer, part, next as StateId)?;
            budget.take(0, size_of_val(&moves[..]));
            if next == states.len() {
                budget.take(0, size_of::<Row>());
                states.push(Row { posture, moves: Vec::new() });
            }
            states[next].moves.extend(moves);
            next += 1;
        }
    }
    explorer.bound.set(Bound::Upper);

    // The signatures are a copy of the moves.
    budget.take(0, bytes_of(&states));
    let (mut rows, classes) = minimize(&states, budget)?;
    budget.give_back(2 * bytes_of(&states));
    match detail {
        Detail::Runs => prune(&mut rows, budget)?,
        Detail::States => {}
        Detail::Bounds => weaken(&mut rows, budget)?,
    }
    let table = Table::new(&rows, classes);
    budget.take(0, table.bytes());
    Ok(table)
}

fn moves_from(explorer: &Explorer<'_>, part: PartId, from: StateId) -> Result<Vec<Move>, Limit> {
    let posture = explorer.stage.posture(part, from);
    let placed = &explorer.setting.layout.parts[part];
    let mut moves = IndexSet::<Move, FxBuildHasher>::default();
    for request in REQUESTS.into_iter().filter(|&request| fits(request, posture, placed)) {
        explorer.each_move(part, from, request, |found| {
            moves.insert(found);
            ControlFlow::<()>::Continue(())
        })?;
    }
    Ok(moves.into_iter().collect())
}
