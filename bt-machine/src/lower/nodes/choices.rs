//! `Priority`, `Random` and `Switch`. The state says which child runs.

use crate::lower::Lowerer;
use crate::lower::blocks::{block, branch, find, select, when};
use crate::lower::site::{Lowered, Site};
use crate::machine::{Block, Case, Choice, FunctionId, Number, Position, Step, Stop, Test, Usage};
use crate::tree::{Count, Role, Row, Waking};

/// A choice that is made again on every tick.
pub struct Rechoice {
    pub choose: FunctionId,
    stop: Stop,
    /// Waits for a holder, and then chooses again.
    pub wait: FunctionId,
}

impl Rechoice {
    /// Interrupts the branch that runs for the one at `row`, and says whether it has stopped.
    pub fn makes_way(&self, row: Row) -> Test {
        Test::MakesWay(self.stop, row)
    }

    fn take(&self, site: &Site<'_>, child: &Lowered) -> Block {
        branch(
            child.is_active(),
            child.resume(),
            branch(self.makes_way(site.row), child.enter.clone(), self.wait),
        )
    }

    pub fn take_each(&self, site: &Site<'_>, children: &[Lowered]) -> Vec<Block> {
        site.children()
            .iter()
            .zip(children)
            .map(|(child, lowered)| self.take(child, lowered))
            .collect()
    }

    /// When no branch is left to choose.
    pub fn fail(&self, site: &Site<'_>) -> Block {
        branch(self.makes_way(site.row), site.fail(), self.wait)
    }
}

impl<'t> Lowerer<'t> {
    pub(super) fn rechoice(&mut self, site: &Site<'_>) -> Rechoice {
        let choose = self.declare(site, "choose");
        let wait = self.abort(site, site.stop(), choose);
        Rechoice { choose, stop: site.stop(), wait: self.label(site, "wait", wait) }
    }

    /// The node that goes through `choice` on every tick.
    pub(super) fn rechoosing(
        &mut self,
        site: &Site<'_>,
        rechoice: &Rechoice,
        waking: Waking,
        children: &[Lowered],
        choice: Block,
    ) -> Lowered {
        let lookout = self.lookout(site, waking);
        self.define(
            rechoice.choose,
            block![when(site.is_waiting(), rechoice.wait), lookout.refresh => choice],
        );
        let Some((first, last)) = children.first().zip(children.last()) else {
            return Lowered::instant(site.fail());
        };
        let states = first.states.through(&last.states);
        self.need(site, &states, lookout.need);
        Lowered::new(rechoice.choose, Case::all(&states, rechoice.choose))
    }

    /// The child's entry is a function of its own, so that the choice stays short.
    pub(super) fn branch(&mut self, child: Site<'t>, is_rechecked: bool) -> Lowered {
        let lowered = self.node(&child.clone().interruptible(is_rechecked));
        Lowered { enter: self.label(&child, "enter", lowered.enter).into(), ..lowered }
    }

    fn branches(&mut self, site: &Site<'t>, is_rechecked: bool) -> Vec<Lowered> {
        site.children().into_iter().map(|child| self.branch(child, is_rechecked)).collect()
    }

    pub(super) fn priority(
        &mut self,
        site: &Site<'t>,
        otherwise: Option<usize>,
        waking: Waking,
    ) -> Lowered {
        let (rechoice, children) = (self.rechoice(site), self.branches(site, true));
        let mut takes = rechoice.take_each(site, &children);
        let last = otherwise
            .and_then(|position| takes.drain(position..).next())
            .unwrap_or_else(|| rechoice.fail(site));
        let steps = (0..)
            .zip(takes)
            .map(|(position, take)| when(Test::Condition(site.expr(Role::When(position))), take));
        let choice = self.in_turn(site, steps.collect(), last);
        self.rechoosing(site, &rechoice, waking, &children, choice)
    }

    pub(super) fn random(&mut self, site: &Site<'t>, weights: &[Count]) -> Lowered {
        let otherwise =
            weights.iter().all(|weight| *weight == Count::Computed).then(|| site.fail());
        let weights = (0..).zip(weights).map(|(position, weight)| match *weight {
            Count::Literal(weight) => Number::Literal(weight.into()),
            Count::Computed => Number::Computed(site.expr(Role::Weight(position))),
        });
        chosen_once(
            Choice::Draw { node: site.row, weights: weights.collect() },
            self.branches(site, false),
            otherwise,
        )
    }

    /// After waiting for a holder, it goes on with what it had chosen.
    pub(super) fn switch(&mut self, site: &Site<'t>) -> Lowered {
        let sites = site.children();
        let chosen = Position(self.local(site, Usage::Chosen(sites.len())));
        self.on_resume(site, block![Step::Reset(chosen.0)]);
        let (choose, wait) = (self.declare(site, "choose"), self.declare(site, "wait"));
        let rechoice = Rechoice { choose, stop: site.stop(), wait };
        let children = self.branches(site, true);

        let entries = children.iter().map(|child| child.enter.clone());
        // A save may not have the choice.
        let choices = [choose.into()].into_iter().chain(entries).chain([site.fail()]);
        let go_on = self.abort(site, site.stop(), select(Choice::Taken(chosen), choices));
        self.define(wait, go_on);

        let change = |position: usize, row, enter: Block| {
            let wait = block![Step::SetPosition(chosen, position + 1) => wait];
            branch(rechoice.makes_way(row), enter, wait)
        };
        let takes = children.iter().zip(&sites).enumerate().map(|(position, (child, at))| {
            branch(child.is_active(), child.resume(), change(position, at.row, child.enter.clone()))
        });
        let fail = change(sites.len(), site.row, site.fail());
        let choice = find(site.expr(Role::Case), select(Choice::Found, takes), fail);
        let lowered = self.rechoosing(site, &rechoice, Waking::Poll, &children, choice);
        Lowered { enter: block![Step::Reset(chosen.0) => lowered.enter], ..lowered }
    }
}

/// The node that enters the child of its `choice`, or goes on `otherwise`, and stays with that.
pub fn chosen_once(choice: Choice, children: Vec<Lowered>, otherwise: Option<Block>) -> Lowered {
    let (entries, cases): (Vec<_>, Vec<_>) =
        children.into_iter().map(|child| (child.enter, child.cases)).unzip();
    Lowered::new(select(choice, entries.into_iter().chain(otherwise)), cases.concat())
}
