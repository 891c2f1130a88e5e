//! The layouts that the compiler would give a mission's trees. Each `SubTree` has one of its own, since
//! what its nodes keep depends on where it stands.

use std::collections::BTreeMap;
use std::iter;

use pleach_machine::machine::{Content, Lifetime, StateId, Usage, Variable, VariableId};
use pleach_machine::spelling::fnv;
use pleach_machine::tree::{self, Count, Op, Pace, Row, Setting};
use pleach_runtime::shape::Shape;
use pleach_save::private::{Facts, Keeper, Layout, Link, Local, Order, Positions, Purpose};

use super::map::Values;
use super::outline::outline;
use crate::Borrows;
use crate::intern::{self, Interner};
use crate::link::shape::Used;
use crate::mission::Plan;

type States = BTreeMap<Row, Vec<(&'static str, StateId)>>;

pub fn layout<F: Borrows>(
    plan: &Plan<F>,
    variables: &[Vec<(Purpose, VariableId)>],
    states: &States,
    values: Values,
) -> &'static Layout {
    let mut shapes = Vec::<&Shape>::new();
    for part in &plan.parts {
        let links = part.uses.iter().filter_map(|&(row, used)| match used {
            Used::Part(part) => Some((row, shapes[part])),
            Used::Compiled(tree) => (values == Values::Whole).then_some((row, tree.shape)),
        });
        shapes.push(part.shape(&Vec::from_iter(links), &[]));
    }
    let mut instances = BTreeMap::<_, Vec<_>>::new();
    plan.tree.rows(0).for_each(|row| instances.entry(plan.user(row)).or_default().push(row));

    // A subtree comes after its user.
    let (builder, mut layouts) = (Builder { plan, variables, states }, BTreeMap::new());
    for (user, rows) in instances.into_iter().rev() {
        let links = rows.iter().filter_map(|&row| {
            Some((
                plan.own_row(row),
                layouts.get(&Some(row)).copied().or_else(|| plan.compiled_layout(row, values))?,
            ))
        });
        let shape = shapes[plan.nodes[usize::from(rows[0])].origin.0];
        let layout = builder.instance(shape, &rows, links.collect());
        layouts.insert(user, layout);
    }
    layouts[&None]
}

struct Builder<'a, F: Borrows> {
    plan: &'a Plan<F>,
    variables: &'a [Vec<(Purpose, VariableId)>],
    states: &'a States,
}

