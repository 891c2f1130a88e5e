//! `Match`.
//!
//! One expression makes the choice, and hands over the arm's typed bindings. Untyped ones are gone
//! when it returns, so a leaf that is made from them is built in there too.

use std::mem;

use super::choices::chosen_once;
use crate::lower::builder::Builder;
use crate::lower::dispatch::by_position;
use crate::lower::scope::{text, words};
use crate::lower::site::{Lowered, Site};
use crate::plan::{
    self, Access, Arm, Block, Body, Contents, Enum, EnumId, Field, LocalId, Role, Source, Step,
    Type, Usage, Value, Variant, VariantId, branch, returning, select, variable,
};
use crate::syntax::{Expr, Op, Pattern, Recheck};

struct Branch {
    arm: Arm,
    bound: Option<LocalId>,
}

impl Branch {
    /// Takes the steps of the child's entry that need what the arm has built.
    fn start(&self, child: &mut Lowered) -> Vec<Step> {
        if self.arm.builds.is_some() { mem::take(&mut child.enter.steps) } else { Vec::new() }
    }
}

impl Builder<'_> {
    pub(super) fn matching(
        &mut self,
        site: &Site<'_>,
        scrutinee: &Expr,
        patterns: &[Pattern],
        recheck: Option<&Recheck>,
    ) -> Lowered {
        let (name, is_repeated) = (format!("Choice{}", site.row), recheck.is_some());
        let choice =
            self.plan.enums.push(Enum { name, holds: Contents::Choice, variants: Vec::new() });
        let (mut branches, mut children) = (Vec::new(), Vec::new());
        for (child, pattern) in site.children().zip(patterns) {
            let (branch, lowered) =
                self.arm(site, child.interruptible(is_repeated), pattern, choice, is_repeated);
            branches.push(branch);
            children.push(lowered);
        }

        let arms = branches.iter().map(|branch| branch.arm.clone()).collect();
        let body = Body::Choice { scrutinee: scrutinee.clone(), arms, is_repeated };
        let access = if is_repeated { Access::Shared } else { Access::Mutable };
        let choose = self.expression(site, "choose", access, Type::Enum(choice), body);
        let lowered = match recheck {
            Some(recheck) => {
                let chosen = Value::User(
                    choose,
                    vec![Value::Array(children.iter().map(Lowered::is_active).collect())],
                );
                self.match_again(site, chosen, &branches, children, recheck)
            }
            None => self.match_once(site, Value::User(choose, Vec::new()), &branches, children),
        };
        let builds = branches.iter().any(|branch| branch.arm.builds.is_some());
        if !builds {
            return lowered;
        }
        let lowered = self.afresh(site, lowered);
        self.restarting(site, lowered)
    }

    fn arm(
        &mut self,
        site: &Site<'_>,
        mut child: Site<'_>,
        pattern: &Pattern,
        choice: EnumId,
        is_repeated: bool,
    ) -> (Branch, Lowered) {
        let built = self.built_by_arm(&child, pattern);
        if built.is_some() {
            // Without its bindings the leaf cannot be built again, so a `Resumable` matches again.
            (child.is_built, child.kept) = (true, None);
            self.restart_at(site, child.rows(), variable("how"));
        }
        let bound = self.bindings(&child, pattern);
        // The child may bind names of its own.
        bound.inspect(|&local| self.plan.locals[local].usage = Usage::Arm);
        let (ty, builds) = built.unzip();
        let fields = bound.map(|local| Field::new("bound", self.plan.locals[local].ty.clone()));
        let ty = ty.map(|ty| Field::new("built", if is_repeated { ty.optional() } else { ty }));
        let variants = &mut self.plan.enums[choice].variants;
        let variant = VariantId { of: choice, index: variants.len() };
        let fields = fields.into_iter().chain(ty).collect();
        variants.push(Variant::new(format!("Arm{}", child.row), child.row, fields));

        let names = self.scope.len();
        self.hide(&pattern.untyped);
        let mut lowered = self.with_bindings(site, child.clone(), bound, |_| None);
        self.scope.truncate(names);
        if builds.is_none() {
            lowered.enter = self.place(&child, "enter", lowered.enter).into();
        }
        (Branch { arm: Arm { pattern: pattern.clone(), variant, builds }, bound }, lowered)
    }

    /// The type and the source of a leaf that names something in its pattern that is not stored.
    fn built_by_arm(&mut self, child: &Site<'_>, pattern: &Pattern) -> Option<(Type, Source)> {
        let (ty, role, source) = match &child.node.node.op {
            Op::Run(action) => (&action.ty, Role::Action, Source::Expr(action.source.clone())),
            Op::Use(subtree) => (
                &subtree.ty,
                Role::Subtree,
                Source::New(subtree.ty.clone(), subtree.source.clone()),
            ),
            _ => return None,
        };
        // Any word might be a binding. Where that would cost a place, only likely ones count.
        let mut unstored = match child.kept {
            None => words([&pattern.tokens]),
            Some(_) => pattern.untyped.iter().map(text).collect(),
        };
        pattern.typed.iter().for_each(|typed| _ = unstored.remove(&text(&typed.name)));
        let is_named = |word: &String| unstored.iter().any(|name| name.starts_with(word));
        let is_built = words(source.written()).iter().any(|word| {
            unstored.contains(word)
                || (child.kept.is_none() && pattern.typed.is_empty() && is_named(word))
        });
        is_built.then(|| (Type::Stored(self.stored(ty, role)), source))
    }

    fn match_once(
        &mut self,
        site: &Site<'_>,
        chosen: Value,
        branches: &[Branch],
        mut children: Vec<Lowered>,
    ) -> Lowered {
        let arms =
            branches.iter().zip(&mut children).enumerate().map(|(position, (branch, child))| {
                let block =
                    returning(position).after(branch.start(child)).after(self.store(branch.bound));
                (plan::Pattern::Fields(vec![branch.arm.variant]), block)
            });
        let position = self.pick(site, chosen, arms.collect());
        chosen_once(position, children, branches.is_empty().then(|| site.fail()), [])
    }

    fn match_again(
        &mut self,
        site: &Site<'_>,
        chosen: Value,
        branches: &[Branch],
        mut children: Vec<Lowered>,
        recheck: &Recheck,
    ) -> Lowered {
        let (switch, count) = (self.switch(site), children.len());
        let mut arms = Vec::new();
        for (position, (it, child)) in branches.iter().zip(&mut children).enumerate() {
            let built = Step::Let(plan::Pattern::some("built"), variable("built"));
            let built = it.arm.builds.is_some().then_some(built);
            let enter = returning(count + position).after(it.start(child)).after(built);
            let enter = enter.after(self.store(it.bound));
            let enter =
                branch(switch.makes_way(site.child(position).row), enter, returning(2 * count));
            let resume = returning(position).after(self.store(it.bound));
            arms.push((
                plan::Pattern::Fields(vec![it.arm.variant]),
                branch(child.is_active(), resume, enter),
            ));
        }
        let (resumes, entries) =
            (children.iter().map(Lowered::resume), children.iter().map(|it| it.enter.clone()));
        let next = resumes.chain(entries).chain([switch.wait()]).collect();
        let choice = by_position(self.pick(site, chosen, arms), next);
        self.switching(site, &switch, recheck, &children, choice)
    }

    /// The choice may hold large values, so it is taken apart in a function that gives only a position.
    fn pick(&mut self, site: &Site<'_>, chosen: Value, arms: Vec<(plan::Pattern, Block)>) -> Value {
        self.procedure(site, "pick", [], Type::named("usize"), select(chosen, arms))
            .call(Vec::new())
    }
}
