//! A tree's machine, with the user's Rust that it names and the room that its variables get.

mod inlining;
mod numbered;
mod slots;

use pleach_machine::machine::{Machine, Table, VariableId};
use pleach_machine::tree::Expr;
use pleach_machine::{Inlined, Options, lower};

pub use self::numbered::Numbered;
pub use self::slots::{Slot, SlotId, Storage};
use crate::syntax::{Body, Expression, Header, Keyed, Node, Op, Role, Row, Trait, Tree};

pub struct Plan<'t> {
    pub header: &'t Header,
    pub keyed: Option<&'t Keyed>,
    /// The tree as it is written.
    pub own: &'t Numbered<'t>,
    /// All the trees of the macro call.
    trees: &'t [Numbered<'t>],
    /// The machine's rows.
    pub inlined: Inlined,
    pub options: Options,
    pub machine: Machine,
    pub slots: Table<Slot, SlotId>,
    pub slot_of: Table<SlotId, VariableId>,
}

pub fn number(trees: &[Tree]) -> Vec<Numbered<'_>> {
    trees.iter().map(Numbered::new).collect()
}

/// Nothing is inlined into a tree that `is_faulty`, so that each mistake is reported once.
pub fn plan<'t>(trees: &'t [Numbered<'t>], is_faulty: bool) -> impl Iterator<Item = Plan<'t>> {
    trees.iter().zip(inlining::inline_all(trees, !is_faulty)).map(move |(own, inlined)| {
        let (header, keyed, options) =
            (&own.syntax.header, own.syntax.keyed.as_ref(), options(&own.syntax.header));
        let (machine, slots, slot_of) = Default::default();
        let mut plan =
            Plan { header, keyed, own, trees, inlined, options, machine, slots, slot_of };
        // A save may stand at a `do` that has since become a statement.
        for row in (0..plan.inlined.tree.next_row()).filter(|_| !options.is_saved) {
            if plan.is_statement(row) {
                plan.inlined.tree.nodes[usize::from(row)].op = Op::Statement;
            }
        }
        plan.machine = lower(&plan.inlined.tree, options);
        (plan.slots, plan.slot_of) = slots::allocate(&plan.machine);
        plan
    })
}

fn options(header: &Header) -> Options {
    let derives = |name| {
        cfg!(feature = "serde") && header.attributes.derives.iter().any(|it| it.name == name)
    };
    let is_loaded = derives(Trait::Deserialize);
    Options {
        is_kept: true,
        is_saved: is_loaded || derives(Trait::Serialize),
        is_loaded,
        is_mission: false,
    }
}

impl<'t> Plan<'t> {
    /// The tree in which a row of the machine is written, and its row there.
    pub fn origin(&self, row: Row) -> (&'t Numbered<'t>, Row) {
        let origin = self.inlined.origins[usize::from(row)];
        (&self.trees[self.inlined.instances[origin.instance].tree], origin.row)
    }

    pub fn node(&self, row: Row) -> &'t Node {
        let (tree, row) = self.origin(row);
        tree.nodes[usize::from(row)]
    }

    pub fn expression(&self, Expr { node, role }: Expr) -> Option<&'t Expression> {
        self.node(node).code.expressions.get(&role)
    }

    /// Whether the node is a `do` that can only succeed.
    pub fn is_statement(&self, row: Row) -> bool {
        matches!(self.node(row).code.body(Role::Work), Some(Body::Statement(_)))
    }

    /// The machine's row for `own`, of the same tree in the same place of use as `row`.
    pub fn beside(&self, row: Row, own: Row) -> Row {
        self.inlined.instances[self.inlined.origins[usize::from(row)].instance].rows
            [usize::from(own)]
    }

    /// The `use` that has inlined the tree in which `row` is written.
    pub fn user(&self, row: Row) -> Option<Row> {
        self.inlined.instances[self.inlined.origins[usize::from(row)].instance].user
    }

    /// The trees that have a part in the machine.
    pub fn parts(&self) -> impl Iterator<Item = &'t Numbered<'t>> {
        self.inlined.instances.iter().map(|instance| &self.trees[instance.tree])
    }
}
