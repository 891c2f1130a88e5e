//! `Once`, `SequenceWithMemory` and `Forget`.

use crate::lower::builder::{Builder, apart};
use crate::lower::dispatch::by_position;
use crate::lower::site::{Lowered, Site};
use crate::plan::{
    Access, Block, Row, Status, Step, Type, Usage, Value, if_some, set, some, values, variable,
    when,
};
use crate::syntax::{Expr, Outcome};

impl Builder<'_> {
    pub(super) fn once(&mut self, site: &Site<'_>) -> Lowered {
        let result =
            self.memory(site, Usage::Result, Type::BOOL.optional(), Value::Runtime("None"));
        let child = self.with_bindings(site, site.child(0), None, |status| {
            let note = set(result, some(status == Status::Success));
            (status != Status::Skipped).then(|| site.finish(status).after([note]))
        });
        let again = site.succeed_if(variable("succeeded"));
        Lowered::new(if_some("succeeded", result.into(), again, child.enter), child.cases)
    }

    pub(super) fn sequence_with_memory(&mut self, site: &Site<'_>) -> Lowered {
        let count = site.node.children.len() as u64;
        let next = self.memory(site, Usage::Next, Type::integer(count), 0_u32.into());
        let entries: Vec<_> = site.children().map(|child| self.declare(&child, "enter")).collect();
        let finish = self.declare(site, "finish");

        let (mut cases, mut cleared) = (Vec::new(), vec![Step::Reset(next)]);
        for (index, child) in site.children().enumerate() {
            let onward = entries.get(index + 1).map_or(finish, |&entry| {
                self.place(&child, "pass", Block::from(entry).after([set(next, index + 1)]))
            });
            let lowered = self.node(&child.on(Outcome::Success, onward));
            self.define(entries[index], lowered.enter);
            cases.extend(lowered.cases);
            if let Some(id) = lowered.binds {
                self.bring_into_scope(id);
                let local = &mut self.plan.locals[id];
                (local.scope.end, local.remembered_by) = (site.node.end, Some(site.row));
                cleared.push(Step::Reset(id));
            }
        }
        cleared.reverse();
        self.define(finish, site.succeed().after(cleared));
        let entries = entries.into_iter().chain((count == 0).then_some(finish));
        Lowered::new(by_position(next.into(), entries.map(Block::from).collect()), cases)
    }

    pub(super) fn forget(&mut self, site: &Site<'_>, condition: Option<&Expr>) -> Lowered {
        let condition =
            condition.map(|it| self.evaluate(site, "check", Access::Mutable, "bool", it));
        let count = self.plan.locals.len();
        let child = self.node(&site.child(0));
        let steps = self.forgetting(count, site.row + 1);
        let steps = match condition {
            Some(condition) => vec![when(condition, steps)],
            None => steps,
        };
        Lowered::new(child.enter.after(steps), child.cases)
    }

    /// Clears all that the nodes from row `first` on remember. Before they were lowered, the plan had
    /// `count` locals.
    pub(super) fn forgetting(&self, count: usize, first: Row) -> Vec<Step> {
        let remembered =
            self.locals_since(count).filter(|(_, local)| local.remembered_by >= Some(first));
        let handed = self.child_leaves.iter().rev().take_while(|&&(row, _)| row >= first).map(
            |&(_, index)| {
                Value::Children
                    .method(
                        "order",
                        values![index, Value::Runtime("Order::Forget"), Value::Context],
                    )
                    .into()
            },
        );
        apart(remembered.map(|(local, _)| Step::Reset(local)).chain(handed).collect())
    }
}
