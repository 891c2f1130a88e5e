//! A syntax tree to a machine.

mod edges;
mod keepers;
mod layout;
mod slots;

use crate::machine::Machine;
use crate::syntax::Tree;

pub fn lower(tree: &Tree) -> Machine<'_> {
    let mut machine = layout::lay_out(tree);
    edges::connect(&mut machine);
    keepers::chain(&mut machine);
    slots::allocate(&mut machine);
    machine
}
