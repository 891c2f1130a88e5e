//! `let`, and what all nodes that bind names have in common.

use crate::lower::builder::Builder;
use crate::lower::lane_functions::reaches;
use crate::lower::site::{Lowered, Site};
use crate::plan::{
    Access, Block, Body, LocalId, Role, Scrutinee, Step, Type, Usage, Value, if_some, returning,
    set, variable,
};
use crate::syntax::{Expr, Pattern};

/// An attempt to match a pattern.
pub struct Found {
    /// An `Option` of the typed bindings.
    pub value: Value,
    /// Where they go, if there are any.
    pub local: Option<LocalId>,
}

impl Builder<'_> {
    pub(super) fn let_value(
        &mut self,
        site: &Site<'_>,
        pattern: &Pattern,
        value: &Expr,
    ) -> Lowered {
        let found = self.find(site, Access::Mutable, Scrutinee::Expr(value.clone()), pattern, None);
        Lowered { binds: found.local, ..Lowered::instant(site.succeed_if(self.bind(site, &found))) }
    }

    /// A local for the typed bindings of `pattern`, if it has any.
    pub(super) fn bindings(&mut self, site: &Site<'_>, pattern: &Pattern) -> Option<LocalId> {
        let types =
            pattern.typed.iter().map(|typed| Type::Stored(self.stored(&typed.ty, Role::Binding)));
        let ty = match &Vec::from_iter(types)[..] {
            [] => return None,
            [only] => only.clone(),
            several => Type::Tuple(several.to_vec()),
        };
        let local = self.progress(site, Usage::Bound, ty, Value::Tuple(Vec::new()));
        self.plan.locals[local].bindings.clone_from(&pattern.typed);
        Some(local)
    }

    pub(super) fn find(
        &mut self,
        site: &Site<'_>,
        access: Access,
        scrutinee: Scrutinee,
        pattern: &Pattern,
        argument: Option<Value>,
    ) -> Found {
        let local = self.bindings(site, pattern);
        let ty = local.map_or(Type::UNIT, |local| self.plan.locals[local].ty.clone());
        let body = Body::Pattern(scrutinee, pattern.clone());
        let expression = self.expression(site, "find", access, ty.optional(), body);
        Found { value: Value::User(expression, Vec::from_iter(argument)), local }
    }

    /// Moves `bound` into its slot.
    pub(super) fn store(&self, local: Option<LocalId>) -> Vec<Step> {
        let Some(local) = local else { return Vec::new() };
        let mut steps = self.tell_bound(local, variable("bound"));
        steps.push(set(local, Value::Bound(local, Box::new(variable("bound")))));
        steps
    }

    /// Whether the pattern matches. If so, its bindings are stored.
    pub(super) fn bind(&mut self, site: &Site<'_>, found: &Found) -> Value {
        self.bind_after(site, [], found.value.clone(), found.local)
    }

    pub(super) fn bind_after(
        &mut self,
        site: &Site<'_>,
        steps: impl IntoIterator<Item = Step>,
        found: Value,
        local: Option<LocalId>,
    ) -> Value {
        let body =
            if_some("bound", found, returning(true).after(self.store(local)), returning(false));
        self.procedure(site, "bind", [], Type::BOOL, body.after(steps)).call(Vec::new())
    }

    /// Lowers `child` with the bindings of `local` in scope, and drops them when it is gone. The node
    /// at `site` then goes on with `after`, which is given the child's status.
    pub(super) fn with_bindings(
        &mut self,
        site: &Site<'_>,
        mut child: Site<'_>,
        local: Option<LocalId>,
        after: impl Fn(crate::plan::Status) -> Option<Block>,
    ) -> Lowered {
        for &status in self.results() {
            let next = after(status).or_else(|| local.map(|_| site.finish(status)));
            if let Some(next) = next {
                let verb = format!("after_{}", status.name());
                let place = self.place(&child, &verb, next.after(local.map(Step::Reset)));
                child = child.on(status, place);
            }
        }
        let names = self.scope.len();
        local.inspect(|&local| self.bring_into_scope(local));
        let lowered = self.node(&child);
        self.scope.truncate(names);
        local.inspect(|&local| self.drop_on_halt(&child, child.rows(), local));
        lowered
    }

    /// Drops a binding when `owner` is halted at one of `rows`, unless a `Resumable` keeps it.
    pub(super) fn drop_on_halt(
        &mut self,
        owner: &Site<'_>,
        rows: std::ops::Range<crate::plan::Row>,
        local: LocalId,
    ) {
        let is_kept = self.plan.locals[local].remembered_by.map(reaches);
        let condition =
            is_kept.into_iter().fold(reaches(owner.row), |halted, is_kept| halted.and(!is_kept));
        self.hook(owner.lane, rows, condition, vec![Step::Reset(local)]);
    }
}
