//! What saving must know of a machine. The compiler prints it as a constant, and a program that loads a
//! mission builds the same while it runs, so a save passes between the two.
//!
//! `pleach-save`'s `layout` describes each field. Saved trees hold the outline and the names of the
//! purposes, so those never change.

mod facts;
mod locals;
mod outline;

pub use self::facts::{Facts, Order, Positions};
pub use self::locals::{Keeper, Local};
pub use self::outline::Written;
use crate::machine::{Content, Machine, VariableId};
use crate::tree::Tree;

/// A subtree that is inlined is described as the `use` that it stands for.
pub struct Survey<'a> {
    tree: &'a Tree,
    machine: &'a Machine,
    /// By row.
    variables: Vec<Vec<VariableId>>,
    /// By row, that of the node's state which has lanes or a subtree.
    contents: Vec<Option<&'a Content>>,
}

impl<'a> Survey<'a> {
    pub fn new(tree: &'a Tree, machine: &'a Machine) -> Self {
        let mut variables = vec![Vec::new(); tree.nodes.len()];
        for (id, variable) in machine.variables.iter() {
            variables[usize::from(variable.node())].push(id);
        }
        let mut contents = vec![None; tree.nodes.len()];
        for state in machine.lanes.values().flat_map(|lane| &lane.states) {
            if !state.content.lanes().is_empty() || matches!(state.content, Content::Subtree(_)) {
                contents[usize::from(state.node)] = Some(&state.content);
            }
        }
        Self { tree, machine, variables, contents }
    }
}
