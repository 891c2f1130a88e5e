//! A tree to a machine. All that a node means is decided here, in `nodes`.
//!
//! A node is lowered with a [`Site`](site::Site), which says where control goes with each of its
//! results. It adds the states, variables and functions that it needs, and hands back a
//! [`Lowered`](site::Lowered): how to enter it, and how to resume each of its states.

mod blocks;
mod functions;
mod lanes;
mod nodes;
mod places;
mod site;
mod splice;
mod stopping;
mod variables;

use self::nodes::Rules;
use self::places::Kept;
use crate::machine::{Keeper, Machine, Node};
use crate::tree::{Row, Tree};

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Whether a `use` of the tree may stand in a `Resumable`.
    pub is_kept: bool,
    pub is_saved: bool,
    pub is_loaded: bool,
    /// Whether it is a mission that is loaded while the program runs. Nobody reads its functions, and
    /// its loader gives running subtrees their constants, so that no tick has to.
    pub is_mission: bool,
}

struct Lowerer<'t> {
    tree: &'t Tree,
    options: Options,
    machine: Machine,
    /// One for each lane whose place is kept.
    kept: Vec<Kept>,
    rules: Rules,
}

pub fn lower(tree: &Tree, options: Options) -> Machine {
    let machine = Machine { nodes: nodes(tree), skips: tree.skips, ..Machine::default() };
    let mut lowerer = Lowerer { tree, options, machine, kept: Vec::new(), rules: Rules::default() };
    let keeper = options.is_kept.then_some(Keeper::User);
    let (_, root) = lowerer.lane(0, keeper, false, Lowerer::root);
    let mut machine = lowerer.machine;
    // An idle tree has no parameters or bindings.
    machine.readiness = root.readiness.filter(|_| !root.is_readiness_local);
    if !options.is_mission {
        splice::splice(&mut machine);
    }
    machine
}

fn nodes(tree: &Tree) -> Vec<Node> {
    let rows = 0..tree.next_row();
    let node = |row: Row| Node { parent: row, end: tree.rows(row).end, ..Node::default() };
    let mut nodes: Vec<_> = rows.clone().map(node).collect();
    for row in rows {
        tree.children(row).for_each(|child| nodes[usize::from(child)].parent = row);
    }
    nodes
}

impl Lowerer<'_> {
    fn facts(&mut self, row: Row) -> &mut Node {
        &mut self.machine.nodes[usize::from(row)]
    }
}
