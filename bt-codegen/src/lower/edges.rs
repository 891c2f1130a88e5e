//! Where control goes, worked out now so that sequences and fallbacks need no code.

use crate::machine::{Edge, Id, Machine, Next};
use crate::syntax::{Op, Outcome};

pub fn connect(machine: &mut Machine<'_>) {
    for id in (0..machine.nodes.len()).rev() {
        if let (Op::Chain(_) | Op::Loop | Op::Forever | Op::Map { .. }, Some(&first)) =
            (machine[id].op, machine[id].children.first())
        {
            machine.nodes[id].entry = machine[first].entry;
        }
    }
    for id in 0..machine.nodes.len() {
        if let Some(parent) = machine[id].parent.filter(|_| machine[id].scope != id) {
            machine.nodes[id].edges =
                Outcome::BOTH.map(|outcome| edge(machine, id, parent, outcome));
        }
    }
}

fn edge(machine: &Machine<'_>, id: Id, parent: Id, outcome: Outcome) -> Edge {
    let sibling = Some(machine[id].end).filter(|&next| next < machine[parent].end);
    let after = Some(Next::After(parent));
    let next = match machine[parent].op {
        Op::Chain(goes_on) if outcome == *goes_on => sibling.map(Next::Enter),
        Op::Loop if outcome == Outcome::Success => sibling.map(Next::Enter).or(after),
        Op::While(_) if outcome == Outcome::Success => after,
        Op::Counted { repeats, .. } if outcome == *repeats => after,
        Op::Map { success, failure } if outcome != *[success, failure][outcome as usize] => after,
        Op::Forever | Op::Cooldown(_) | Op::Once => after,
        _ => None,
    };
    next.map_or(machine[parent].edge(outcome), |next| Edge { top: id, next })
}
