//! Syntax to a plan. All that a node means is decided here, in `nodes`.

mod builder;
mod dispatch;
mod drawing;
mod lane;
mod lane_functions;
mod layout;
mod names;
mod nodes;
mod numbered;
mod outline;
mod scope;
mod site;
mod slots;
mod splice;
mod stopping;
mod uses;
mod values;

use self::builder::Builder;
use self::numbered::Numbered;
pub use self::uses::analyse;
use crate::plan::Plan;
use crate::syntax::Tree;

pub fn lower(tree: &Tree) -> Plan<'_> {
    let root = Numbered::new(&tree.root);
    let mut builder = Builder::new(tree);
    builder.root(&root);

    let Builder { mut plan, side_by_side, .. } = builder;
    plan.drawing = drawing::drawing(tree);
    slots::allocate(&mut plan, &root, &side_by_side);
    splice::splice(&mut plan);
    analyse(&mut plan);
    plan
}
