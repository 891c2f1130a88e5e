//! Numbering the nodes, and sorting them into regions and scopes.

use crate::machine::{Edge, Id, Machine, Next, Placed, Region};
use crate::syntax::{Check, Node, Op, Tree};

pub fn lay_out(tree: &Tree) -> Machine<'_> {
    let mut machine = Machine {
        tree,
        nodes: Vec::new(),
        regions: vec![region(0)],
        keepers: Vec::new(),
        slots: Vec::new(),
        rules: Vec::new(),
    };
    place(&mut machine, &tree.root, None);
    for rule in &tree.rules {
        let root = place(&mut machine, &rule.body, None);
        machine.rules.push(root);
    }
    machine
}

fn region(root: Id) -> Region {
    Region { root, points: Vec::new(), interrupters: Vec::new() }
}

fn place<'a>(machine: &mut Machine<'a>, node: &'a Node, parent: Option<Id>) -> Id {
    let id = machine.nodes.len();
    let mut placed = Placed {
        node,
        op: &node.op,
        parent,
        children: Vec::new(),
        end: id,
        row: 0,
        region: 0,
        scope: id,
        host: None,
        cooldown: None,
        entry: id,
        edges: [Edge { top: id, next: Next::Return }; 2],
        keeper: None,
        slots: Vec::new(),
    };
    if let Some(parent) = parent {
        inherit(machine, &mut placed, parent);
    }
    let region = &mut machine.regions[placed.region];
    region.points.extend(has_point(&node.op).then_some(id));
    region.interrupters.extend(interrupts(&node.op).then_some(id));
    machine.nodes.push(placed);

    let children = node.children.iter().map(|child| place(machine, child, Some(id))).collect();
    machine.nodes[id].children = children;
    machine.nodes[id].end = machine.nodes.len();
    id
}

fn inherit(machine: &mut Machine<'_>, placed: &mut Placed<'_>, parent: Id) {
    let id = machine.nodes.len();
    let above = &machine[parent];
    placed.row = above.row + (id - parent) as u16;
    placed.host = if let Op::Custom(_) = above.op { Some(parent) } else { above.host };
    if above.op.has_lanes() {
        placed.region = machine.regions.len();
        machine.regions.push(region(id));
        return;
    }
    placed.region = above.region;
    placed.cooldown = if let Op::Cooldown(_) = above.op { Some(parent) } else { above.cooldown };
    // These two have more to do when a child is running.
    if !matches!(above.op, Op::Reactive(_) | Op::Timeout(_)) {
        placed.scope = above.scope;
    }
}

fn has_point(op: &Op) -> bool {
    match op {
        Op::Do(_) | Op::Run(_) | Op::Use(_) | Op::Running | Op::Wait(_) | Op::Logic => true,
        Op::Parallel(_) | Op::Custom(_) => true,
        // Between two repetitions.
        Op::Loop | Op::Counted { .. } | Op::Forever | Op::While(_) => true,
        Op::Condition(_) | Op::Constant(_) | Op::Rule(_) | Op::Word(_) | Op::Decide(_) => false,
        Op::Chain(_) | Op::Reactive(_) | Op::Match { .. } | Op::Random { .. } => false,
        Op::Map { .. } | Op::Guard(_) | Op::Timeout(_) | Op::Cooldown(_) => false,
        Op::Once | Op::Service { .. } => false,
    }
}

fn interrupts(op: &Op) -> bool {
    matches!(op, Op::Timeout(_)) || op.check().is_some_and(Check::watches)
}
