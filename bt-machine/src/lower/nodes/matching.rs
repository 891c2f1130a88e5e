//! `Match`.
//!
//! One expression makes the choice, and hands over the arm's typed bindings. Untyped ones are gone
//! when it returns, so a leaf that is made from them is built in there too.

use std::mem;

use super::choices::chosen_once;
use crate::lower::Lowerer;
use crate::lower::blocks::{block, branch, select};
use crate::lower::site::{Lowered, Site};
use crate::machine::{
    Bindings, Block, Choice, Exit, FunctionId, Output, Reply, Source, States, Step, Usage,
};
use crate::tree::{Arm, Op, Role, Waking};

/// What an arm does while the values of the choice are at hand.
struct Chosen {
    store: Option<Step>,
    /// The first steps of the child's entry, if the arm builds it.
    start: Vec<Step>,
}

impl<'t> Lowerer<'t> {
    pub(super) fn matching(
        &mut self,
        site: &Site<'t>,
        arms: &[Arm],
        recheck: Option<Waking>,
    ) -> Lowered {
        let children = site.children().into_iter().zip(arms);
        let (chosen, children): (Vec<_>, _) = children
            .map(|(child, &arm)| self.arm(site, child.interruptible(recheck.is_some()), arm))
            .unzip();
        self.start_held(site, &chosen);
        let lowered = match recheck {
            Some(waking) => self.match_again(site, chosen, children, waking),
            None => self.match_once(site, chosen, children),
        };
        if !arms.iter().any(|arm| arm.builds) {
            return lowered;
        }
        let lowered = self.afresh(site, lowered);
        self.restarting(site, lowered)
    }

    /// Lets a stop start an action that an arm builds, if that held when it was saved without its value.
    fn start_held(&mut self, site: &Site<'_>, chosen: &[Chosen]) {
        let children = site.children();
        let runs = |&(child, arm): &(&Site<'_>, &Chosen)| {
            matches!(child.op(), Op::Run { .. }) && !arm.start.is_empty()
        };
        if self.options.is_loaded && children.iter().zip(chosen).any(|it| runs(&it)) {
            let arms = children.iter().zip(chosen).enumerate().map(|(position, it)| {
                let start = runs(&it).then(|| block![it.1.store.clone(), it.1.start.clone()].steps);
                block![start => Reply::Position(position)]
            });
            self.facts(site.row).start_held = Some(self.pick(site, None, arms.collect()));
        }
    }

    fn arm(&mut self, site: &Site<'_>, mut child: Site<'t>, arm: Arm) -> (Chosen, Lowered) {
        if arm.builds {
            child.source = Source::Arm;
            // Without its bindings an action cannot be built again, so a `Resumable` matches again.
            if let Op::Run { .. } = child.op() {
                child.kept = None;
                self.restart_at(site, child.rows(), None);
            }
        }
        let bindings = arm.binds.then(|| Bindings(self.progress(&child, Usage::Arm)));
        let mut lowered = self.scoped(site, child.clone(), bindings, |_| None);
        let start = if arm.builds { mem::take(&mut lowered.enter.steps) } else { Vec::new() };
        lowered.enter = self.label(&child, "enter", lowered.enter).into();
        (Chosen { store: bindings.map(Step::Store), start }, lowered)
    }

    fn match_once(
        &mut self,
        site: &Site<'_>,
        chosen: Vec<Chosen>,
        children: Vec<Lowered>,
    ) -> Lowered {
        let otherwise = children.is_empty().then(|| site.fail());
        let arms = chosen
            .into_iter()
            .enumerate()
            .map(|(position, arm)| block![arm.store, arm.start => Reply::Position(position)]);
        chosen_once(Choice::Call(self.pick(site, None, arms.collect())), children, otherwise)
    }

    fn match_again(
        &mut self,
        site: &Site<'_>,
        chosen: Vec<Chosen>,
        children: Vec<Lowered>,
        waking: Waking,
    ) -> Lowered {
        let (rechoice, sites, count) = (self.rechoice(site), site.children(), children.len());
        let arms = chosen.into_iter().enumerate().map(|(position, arm)| {
            let resume = block![arm.store.clone() => Reply::Position(position)];
            let enter = block![arm.store, arm.start => Reply::Position(count + position)];
            let change =
                branch(rechoice.makes_way(sites[position].row), enter, Reply::Position(2 * count));
            branch(children[position].is_active(), resume, change)
        });
        let pick = self.pick(
            site,
            Some(children.iter().map(|child| child.states.clone()).collect()),
            arms.collect(),
        );
        let (resumes, entries) = (
            children.iter().map(Lowered::resume),
            children.iter().map(|child| child.enter.clone()),
        );
        let choice =
            select(Choice::Call(pick), resumes.chain(entries).chain([rechoice.wait.into()]));
        self.rechoosing(site, &rechoice, waking, &children, choice)
    }

    /// The choice may hold large values, so it is taken apart in a function that gives only a position.
    fn pick(
        &mut self,
        site: &Site<'_>,
        running: Option<Vec<States>>,
        arms: Vec<Block>,
    ) -> FunctionId {
        let body = Exit::Arms(site.expr(Role::Pattern), running, arms);
        self.function(site, "pick", Output::Position, body.into())
    }
}
