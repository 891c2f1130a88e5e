//! The nodes that choose a branch, and may change their mind.

use pleach::Rng;
use pleach::Status::{self, Failure, Running};

use super::scope::Value;
use super::{Context, Place};
use crate::trees::{Kind, Weights};

impl Place<'_> {
    pub(super) fn choose_and_tick(&mut self, watches: bool, cx: &mut Context) -> Status {
        if self.run.switching && self.switch(cx) == Running {
            return Running;
        }
        let current = self.children[self.run.at].running.then_some(self.run.at);
        if current.is_some() && !watches {
            self.run.has_chosen = true;
            return self.child(cx);
        }

        let mut choice = self.choice(current, cx);
        if current.is_some() && current != choice.as_ref().map(|(arm, _)| *arm) {
            let had_to_wait = self.holds();
            if self.switch(cx) == Running {
                return Running;
            }
            if had_to_wait {
                choice = self.choice(None, cx);
            }
        }
        let Some((arm, value)) = choice else { return Failure };
        self.slot.replace(value);
        (self.run.at, self.run.has_chosen) = (arm, true);
        self.child(cx)
    }

    /// One step of interrupting the current branch, for the sake of another.
    pub(super) fn switch(&mut self, cx: &mut Context) -> Status {
        let status = self.children[self.run.at].wind_down(self.id, cx);
        self.run.switching = status == Running;
        status
    }

    /// An arm, and what it binds.
    fn choice(
        &mut self,
        current: Option<usize>,
        cx: &mut Context,
    ) -> Option<(usize, Option<Value>)> {
        let (key, last) = (self.node.key, self.children.len() - 1);
        let mut arms = self.node.children.iter().map(|child| child.key);
        let arm = match self.node.kind {
            Kind::Match { binding, watches, .. } => {
                let (arm, number) = match (binding, watches) {
                    (None, false) => (self.world_mut(cx).choose(key), 0),
                    _ => self.world(cx).pick(key),
                };
                let value = self.value(if binding.is_some() { number } else { arm });
                return Some((last.min(arm as usize), Some(value)));
            }
            Kind::Priority { otherwise, .. } => {
                let mut conditions = arms.by_ref().take(last + 1 - usize::from(otherwise));
                conditions.position(|key| self.world(cx).when(key)).or(otherwise.then_some(last))
            }
            Kind::Utility { margin, .. } => {
                let scores = Vec::from_iter(arms.map(|key| self.world(cx).score(key)));
                let untried = (0..=last).filter(|&arm| self.run.results[arm] != Failure);
                let (cooling, mut able): (Vec<_>, Vec<_>) = untried.partition(|&arm| {
                    current != Some(arm) && cx.world.now < self.children[arm].ready_at()
                });
                // Behind a `with`, the time at which a cooldown ends may be unknown.
                let is_hidden =
                    |&arm: &usize| !matches!(self.children[arm].node.kind, Kind::Cooldown(_));
                cx.record.may_poll |= cooling.iter().any(is_hidden);
                self.run.cooling = cooling;
                able.retain(|&arm| scores[arm] > 0.0);
                let best = able
                    .into_iter()
                    .reduce(|best, arm| if scores[arm] > scores[best] { arm } else { best })?;
                let is_outscored = |arm: usize| scores[best] > scores[arm] + margin.unwrap_or(0.0);
                current.filter(|&arm| scores[arm] > 0.0 && !is_outscored(arm)).or(Some(best))
            }
            Kind::Random(Weights::Equal) => draw(&vec![1; last + 1], cx),
            Kind::Random(Weights::Literal(ref weights)) => draw(weights, cx),
            _ => draw(&Vec::from_iter(arms.map(|key| cx.world.weight(key))), cx),
        };
        Some((arm?, None))
    }
}

fn draw(weights: &[u32], cx: &mut Context) -> Option<usize> {
    let sum =
        |count: usize| weights[..count].iter().map(|&weight| u128::from(weight)).sum::<u128>();
    let total = Some(sum(weights.len())).filter(|&total| total > 0)?;
    let ticket = (u128::from(cx.world.next_u32()) * total) >> 32;
    (0..weights.len()).find(|&arm| ticket < sum(arm + 1))
}
