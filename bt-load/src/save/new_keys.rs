//! A key that an edit has added or renamed, when the step that sets it has gone by.

use std::collections::BTreeSet;
use std::iter::successors;

use pleach_machine::tree::{Order, Row};

use crate::Borrows;
use crate::access::Given;
use crate::mission::{Access, KeyPlan, Plan};
use crate::run::Memory;

/// Refuses a `new` tree that would come to a node which needs such a key.
pub fn check<F: Borrows>(
    old: &Plan<F>,
    given: &Given,
    (plan, new): (&Plan<F>, &Memory<F>),
) -> Result<(), String> {
    let (state, lanes) = (new.state(plan), plan.program.machine().lanes.ids());
    let running = lanes.filter(|&lane| !state.is_idle(lane)).map(|lane| state.of(lane).node);
    let running = Vec::from_iter(running);
    let known = BTreeSet::from_iter(old.keys.iter().map(|key| key.name));
    for (slot, key @ KeyPlan { name, .. }) in plan.keys.iter().enumerate() {
        let is_new = !known.contains(name) && !given.aside.contains_key(name);
        if is_new
            && plan.constant(slot).is_none()
            && running.iter().any(|&it| misses(plan, key, it))
        {
            return Err(format!("the key `{name}` is new, and the step that sets it has gone by"));
        }
    }
    Ok(())
}

/// Whether the key is needed after the `running` node, and is written only by a step that it has followed.
fn misses<F: Borrows>(plan: &Plan<F>, key: &KeyPlan, running: Row) -> bool {
    let (machine, own) = (plan.program.machine(), plan.tree.rows(running));
    let has_gone_by = |writer: Row| {
        let mut upward = successors(Some(writer), |&it| (it > 0).then(|| machine.node(it).parent));
        let common = upward.find(|&it| plan.tree.rows(it).contains(&running));
        common
            .is_some_and(|it| matches!(plan.tree.op(it).order(), Order::InTurn(_)) && it != writer)
    };
    let (earlier, later) = key.uses.split_at(key.uses.partition_point(|it| it.0 < own.end));
    let mut writers = earlier.iter().filter(|it| it.1 == Access::Writes).map(|it| it.0).peekable();
    matches!(later, [(_, Access::Needs), ..])
        && writers.peek().is_some()
        && writers.all(|writer| writer < running && has_gone_by(writer))
}
