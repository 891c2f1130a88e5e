//! Which row of a mission's machine is which node of a save.

use std::collections::{BTreeMap, HashMap};

use pleach_machine::machine::{StateId, VariableId};
use pleach_machine::tree::Row;
use pleach_save::private::{Layout, Node, Purpose};

use super::layout::layout;
use crate::Borrows;
use crate::link::shape::Used;
use crate::mission::Plan;

/// What a save has of the user's values.
#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    Whole,
    /// Only where each lies. A compiled tree is then one value, and has no nodes.
    Numbers,
}

pub struct Map {
    pub layout: &'static Layout,
    /// By row.
    nodes: Vec<Node>,
    /// By row, each with what a save knows it by.
    pub variables: Vec<Vec<(Purpose, VariableId)>>,
    /// By row and phase.
    states: BTreeMap<Row, Vec<(&'static str, StateId)>>,
    /// The slots of the keys of each `SubTree`, and of the root.
    pub keys: HashMap<Option<Row>, HashMap<&'static str, usize>>,
}

impl<F: Borrows> Plan<F> {
    pub fn map(&self, values: Values) -> &Map {
        self.maps[values as usize].get_or_init(|| Map::new(self, values))
    }

    /// The row that a node has in its own `BehaviorTree`.
    pub fn own_row(&self, row: Row) -> Row {
        self.nodes[usize::from(row)].origin.1
    }

    pub fn user(&self, row: Row) -> Option<Row> {
        self.nodes[usize::from(row)].user
    }

    /// That of the compiled tree at a row, if a save has its nodes.
    pub fn compiled_layout(&self, row: Row, values: Values) -> Option<&'static Layout> {
        let (definition, own) = self.nodes[usize::from(row)].origin;
        let uses = &self.definitions[definition].uses;
        match uses[uses.binary_search_by_key(&own, |it| it.0).ok()?].1 {
            Used::Compiled(tree) if values == Values::Whole => tree.layout,
            Used::Compiled(_) | Used::Definition(_) => None,
        }
    }
}

impl Map {
    fn new<F: Borrows>(plan: &Plan<F>, values: Values) -> Self {
        let machine = plan.program.machine();
        let mut variables = vec![Vec::new(); plan.nodes.len()];
        for (id, variable) in machine.variables.iter() {
            let purpose = Purpose::named(variable.usage.purpose());
            variables[usize::from(variable.node())].extend(purpose.map(|it| (it, id)));
        }
        let mut states = BTreeMap::<_, Vec<_>>::new();
        for (lane, it) in machine.lanes.iter() {
            for (index, state) in it.states.iter().enumerate().skip(1) {
                states.entry(state.node).or_default().push((state.phase, StateId { lane, index }));
            }
        }
        let mut keys = HashMap::<_, HashMap<_, _>>::new();
        for (slot, key) in plan.keys.iter().enumerate() {
            keys.entry(key.user).or_default().insert(key.name, slot);
        }
        let (layout, mut next) = (layout(plan, values), 0);
        let nodes = plan.tree.rows(0).filter_map(|row| {
            let node = layout.node(next);
            next +=
                1 + plan.compiled_layout(row, values).map_or(0, |it| it.shape.node_count() as u32);
            node
        });
        Self { layout, nodes: nodes.collect(), variables, states, keys }
    }

    pub fn node(&self, row: Row) -> Node {
        self.nodes[usize::from(row)]
    }

    /// That of the node, or of the compiled tree in which it lies.
    pub fn row(&self, number: u32) -> Row {
        (self.nodes.partition_point(|node| node.number() <= number) - 1) as Row
    }

    pub fn state(&self, row: Row, phase: &str) -> Option<StateId> {
        self.states.get(&row)?.iter().find(|it| it.0 == phase).map(|it| it.1)
    }

    pub fn variable(&self, row: Row, purpose: Purpose) -> Option<VariableId> {
        self.variables[usize::from(row)].iter().find(|it| it.0 == purpose).map(|it| it.1)
    }
}
