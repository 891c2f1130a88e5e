//! The layouts that the compiler would give a mission's trees. Each `SubTree` has one of its own, since
//! what its nodes keep depends on where it stands.

use std::collections::BTreeMap;
use std::{iter, ptr};

use pleach_machine::saving::{self, Survey, Written};
use pleach_machine::spelling::{Omit, element, listed};
use pleach_machine::tree::{Op, Row};
use pleach_runtime::shape::Shape;
use pleach_save::private::{Facts, Keeper, Layout, Link, Local, Order, Positions, Purpose};

use super::map::Values;
use crate::Borrows;
use crate::intern::{self, Interner};
use crate::link::shape::Used;
use crate::mission::{Own, Plan};

pub fn layout<F: Borrows>(plan: &Plan<F>, values: Values) -> &'static Layout {
    let mut shapes = Vec::<&Shape>::new();
    for definition in &plan.definitions {
        let links = definition.uses.iter().filter_map(|&(row, used)| match used {
            Used::Definition(index) => Some((row, shapes[index])),
            Used::Compiled(tree) => (values == Values::Whole).then_some((row, tree.shape)),
        });
        shapes.push(definition.shape(&Vec::from_iter(links), &[]));
    }
    let mut instances = BTreeMap::<_, Vec<_>>::new();
    plan.tree.rows(0).for_each(|row| instances.entry(plan.user(row)).or_default().push(row));

    // A subtree comes after its user.
    let (survey, mut layouts) = (Survey::new(&plan.tree, plan.program.machine()), BTreeMap::new());
    for (user, rows) in instances.into_iter().rev() {
        let links = rows.iter().filter_map(|&row| {
            Some((
                plan.own_row(row),
                layouts.get(&Some(row)).copied().or_else(|| plan.compiled_layout(row, values))?,
            ))
        });
        let shape = shapes[plan.nodes[usize::from(rows[0])].origin.0];
        let layout = instance(plan, &survey, shape, &rows, links.collect());
        layouts.insert(user, layout);
    }
    layouts[&None]
}

/// That of one use of a tree, which has these `rows` of the machine.
fn instance<F: Borrows>(
    plan: &Plan<F>,
    survey: &Survey<'_>,
    shape: &'static Shape,
    rows: &[Row],
    links: Vec<(Row, &'static Layout)>,
) -> &'static Layout {
    static LAYOUTS: Interner<[u64; 2], &Layout> = Interner::new();

    let nests = |row: Row| links.binary_search_by_key(&plan.own_row(row), |it| it.0).is_ok();
    let (outline, digest) = survey.outline(rows[0], &|row| written(plan, row, nests(row)));
    let locals = rows.iter().flat_map(|&row| survey.locals(row));
    let locals = Vec::from_iter(locals.filter_map(|it| local(plan, it)));

    // The shape says nothing of the machine.
    let all_facts = Vec::from_iter(rows.iter().map(|&row| survey.facts(row)));
    let limits = Vec::from_iter(locals.iter().map(|it| (it.purpose.name(), &it.scope, it.most)));
    let addresses = Vec::from_iter(links.iter().map(|it| ptr::from_ref(it.1).addr()));
    let identity = intern::digest(&(ptr::from_ref(shape), addresses, &outline, &all_facts, limits));
    LAYOUTS.get(&identity, || {
        let facts = rows.iter().zip(all_facts).filter_map(|(&row, it)| facts(plan, row, it));
        let layout = Layout {
            shape,
            links: intern::leak(links.iter().map(|&(row, it)| Link::built(row, it)).collect()),
            outline: Box::leak(outline.into()),
            digest,
            has_places: locals.iter().any(|it| it.purpose.is_place()),
            facts: intern::leak(facts.collect()),
            locals: intern::leak(locals),
        };
        (identity, &*Box::leak(Box::new(layout.linked())))
    })
}

fn written<F: Borrows>(plan: &Plan<F>, row: Row, nests: bool) -> Written<'static> {
    let line = plan.line(row);
    let is_stored = matches!(plan.tree.op(row), Op::Run { .. } | Op::Custom { .. });
    Written {
        kind: line.kind,
        spellings: Omit::EACH.map(|omit| element(line.uncut.unwrap_or(line.source()), omit)),
        start: line.uncut.and(Some(line.source())),
        label: line.label(),
        ty: line.source().split(' ').next().filter(|_| is_stored).map(str::to_owned),
        constants: listed(line.constants.iter().copied()),
        nests,
        ..Written::default()
    }
}

/// `None` for a plain node.
fn facts<F: Borrows>(plan: &Plan<F>, row: Row, facts: saving::Facts) -> Option<Facts> {
    let [successes, failures, counted] = facts.thresholds.unwrap_or_default().map(|it| it as u16);
    let has_ports = matches!(plan.nodes[usize::from(row)].own, Own::Part(_));
    let reads_names = has_ports && plan.line(row).source().contains("=\"{");
    (reads_names || facts != saving::Facts::default()).then(|| Facts {
        row: plan.own_row(row),
        order: match facts.order {
            saving::Order::Sequential => Order::Sequential,
            saving::Order::Parallel => Order::Parallel,
            saving::Order::Unordered => Order::Unordered,
        },
        positions: match facts.positions {
            saving::Positions::Free => Positions::Free,
            saving::Positions::Running => Positions::Running,
            saving::Positions::All => Positions::All,
        },
        delegates: facts.delegates,
        thresholds: [successes, failures],
        counted,
        watches: facts.watches.unwrap_or_default(),
        interrupts: facts.interrupts,
        is_place: facts.is_place,
        remembers_child: facts.remembers_child,
        decides: facts.decides,
        reads_names,
        constants: intern::leak(plan.line(row).constants.iter().map(|it| it.0).collect()),
    })
}

/// The same with the rows of its own tree.
fn local<F: Borrows>(plan: &Plan<F>, local: saving::Local) -> Option<Local> {
    let row = local.scope.start;
    let mut users = iter::successors(Some(local.scope.end - 1), |&it| plan.user(it));
    let last = users.find(|&it| plan.user(it) == plan.user(row)).unwrap_or(row);
    Some(Local {
        purpose: Purpose::named(local.purpose)?,
        scope: plan.own_row(row)..plan.own_row(last) + 1,
        keeper: match local.keeper {
            saving::Keeper::Nobody => Keeper::Nobody,
            saving::Keeper::Node(row) => Keeper::Node(plan.own_row(row)),
            saving::Keeper::User => Keeper::User,
        },
        most: local.most.unwrap_or(Local::PLAIN.most),
        literal: local.literal,
        ..Local::PLAIN
    })
}
