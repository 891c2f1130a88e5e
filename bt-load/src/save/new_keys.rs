//! A key that an edit has added or renamed, when the step that sets it has gone by.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

use pleach_machine::machine::Usage;
use pleach_machine::tree::{Op, Order, Outcome, Row};
use pleach_xml_reader::model::is_internal_key;

use super::reload::Moves;
use crate::Borrows;
use crate::access::Given;
use crate::mission::{Access, KeyPlan, Plan};
use crate::run::Memory;

/// Refuses a `new` tree that could come to a node which reads such a key.
pub fn check<F: Borrows>(
    old: &Plan<F>,
    given: &Given,
    moves: &Moves,
    (plan, new): (&Plan<F>, &Memory<F>),
) -> Result<(), String> {
    let known = BTreeSet::from_iter(old.keys.iter().map(|key| identity(old, key)));
    let moved = BTreeSet::from_iter(moves.keys.iter().map(|&(_, to)| to));
    let progress = Progress::new(plan, new);
    for (slot, key @ KeyPlan { name, user, .. }) in plan.keys.iter().enumerate() {
        let is_set = moved.contains(&slot)
            || plan.constant(slot).is_some()
            || (user.is_none() && given.aside.contains_key(name));
        let is_new = !is_set && !is_internal_key(name) && !known.contains(&identity(plan, key));
        if is_new && progress.misses(key) {
            return Err(format!("the key `{name}` is new, and the step that sets it has gone by"));
        }
    }
    Ok(())
}

/// Its name, and the ID of its subtree.
fn identity<F: Borrows>(plan: &Plan<F>, key: &KeyPlan) -> (&'static str, Option<&'static str>) {
    (key.name, key.user.map(|user| plan.nodes[usize::from(user)].id))
}

/// How far each node has come through its children.
struct Progress<'a, F: Borrows> {
    plan: &'a Plan<F>,
    active: BTreeSet<Row>,
    /// For a node that takes its children in turn or remembers them as done, the row before which they are.
    done_before: BTreeMap<Row, Row>,
}

impl<'a, F: Borrows> Progress<'a, F> {
    fn new(plan: &'a Plan<F>, memory: &Memory<F>) -> Self {
        let (state, machine, tree) = (memory.state(plan), plan.program.machine(), &plan.tree);
        let (mut active, mut done_before) = (BTreeSet::new(), BTreeMap::new());
        for (id, variable) in machine.variables.iter() {
            let node = variable.node();
            let next = match (variable.usage, state.get::<u32>(id)) {
                (Usage::Result, 1..) if matches!(tree.op(node), Op::Once { .. }) => {
                    Some(tree.rows(node).end)
                }
                (Usage::Next(_), position @ 1..) => tree.children(node).nth(position as usize),
                _ => None,
            };
            done_before.extend(next.map(|next| (node, next)));
        }
        for lane in machine.lanes.ids().filter(|&lane| !state.is_idle(lane)) {
            for (node, branch) in upward(plan, state.of(lane).node) {
                active.insert(node);
                if node != branch
                    && matches!(tree.op(node).order(), Order::InTurn(_) | Order::Phases)
                {
                    done_before.insert(node, branch);
                }
            }
        }
        Self { plan, active, done_before }
    }

    /// Whether this `branch` of the node is sure not to run before its later ones.
    fn is_done(&self, node: Row, branch: Row) -> bool {
        node != branch && self.done_before.get(&node).is_some_and(|&next| branch < next)
    }

    /// Whether it may have run already, where the node's `branch` is the node itself or a child.
    fn may_be_done(&self, node: Row, branch: Row) -> bool {
        let is_active = |row| self.active.contains(&row);
        match self.plan.tree.op(node).order() {
            _ if node == branch => false,
            Order::SideBySide | Order::Lent => is_active(node) && !is_active(branch),
            _ => self.is_done(node, branch),
        }
    }

    /// Whether a reader may run after a writer that has gone by, with no other writer sure to come between.
    fn misses(&self, key: &KeyPlan) -> bool {
        let rows = |access| key.uses.iter().filter(move |it| it.1 == access).map(|it| it.0);
        let (mut missed, mut to_come) = (BTreeSet::new(), BTreeMap::new());
        for writer in rows(Access::Writes) {
            // One that is active may have written for its own children.
            missed.extend(self.active.contains(&writer).then_some((writer, writer)));
            let path = upward(self.plan, writer);
            missed.extend(path.skip_while(|&(node, branch)| !self.may_be_done(node, branch)));
            if let Some((parent, _)) = upward(self.plan, writer).nth(1)
                && let Order::InTurn(Outcome::Success) | Order::Reactive(Outcome::Success) =
                    self.plan.tree.op(parent).order()
                && !self.is_done(parent, writer)
            {
                to_come.entry(parent).or_insert(writer);
            }
        }
        rows(Access::Reads).any(|reader| {
            upward(self.plan, reader)
                .take_while(|(node, branch)| to_come.get(node).is_none_or(|it| it >= branch))
                .filter(|&(node, branch)| !self.is_done(node, branch))
                .any(|(node, branch)| {
                    missed.range((node, 0)..=(node, Row::MAX)).any(|&(_, other)| other != branch)
                })
        })
    }
}

/// The node twice, and then each node above it with the child that leads there.
fn upward<F: Borrows>(plan: &Plan<F>, row: Row) -> impl Iterator<Item = (Row, Row)> {
    let machine = plan.program.machine();
    successors(Some((row, row)), |&(node, _)| (node > 0).then(|| (machine.node(node).parent, node)))
}
