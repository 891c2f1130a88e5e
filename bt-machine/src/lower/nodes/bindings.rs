//! `let`, and what all nodes that bind names have in common.

use std::ops::Range;

use crate::lower::Lowerer;
use crate::lower::blocks::{block, find};
use crate::lower::site::{Lowered, Site};
use crate::machine::{Bindings, Block, Lifetime, Output, Reply, Step, Test, Usage};
use crate::tree::{Pattern, Role, Row, Status};

impl<'t> Lowerer<'t> {
    pub(super) fn let_value(&mut self, site: &Site<'_>, pattern: Pattern) -> Lowered {
        let binds = self.bindings(site, pattern);
        Lowered { binds, ..Lowered::instant(site.succeed_if(self.bind(site, binds))) }
    }

    pub(super) fn bindings(&mut self, site: &Site<'_>, pattern: Pattern) -> Option<Bindings> {
        pattern.binds.then(|| Bindings(self.progress(site, Usage::Bound)))
    }

    /// Whether the node's pattern matches. If so, its bindings are stored.
    pub(super) fn bind(&mut self, site: &Site<'_>, bindings: Option<Bindings>) -> Test {
        let matched = block![bindings.map(Step::Store) => Reply::Truth(true)];
        let body = find(site.expr(Role::Pattern), matched, Reply::Truth(false));
        Test::Call(self.function(site, "bind", Output::Truth, body))
    }

    /// Lowers `child`, and drops `bindings` when it is gone. The node at `site` then goes on with what
    /// `after` gives for the child's status, or else has that status.
    pub(super) fn scoped(
        &mut self,
        site: &Site<'_>,
        mut child: Site<'t>,
        bindings: Option<Bindings>,
        after: impl Fn(Status) -> Option<Block>,
    ) -> Lowered {
        for &status in self.results() {
            if let Some(next) = after(status).or_else(|| bindings.map(|_| site.finish(status))) {
                let verb = if status == Status::Failure { "after_failing" } else { "after" };
                let next =
                    self.label(&child, verb, block![bindings.map(|it| Step::Reset(it.0)) => next]);
                child = child.on(status, next);
            }
        }
        let lowered = self.node(&child);
        bindings.inspect(|&bindings| self.drop_on_halt(&child, child.rows(), bindings));
        lowered
    }

    /// Drops bindings when `owner` is halted at one of `rows`, unless their place is kept.
    pub(super) fn drop_on_halt(
        &mut self,
        owner: &Site<'_>,
        rows: Range<Row>,
        Bindings(variable): Bindings,
    ) {
        let is_dropped = match self.machine.variables[variable].lifetime {
            Lifetime::Progress(keeper) => Test::Reaches(owner.row).and(!Test::Keeps(keeper)),
            Lifetime::Run | Lifetime::Memory(_) => Test::Reaches(owner.row),
        };
        self.hook(owner, rows, is_dropped, vec![Step::Reset(variable)]);
    }
}
