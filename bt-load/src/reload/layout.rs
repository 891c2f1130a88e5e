//! A mission as matching takes it: one flat tree, whose nodes have the numbers of the machine's rows.

use std::collections::BTreeSet;

use pleach_machine::machine::{Content, Usage};
use pleach_machine::spelling::{Omit, digits, element, fnv};
use pleach_machine::tree::{self, Op, Row};
use pleach_save::private::{Facts, Layout, Order, Positions};

use crate::intern::{self, Interner};
use crate::link::shape::Part;
use crate::mission::{Own, Plan};

pub fn layout<C: ?Sized>(plan: &Plan<C>) -> &'static Layout {
    static LAYOUTS: Interner<(usize, &str), &Layout> = Interner::new();

    let (tree, machine) = (&plan.tree, plan.program.machine());
    let lines = tree.rows(0).map(|row| *plan.line(row)).collect();
    let shape =
        Part { name: plan.shape.name(), file: "", tree: tree.clone(), lines, uses: Vec::new() }
            .shape(&[], &[]);
    let counting = machine.variables.values().filter(|it| {
        matches!(it.usage, Usage::Attempts(_) | Usage::Round | Usage::Rounds(_) | Usage::Deadline)
    });
    let mut outline = String::new();
    identify(plan, &counting.map(|it| it.node()).collect(), 0, &mut outline);

    let identity = (std::ptr::from_ref(shape).addr(), intern::text(&outline));
    LAYOUTS.get(&identity, || {
        let states = machine.lanes.values().flat_map(|lane| &lane.states);
        let holders = BTreeSet::from_iter(
            states
                .filter(
                    |it| matches!(&it.content, Content::Holder { lanes, .. } if lanes.len() == 1),
                )
                .map(|it| it.node),
        );
        let facts = tree.rows(0).filter_map(|row| {
            let (order, positions) = match tree.op(row).order() {
                tree::Order::SideBySide => (Order::Parallel, Positions::Free),
                tree::Order::Choice => (Order::Unordered, Positions::Free),
                tree::Order::Lent => (Order::Unordered, Positions::All),
                _ if holders.contains(&row) => (Order::Sequential, Positions::Running),
                _ => return None,
            };
            Some(Facts { row, order, positions, ..Facts::PLAIN })
        });
        let (facts, digest) = (intern::leak(facts.collect()), fnv(outline.bytes()));
        let layout = Layout {
            shape,
            links: &[],
            outline: identity.1,
            digest,
            has_places: false,
            facts,
            locals: &[],
        };
        (identity, &*Box::leak(Box::new(layout)))
    })
}

/// Writes a node's kind, the texts that it has, each after its sign, and its children in brackets.
fn identify<C: ?Sized>(plan: &Plan<C>, counting: &BTreeSet<Row>, row: Row, to: &mut String) {
    let (line, op, has_children) =
        (plan.line(row), plan.tree.op(row), plan.tree.rows(row).len() > 1);
    let is_leaf = !has_children || matches!(op, Op::InlinedUse { .. });
    let [source, without_numbers, without_literals] =
        [Omit::Nothing, Omit::Numbers, Omit::Literals]
            .map(|omit| element(line.uncut.unwrap_or(line.source()), omit));
    let is_own = matches!(plan.nodes[usize::from(row)].own, Own::Part(_));
    let texts = [
        (if is_leaf { '=' } else { ':' }, 5, (is_leaf || source != line.kind).then_some(&*source)),
        ('#', 5, line.label()),
        ('+', 3, (is_leaf && without_numbers != source).then_some(&without_numbers)),
        ('*', 3, (is_leaf && without_literals != without_numbers).then_some(&without_literals)),
        ('&', 3, source.split(' ').next().filter(|_| is_own)),
    ];
    digits(line.kind.bytes(), 3, to);
    for (sign, count, text) in texts {
        if let Some(text) = text {
            to.push(sign);
            digits(text.bytes(), count, to);
        }
    }
    if !is_leaf && !op.has_lanes() && !counting.contains(&row) {
        to.push('.');
    }
    if has_children {
        to.push('(');
        plan.tree.children(row).for_each(|child| identify(plan, counting, child, to));
        to.push(')');
    }
}
