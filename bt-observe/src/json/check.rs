//! What viewers take on trust, and a file must therefore prove.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::mark::{CauseKind, Mark};
use crate::{Tick, TracedNode};

/// The page counts in JavaScript's numbers, which are exact up to here.
const LAST_TICK: u64 = (1 << 53) - 1;

pub(crate) fn check_order(nodes: &[TracedNode]) -> Result<(), String> {
    let mut path = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let parent = node.parent.map(|parent| parent.index());
        while path.pop_if(|&mut ancestor| Some(ancestor) != parent).is_some() {}
        let in_place = if index == 0 { parent.is_none() } else { !path.is_empty() };
        if !in_place {
            return Err(format!("the parent of node {index} does not fit one tree, depth first"));
        }
        path.push(index);
    }
    Ok(())
}

/// `previous` is the number of the tick before, or 0.
pub(super) fn check_tick(tick: &Tick, previous: u64, node_count: usize) -> Result<(), String> {
    let number = tick.number();
    check_number(number)?;
    if number <= previous {
        return Err(format!("tick {number} comes after tick {previous}"));
    }
    let in_events = tick.events().iter().map(|&(node, event)| [Some(node), Mark::of(event).1]);
    let in_details = tick.details().map(|detail| detail.node);
    let in_causes = tick.decisions().filter_map(|decision| CauseKind::of(decision.cause).1);
    let mut indices =
        in_events.flatten().flatten().chain(in_details).chain(in_causes).map(|node| node.index());
    match indices.find(|&index| index >= node_count) {
        Some(index) => {
            Err(format!("tick {number} names node {index}, but there are {node_count} nodes"))
        }
        None => Ok(()),
    }
}

pub(crate) fn check_number(number: u64) -> Result<(), String> {
    match number {
        1..=LAST_TICK => Ok(()),
        _ => Err(format!("ticks must be numbered from 1 to {LAST_TICK}, but one is {number}")),
    }
}
