//! Which nodes are at work at each point.
//!
//! Chains that share their outer links keep the code for `wake` and for saving linear in the tree.

use crate::machine::{Id, Keeper, Machine, Stance};
use crate::syntax::Op;

pub fn chain(machine: &mut Machine<'_>) {
    visit(machine, 0, None);
}

fn visit(machine: &mut Machine<'_>, id: Id, outer: Option<usize>) {
    let op = machine[id].op;
    let own = if keeps(op) { link(machine, id, Stance::Above, outer) } else { outer };
    machine.nodes[id].keeper = own;

    let mut inner = own.filter(|_| !machine[id].op.has_lanes());
    for (index, child) in machine[id].children.clone().into_iter().enumerate() {
        visit(machine, child, inner);
        if machine[child].op.watches_lower() {
            inner = link(machine, child, Stance::Beside, inner);
        } else if let (Op::Reactive(_), 0) = (op, index) {
            inner = link(machine, id, Stance::Rechecking, inner);
        }
    }
}

fn keeps(op: &Op) -> bool {
    match op {
        Op::Guard(check) | Op::While(check) => check.watches(),
        Op::Counted { .. } | Op::Parallel(_) => true,
        op => matches!(op, Op::Timeout(_) | Op::Cooldown(_) | Op::Service { .. }),
    }
}

fn link(
    machine: &mut Machine<'_>,
    node: Id,
    stance: Stance,
    outer: Option<usize>,
) -> Option<usize> {
    machine.keepers.push(Keeper { node, stance, outer });
    Some(machine.keepers.len() - 1)
}