impl<F: Borrows> Builder<'_, F> {
    fn instance(
        &self,
        shape: &'static Shape,
        rows: &[Row],
        links: Vec<(Row, &'static Layout)>,
    ) -> &'static Layout {
        static LAYOUTS: Interner<(Vec<usize>, &str, u64), &Layout> = Interner::new();

        let (plan, machine) = (self.plan, self.plan.program.machine());
        let variables =
            |row: Row| self.variables[usize::from(row)].iter().map(|it| &machine.variables[it.1]);
        let counts = |row: Row| {
            variables(row).any(|it| {
                matches!(
                    it.usage,
                    Usage::Attempts(_) | Usage::Round | Usage::Rounds(_) | Usage::Deadline
                )
            })
        };
        let nests = |row: Row| links.binary_search_by_key(&plan.own_row(row), |it| it.0).is_ok();
        let [whole, in_format_2] =
            [true, false].map(|is_whole| outline(plan, rows[0], is_whole, &counts, &nests));

        // The shape has only the start of a long element, and nothing of the machine.
        let meanings = rows.iter().map(|&row| {
            let usages = Vec::from_iter(variables(row).map(|it| it.usage));
            format!("{:?}{usages:?}{}", plan.tree.op(row), machine.node(row).interrupts)
        });
        let addresses = links.iter().map(|it| std::ptr::from_ref(it.1).addr());
        let addresses = addresses.chain([std::ptr::from_ref(shape).addr()]).collect();
        let identity =
            (addresses, intern::text(&whole), fnv(meanings.flat_map(String::into_bytes)));
        LAYOUTS.get(&identity, || {
            let locals = Vec::from_iter(rows.iter().flat_map(|&row| self.locals(row)));
            let layout = Layout {
                shape,
                links: intern::leak(links.iter().map(|&(row, it)| Link::built(row, it)).collect()),
                outline: identity.1,
                digest: fnv(in_format_2.bytes()),
                has_places: locals.iter().any(|it| it.purpose == Purpose::Next),
                facts: intern::leak(rows.iter().filter_map(|&row| self.facts(row)).collect()),
                locals: intern::leak(locals),
            };
            (identity.clone(), &*Box::leak(Box::new(layout.linked())))
        })
    }

    /// `None` for a plain node.
    fn facts(&self, row: Row) -> Option<Facts> {
        let (plan, machine, op) = (self.plan, self.plan.program.machine(), self.plan.tree.op(row));
        let is_use = matches!(op, Op::Use(_) | Op::InlinedUse { .. });
        let mut contents =
            self.states.get(&row).into_iter().flatten().map(|it| &machine.state(it.1).content);
        let is_holder =
            contents.any(|it| matches!(it, Content::Holder { .. }) && it.lanes().len() == 1);
        let (order, positions) = match op.order() {
            _ if is_use => (Order::Unordered, Positions::All),
            tree::Order::SideBySide => (Order::Parallel, Positions::Free),
            tree::Order::Choice => (Order::Unordered, Positions::Free),
            tree::Order::Lent => (Order::Unordered, Positions::All),
            _ if is_holder => (Order::Sequential, Positions::Running),
            tree::Order::Single
            | tree::Order::InTurn(_)
            | tree::Order::Reactive(_)
            | tree::Order::Phases => (Order::Sequential, Positions::Free),
        };
        let mut facts = Facts {
            row: plan.own_row(row),
            order,
            positions,
            delegates: is_use || op.order() == tree::Order::Lent,
            interrupts: machine.node(row).interrupts,
            remembers_child: matches!(op, Op::Chain { pace: Pace::Memory, .. }),
            constants: intern::leak(plan.line(row).constants.iter().map(|it| it.0).collect()),
            ..Facts::PLAIN
        };
        if let Op::Parallel(thresholds) = op {
            facts.thresholds = [thresholds.successes, thresholds.failures].map(|it| it as u16);
            facts.counted = plan.tree.children(row).count() as u16;
        }
        let is_plain = (order, positions) == (Order::Sequential, Positions::Free);
        (!is_plain || facts.interrupts || facts.remembers_child).then_some(facts)
    }

    fn locals(&self, row: Row) -> impl Iterator<Item = Local> {
        let (plan, op) = (self.plan, self.plan.tree.op(row));
        let own = self.variables[usize::from(row)].iter().map(move |&(purpose, id)| {
            let Variable { usage, ref scope, lifetime } = plan.program.machine().variables[id];
            let most = match (usage, op) {
                (Usage::Attempts(Count::Literal(most)), _) => most,
                (_, Op::CountedAtOnce { count: Setting::Fixed(most @ 1..), .. }) => {
                    most.unsigned_abs()
                }
                _ => u32::MAX,
            };
            let is_lasting = matches!(lifetime, Lifetime::Memory(_));
            Local { most, ..self.local(purpose, row, scope.end, is_lasting) }
        });
        // Neither has a variable.
        let end = plan.tree.rows(row).end;
        own.chain(match op {
            Op::Parallel(_) => Some(self.local(Purpose::Thresholds, row, end, false)),
            Op::InlinedUse { .. } => Some(self.local(Purpose::Memory, row, end, true)),
            _ => None,
        })
    }

    fn local(&self, purpose: Purpose, row: Row, end: Row, is_lasting: bool) -> Local {
        let (plan, own) = (self.plan, self.plan.own_row(row));
        let mut users = iter::successors(Some(end - 1), |&it| plan.user(it));
        let last = users.find(|&it| plan.user(it) == plan.user(row)).unwrap_or(row);
        let keeper = if is_lasting { Keeper::Node(own) } else { Keeper::Nobody };
        Local { purpose, scope: own..plan.own_row(last) + 1, keeper, ..Local::PLAIN }
    }
}
