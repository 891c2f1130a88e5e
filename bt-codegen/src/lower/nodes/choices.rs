//! `Priority`, `Utility` and `Random`. None keeps its choice: the state says which child runs.

use crate::lower::builder::Builder;
use crate::lower::dispatch::{Case, by_position};
use crate::lower::site::{Lowered, Site};
use crate::lower::stopping::is_waiting;
use crate::plan::{
    Block, FunctionId, Row, Step, Value, assign, branch, probe, runtime, values, variable, when,
};
use crate::syntax::{Count, Expr, Recheck};

/// A choice that is made again on every tick.
pub struct Switch {
    choose: FunctionId,
    make_way: FunctionId,
    /// Waits for a holder, and then chooses again.
    wait: FunctionId,
}

impl Switch {
    /// Goes on with `enter` once the branch that runs has stopped.
    fn to(&self, row: Row, enter: Block) -> Block {
        branch(self.makes_way(row), enter, self.wait)
    }

    /// Interrupts the branch that runs for the one at `row`, and says whether it has stopped.
    pub(super) fn makes_way(&self, row: Row) -> Value {
        self.make_way.call(values![row])
    }

    pub(super) fn wait(&self) -> Block {
        self.wait.into()
    }

    pub(super) fn take(&self, site: &Site<'_>, child: &Lowered) -> Block {
        let enter = self.to(site.row, child.enter.clone());
        if child.states.is_empty() {
            enter
        } else {
            branch(child.is_active(), child.resume(), enter)
        }
    }

    /// When no branch is left to choose.
    pub(super) fn fail(&self, site: &Site<'_>) -> Block {
        self.to(site.row, site.fail())
    }
}

impl Builder<'_> {
    pub(super) fn switch(&mut self, site: &Site<'_>) -> Switch {
        let choose = self.declare(site, "choose");
        let wait = self.abort(site, false, choose.into());
        Switch {
            choose,
            make_way: self.make_way(site, site.row),
            wait: self.place(site, "wait", wait),
        }
    }

    /// The node that goes through `choice` on every tick.
    pub(super) fn switching(
        &mut self,
        site: &Site<'_>,
        switch: &Switch,
        recheck: &Recheck,
        children: &[Lowered],
        choice: Block,
    ) -> Lowered {
        let watch = self.watch(site, recheck.wake.as_ref());
        self.define(
            switch.choose,
            choice.after(watch.refresh).after([when(is_waiting(site), switch.wait)]),
        );
        let states = children
            .first()
            .zip(children.last())
            .map(|(first, last)| first.states.through(&last.states));
        let Some(states) = states else { return Lowered::instant(site.fail()) };
        self.need(site, &states, watch.need);
        Lowered::new(switch.choose.into(), Case::all(&states, switch.choose))
    }

    pub(super) fn branches(&mut self, site: &Site<'_>, is_rechecked: bool) -> Vec<Lowered> {
        site.children().map(|child| self.branch(&child.interruptible(is_rechecked))).collect()
    }

    /// A child whose entry is a place of its own, so that the choice stays short.
    fn branch(&mut self, child: &Site<'_>) -> Lowered {
        let lowered = self.node(child);
        Lowered { enter: self.place(child, "enter", lowered.enter).into(), ..lowered }
    }

    pub(super) fn priority(
        &mut self,
        site: &Site<'_>,
        conditions: &[Option<Expr>],
        recheck: &Recheck,
    ) -> Lowered {
        let switch = self.switch(site);
        let children = self.branches(site, true);
        let (mut steps, mut otherwise) = (Vec::new(), None);
        for ((child, lowered), condition) in site.children().zip(&children).zip(conditions) {
            let condition = condition.as_ref().map(|it| self.read(&child, "when", "bool", it));
            match condition {
                _ if otherwise.is_some() => {}
                Some(condition) => steps.push(when(condition, switch.take(&child, lowered))),
                None => otherwise = Some(switch.take(&child, lowered)),
            }
        }
        let choice = self.in_turn(site, steps, otherwise.unwrap_or_else(|| switch.fail(site)));
        self.switching(site, &switch, recheck, &children, choice)
    }

    pub(super) fn utility(
        &mut self,
        site: &Site<'_>,
        scores: &[Expr],
        margin: Option<&Expr>,
        recheck: Option<&Recheck>,
    ) -> Lowered {
        let scores = site
            .children()
            .zip(scores)
            .map(|(child, score)| self.read(&child, "score", "f32", score));
        let scores = assign("scores", Value::Array(scores.collect()));
        let told = probe("scored", values![site.row, variable("scores").borrowed()]);
        let margin = margin.map_or(runtime("f32::from", values![false]), |it| {
            self.read(site, "margin", "f32", it)
        });
        let children = self.branches(site, recheck.is_some());
        let running =
            children.iter().map(|it| if recheck.is_some() { it.is_active() } else { false.into() });
        let best =
            runtime("pick_best", vec![variable("scores"), Value::Array(running.collect()), margin]);

        let Some(recheck) = recheck else {
            return chosen_once(best, children, Some(site.fail()), [scores, told]);
        };
        let switch = self.switch(site);
        let arms =
            site.children().zip(&children).map(|(child, lowered)| switch.take(&child, lowered));
        let choice =
            by_position(best, arms.chain([switch.fail(site)]).collect()).after([scores, told]);
        self.switching(site, &switch, recheck, &children, choice)
    }

    pub(super) fn random(&mut self, site: &Site<'_>, weights: &[Count]) -> Lowered {
        let values = site.children().zip(weights).map(|(child, weight)| match weight {
            Count::Literal(weight) => Value::from(*weight),
            Count::Computed(weight) => self.read(&child, "weight", "u32", weight),
        });
        let values = Value::Array(values.collect());
        let (draw, children) = (self.draw(site), self.branches(site, false));
        if weights.iter().all(|weight| matches!(weight, Count::Literal(1))) {
            return chosen_once(runtime("pick", values![draw, weights.len()]), children, None, []);
        }
        let is_computed = weights.iter().any(|weight| matches!(weight, Count::Computed(_)));
        let is_void = is_computed
            .then(|| when(!runtime("has_weight", vec![variable("weights")]), site.fail()));
        let position = runtime("pick_weighted", vec![variable("weights"), draw]);
        chosen_once(
            position,
            children,
            None,
            [assign("weights", values)].into_iter().chain(is_void),
        )
    }
}

/// The node that enters the child at `position`, or goes on `otherwise`, and stays with its choice.
pub fn chosen_once(
    position: Value,
    children: Vec<Lowered>,
    otherwise: Option<Block>,
    before: impl IntoIterator<Item = Step>,
) -> Lowered {
    let (entries, cases): (Vec<_>, Vec<_>) =
        children.into_iter().map(|it| (it.enter, it.cases)).unzip();
    let enter = by_position(position, entries.into_iter().chain(otherwise).collect());
    Lowered::new(enter.after(before), cases.concat())
}
