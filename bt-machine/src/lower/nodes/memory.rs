//! `Once`, `SequenceWithMemory` and `Forget`.

use super::scripts::ask;
use crate::lower::Lowerer;
use crate::lower::blocks::{block, branch, select, when};
use crate::lower::site::{Lowered, Site};
use crate::machine::{Bindings, Block, Choice, Lifetime, Position, Step, Test, Usage, Verdict};
use crate::tree::{Outcome, Role, Setting, Status};

impl<'t> Lowerer<'t> {
    pub(super) fn once(&mut self, site: &Site<'t>, then_skip: Setting<bool>) -> Lowered {
        let result = Verdict(self.memory(site, Usage::Result));
        let child = self.scoped(site, site.child(), None, |status| {
            let outcome = Outcome::BOTH.into_iter().find(|&outcome| status == outcome.into())?;
            Some(block![Step::SetVerdict(result, outcome) => site.finish(outcome)])
        });
        let (skip, repeat) =
            (site.finish(Status::Skipped), site.succeed_if(Test::HasSucceeded(result)));
        let again = match then_skip {
            Setting::Fixed(skips) => branch(Test::Always(skips), skip, repeat),
            Setting::Key => ask(site.expr(Role::Flag), skip, repeat, site.fail()),
        };
        Lowered::new(branch(Test::HasResult(result), again, child.enter), child.cases)
    }

    pub(super) fn sequence_with_memory(&mut self, site: &Site<'t>) -> Lowered {
        let children = site.children();
        let next = Position(self.memory(site, Usage::Next(children.len())));
        let mut entries: Vec<_> =
            children.iter().map(|child| self.declare(child, "enter")).collect();
        let (finish, mut cases, mut cleared) =
            (self.declare(site, "finish"), Vec::new(), vec![Step::Reset(next.0)]);
        for (position, child) in children.into_iter().enumerate() {
            let pass = |&entry| {
                self.label(&child, "pass", block![Step::SetPosition(next, position + 1) => entry])
            };
            let onward = entries.get(position + 1).map_or(finish, pass);
            let lowered = self.node(&child.on(Outcome::Success, onward));
            self.define(entries[position], lowered.enter);
            cases.extend(lowered.cases);
            if let Some(Bindings(id)) = lowered.binds {
                let variable = &mut self.machine.variables[id];
                (variable.scope.end, variable.lifetime) =
                    (site.rows().end, Lifetime::Memory(site.row));
                cleared.push(Step::Reset(id));
            }
        }
        cleared.reverse();
        self.define(finish, block![cleared => site.succeed()]);
        entries.extend(entries.is_empty().then_some(finish));
        Lowered::new(select(Choice::Stored(next), entries.into_iter().map(Block::from)), cases)
    }

    pub(super) fn forget(&mut self, site: &Site<'t>, has_condition: bool) -> Lowered {
        let (since, child) = (self.now(), self.node(&site.child()));
        let condition =
            if has_condition { Test::Condition(site.expr(Role::Condition)) } else { Test::TRUE };
        Lowered::new(
            block![when(condition, block![self.forgetting(&site.child(), since)]) => child.enter],
            child.cases,
        )
    }
}
